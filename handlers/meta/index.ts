import type { Domain } from "../command.ts";

const commands: Domain["commands"] = {
  capabilities: () => import("./capabilities.ts"),
  config: () => import("./config.ts"),
  trust: () => import("./trust.ts"),
  providers: () => import("./providers.ts"),
  providers_test: () => import("./providers-test.ts"),
  doctor: () => import("./doctor.ts"),
  domains: () => import("./domains.ts"),
  status: () => import("./status.ts"),
  version: () => import("./version.ts"),
};

const WORDS: Record<string, string> = { trust: "config trust", providers_test: "providers test" };

export default {
  name: "meta",
  summary: "See what this install can do and how it is set up",
  commands,
  shortcuts: Object.fromEntries(Object.keys(commands).map((verb) => [WORDS[verb] ?? verb, verb])),
} satisfies Domain;
