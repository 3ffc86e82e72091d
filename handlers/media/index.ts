import type { Domain } from "../command.ts";

export default {
  name: "media",
  summary: "Read videos' details and transcripts, and feeds",
  commands: {
    search: () => import("./search.ts"),
    hot: () => import("./hot.ts"),
    details: () => import("./details.ts"),
    transcript: () => import("./transcript.ts"),
    feed: () => import("./feed.ts"),
    read: () => import("./read.ts"),
  },
} satisfies Domain;
