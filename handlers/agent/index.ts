import type { Domain } from "../command.ts";

export default {
  name: "agent",
  summary: "Research a question, into a report that cites only what was read",
  commands: {
    run: () => import("./run.ts"),
    status: () => import("./status.ts"),
    result: () => import("./result.ts"),
    cancel: () => import("./cancel.ts"),
  },
} satisfies Domain;
