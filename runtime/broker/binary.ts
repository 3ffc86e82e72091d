import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { resolvePath } from "../config/places.ts";
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { packageRoot } from "../package.ts";
import { BROKER_BINARY } from "./settings.ts";

export const BUILT_BINARY: string = fileURLToPath(
  new URL("broker/target/release/northstar-broker", packageRoot),
);

export const HOW_TO_BUILD = `Install Rust (rustup.rs) and run "npm run build:local" in ${fileURLToPath(packageRoot)}, again after each upgrade. If you can't write there, build in a copy and set ${BROKER_BINARY.name} to its broker/target/release/northstar-broker.`;

export function findBinary(settings: Settings, cwd: string): string {
  const path = resolvePath(settings.get(BROKER_BINARY) ?? BUILT_BINARY, settings, cwd);
  if (existsSync(path)) return path;
  throw new Failure("not_configured", `The broker's binary is not at ${path}.`, { hint: HOW_TO_BUILD });
}
