import type { Domain } from "../command.ts";

export default {
  name: "docs",
  summary: "Read a library's documentation, for the version in your lockfile",
  commands: {
    search: () => import("./search.ts"),
    fetch: () => import("./fetch.ts"),
  },
} satisfies Domain;
