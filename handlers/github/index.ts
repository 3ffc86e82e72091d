import type { Domain } from "../command.ts";

export default {
  name: "github",
  summary: "Read repositories, code, issues, releases and workflow runs",
  commands: {},
} satisfies Domain;
