import type { Domain } from "../command.ts";

export default {
  name: "research",
  summary: "Search papers, questions and reference works, and follow citations",
  commands: {
    read: () => import("./read.ts"),
  },
} satisfies Domain;
