import type { Domain } from "../command.ts";

export default {
  name: "search",
  summary: "Search the web",
  commands: {
    web: () => import("./web.ts"),
  },
  shortcuts: { search: "web" },
} satisfies Domain;
