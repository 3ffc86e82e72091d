import type { Domain } from "../command.ts";

export default {
  name: "evidence",
  summary: "Search what was read, offline, and check a report's citations",
  commands: {
    search: () => import("./search.ts"),
    list: () => import("./list.ts"),
    show: () => import("./show.ts"),
    forget: () => import("./forget.ts"),
    prune: () => import("./prune.ts"),
    verify: () => import("./verify.ts"),
  },
  shortcuts: { verify: "verify" },
} satisfies Domain;
