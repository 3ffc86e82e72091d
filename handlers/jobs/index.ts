import type { Domain } from "../command.ts";

export default {
  name: "jobs",
  summary: "Run durable model calls through a broker, never twice",
  commands: {
    start: () => import("./start.ts"),
    status: () => import("./status.ts"),
    result: () => import("./result.ts"),
    cancel: () => import("./cancel.ts"),
    list: () => import("./list.ts"),
  },
} satisfies Domain;
