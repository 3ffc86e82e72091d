import type { Domain } from "../command.ts";

export default {
  name: "graph",
  summary: "Query a graph in DQL or SPARQL",
  commands: {
    query: () => import("./query.ts"),
    probe: () => import("./probe.ts"),
    schema: () => import("./schema.ts"),
  },
} satisfies Domain;
