import type { Domain } from "../command.ts";

const commands: Domain["commands"] = {
  capabilities: () => import("./capabilities.ts"),
  config: () => import("./config.ts"),
  domains: () => import("./domains.ts"),
  status: () => import("./status.ts"),
  version: () => import("./version.ts"),
};

export default {
  name: "meta",
  summary: "See what this install can do and how it is set up",
  commands,
  shortcuts: Object.fromEntries(Object.keys(commands).map((verb) => [verb, verb])),
} satisfies Domain;
