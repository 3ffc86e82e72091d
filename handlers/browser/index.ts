import type { Domain } from "../command.ts";
import { ACTION_NAMES } from "../shared/browser-actions.ts";

export default {
  name: "browser",
  summary: "Drive a browser. It ends with each CLI run, so give the actions as the steps of one job",
  commands: {
    job: () => import("./job.ts"),
    ...Object.fromEntries(
      ACTION_NAMES.map((name) => [
        name,
        async () => ({ default: (await import("./single.ts")).commandFor(name) }),
      ]),
    ),
    batch: () => import("./batch.ts"),
  },
} satisfies Domain;
