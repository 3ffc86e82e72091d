import type { Domain } from "../command.ts";

export default {
  name: "kg",
  summary: "Search and enrich Diffbot's knowledge graph",
  commands: {
    search: () => import("./search.ts"),
    enhance: () => import("./enhance.ts"),
    analyze_text: () => import("./analyze-text.ts"),
  },
} satisfies Domain;
