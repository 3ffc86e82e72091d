import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Settings } from "../../config/settings.ts";
import { DISPLAY_VARIABLES, minimalEnvironment } from "../../programs.ts";
import { bundlesOf, executableOf, FAMILIES, type Family } from "../find.ts";

/** Every family takes this address, whatever it calls its own pages. */
export const EXTENSION_MANAGER = "chrome://extensions";

/** The command that opens a URL in that browser, if it is installed. */
export function launcherOf(family: Family, settings: Settings): [string, ...string[]] | undefined {
  if (process.platform === "darwin") {
    const bundle = bundlesOf(FAMILIES[family].app, settings).find(existsSync);
    return bundle ? ["/usr/bin/open", "-a", bundle] : undefined;
  }
  const file = executableOf(family, settings);
  return file ? [file] : undefined;
}

/** Whether the browser started. It is the user's, so it outlives Northstar. */
export async function openExtensionManager(family: Family, settings: Settings): Promise<boolean> {
  const [file, ...args] = launcherOf(family, settings) ?? [];
  if (!file) return false;
  const env = minimalEnvironment(settings, DISPLAY_VARIABLES);
  const child = spawn(file, [...args, EXTENSION_MANAGER], { env, stdio: "ignore", detached: true });
  child.unref();
  return new Promise((resolve) => child.on("spawn", () => resolve(true)).on("error", () => resolve(false)));
}
