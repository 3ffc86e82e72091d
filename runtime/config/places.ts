import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { AGENT_DIR, STATE_DIR } from "./core.ts";
import type { Setting } from "./setting.ts";
import type { Settings } from "./settings.ts";

const HOME = { name: "HOME", aliases: ["USERPROFILE"] };

/** Where Northstar's files are. */
export interface Places {
  cwd: string;
  stateDir: string;
  agentDir: string;
  globalTools: string;
  projectTools: string;
}

export function placesOf(settings: Settings, cwd: string): Places {
  const agentDir = resolvePath(settings.get(AGENT_DIR), settings, cwd);
  return {
    cwd,
    stateDir: resolvePath(settings.get(STATE_DIR), settings, cwd),
    agentDir,
    globalTools: join(agentDir, "extensions", "tools.json"),
    projectTools: resolve(cwd, ".pi", "tools.json"),
  };
}

/** Whether the settings name that folder or a home. If an embedder's own don't, the user's files stay unread. */
export function leadsTo(folder: Setting<string>, settings: Settings): boolean {
  return (settings.find(folder) ?? settings.find(HOME)) !== undefined;
}

/** Expands `~`, which no shell does for a path inside a file. */
export function resolvePath(path: string, settings: Settings, cwd: string): string {
  const home = (): string => settings.find(HOME)?.value ?? homedir();
  return resolve(cwd, path.replace(/^~(?=$|[\\/])/, home));
}
