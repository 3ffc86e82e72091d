import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { apiKey, type OptionalSetting } from "./config/setting.ts";
import type { Settings } from "./config/settings.ts";
import { findProgram, minimalEnvironment, type Program } from "./programs.ts";

export const GH: Program = {
  name: "gh",
  purpose: "to use your GitHub login",
  install: "brew install gh, or apt install gh",
};

const TIMEOUT_MS = 5000;
/** How gh finds its files and the system's keyring. */
const GH_VARIABLES = ["GH_CONFIG_DIR", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

const tokens = new WeakMap<Settings, string>();

export const GITHUB_TOKEN: OptionalSetting = {
  ...apiKey("GITHUB_TOKEN", "GitHub", "GH_TOKEN"),
  description: "A GitHub token, in place of the one from `gh auth login`.",
  fallback(settings) {
    const value = tokens.get(settings) ?? askGh(settings);
    tokens.set(settings, value);
    return value ? { value, source: "the gh login" } : undefined;
  },
};

/** Only gh can say: it keeps the token in the keyring where there is one. */
function askGh(settings: Settings): string {
  const file = findProgram(GH.name, settings);
  if (!file) return "";
  const { status, stdout } = spawnSync(file, ["auth", "token", "--hostname", "github.com"], {
    cwd: tmpdir(),
    env: minimalEnvironment(settings, GH_VARIABLES),
    encoding: "utf8",
    timeout: TIMEOUT_MS,
  });
  return status === 0 ? stdout.trim() : "";
}
