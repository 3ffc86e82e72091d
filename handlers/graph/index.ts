import type { Domain } from "../command.ts";

export default {
  name: "graph",
  summary: "Query a graph in DQL or SPARQL",
  commands: {},
} satisfies Domain;
