import type { Domain } from "../command.ts";

export default {
  name: "social",
  summary: "Search and read social platforms",
  commands: {
    search: () => import("./search.ts"),
    read: () => import("./read.ts"),
  },
} satisfies Domain;
