import type { Domain } from "../command.ts";

export default {
  name: "kg",
  summary: "Search and enrich Diffbot's knowledge graph",
  commands: {},
} satisfies Domain;
