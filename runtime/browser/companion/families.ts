import { existsSync } from "node:fs";
import type { Settings } from "../../config/settings.ts";
import { findProgram, minimalEnvironment } from "../../programs.ts";

interface Install {
  /** Its name on macOS, and for people. */
  app: string;
  programs: string[];
  /** Under Program Files or the local application data. */
  windows: string;
}

export const FAMILIES = {
  chrome: {
    app: "Google Chrome",
    programs: ["google-chrome", "google-chrome-stable"],
    windows: "Google/Chrome/Application/chrome.exe",
  },
  chromium: {
    app: "Chromium",
    programs: ["chromium", "chromium-browser"],
    windows: "Chromium/Application/chrome.exe",
  },
  edge: {
    app: "Microsoft Edge",
    programs: ["microsoft-edge", "microsoft-edge-stable"],
    windows: "Microsoft/Edge/Application/msedge.exe",
  },
  brave: {
    app: "Brave Browser",
    programs: ["brave-browser", "brave"],
    windows: "BraveSoftware/Brave-Browser/Application/brave.exe",
  },
  vivaldi: { app: "Vivaldi", programs: ["vivaldi"], windows: "Vivaldi/Application/vivaldi.exe" },
  arc: { app: "Arc", programs: [], windows: "Microsoft/WindowsApps/Arc.exe" },
} satisfies Record<string, Install>;

export type Family = keyof typeof FAMILIES;
export const FAMILY_NAMES = Object.keys(FAMILIES) as Family[];

/** Every family takes this address, whatever it calls its own pages. */
export const EXTENSION_MANAGER = "chrome://extensions";

const DESKTOP_VARIABLES = "DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS";

/** The command that opens a URL in that browser, if it is installed. */
export function launcherOf(family: Family, settings: Settings): [string, ...string[]] | undefined {
  const { app, programs, windows }: Install = FAMILIES[family];
  const under = (names: string[], path: string): string[] =>
    names.flatMap((name) => settings.find({ name })?.value.concat("/", path) ?? []);
  if (process.platform === "darwin") {
    const bundle = `Applications/${app}.app`;
    const found = [`/${bundle}`, ...under(["HOME"], bundle)].find(existsSync);
    return found ? ["/usr/bin/open", "-a", found] : undefined;
  }
  const file =
    process.platform === "win32"
      ? under(["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"], windows).find(existsSync)
      : programs.map((name) => findProgram(name, settings)).find(Boolean);
  return file ? [file] : undefined;
}

/** Whether the browser started. It is the user's, so it outlives Northstar. */
export async function openExtensionManager(family: Family, settings: Settings): Promise<boolean> {
  const [file, ...args] = launcherOf(family, settings) ?? [];
  if (!file) return false;
  const { spawn } = await import("node:child_process");
  const desktop = DESKTOP_VARIABLES.split(" ").map((name) => [name, settings.find({ name })?.value]);
  const env = { ...minimalEnvironment(settings), ...Object.fromEntries(desktop) };
  const child = spawn(file, [...args, EXTENSION_MANAGER], { env, stdio: "ignore", detached: true });
  child.unref();
  return new Promise((resolve) => child.on("spawn", () => resolve(true)).on("error", () => resolve(false)));
}
