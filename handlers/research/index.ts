import type { Domain } from "../command.ts";

export default {
  name: "research",
  summary: "Search papers, questions and reference works, and follow citations",
  commands: {
    search: () => import("./search.ts"),
    paper: () => import("./paper.ts"),
    citations: () => import("./citations.ts"),
    deep: () => import("./deep.ts"),
    read: () => import("./read.ts"),
  },
} satisfies Domain;
