import type { Domain } from "../command.ts";

export default {
  name: "media",
  summary: "Read videos' details and transcripts, and feeds",
  commands: {},
} satisfies Domain;
