import type { Domain } from "../command.ts";

export default {
  name: "fetch",
  summary: "Read pages, PDFs and files, or come back to what was read",
  commands: {
    read: () => import("./read.ts"),
  },
  shortcuts: { fetch: "read" },
} satisfies Domain;
