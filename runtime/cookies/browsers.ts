import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { resolvePath } from "../config/places.ts";
import type { Settings } from "../config/settings.ts";
import { findProgram } from "../programs.ts";
import { type BrowserName, COOKIE_PROFILE } from "./settings.ts";

export type ChromiumName = Exclude<BrowserName, "firefox">;

/** Only the browser that wrote a profile holds the key to its cookies. */
const CHROMIUM_FAMILY: Record<ChromiumName, Record<"app" | "linux" | "mac" | "windows" | "exe", string>> = {
  chrome: {
    app: "Google Chrome",
    linux: "google-chrome",
    mac: "Google/Chrome",
    windows: "Google/Chrome",
    exe: "chrome",
  },
  chromium: { app: "Chromium", linux: "chromium", mac: "Chromium", windows: "Chromium", exe: "chrome" },
  brave: {
    app: "Brave Browser",
    linux: "BraveSoftware/Brave-Browser",
    mac: "BraveSoftware/Brave-Browser",
    windows: "BraveSoftware/Brave-Browser",
    exe: "brave",
  },
  edge: {
    app: "Microsoft Edge",
    linux: "microsoft-edge",
    mac: "Microsoft Edge",
    windows: "Microsoft/Edge",
    exe: "msedge",
  },
};

const ON_PATH: Record<ChromiumName, string[]> = {
  chrome: ["google-chrome", "google-chrome-stable"],
  chromium: ["chromium", "chromium-browser"],
  brave: ["brave-browser", "brave"],
  edge: ["microsoft-edge", "microsoft-edge-stable"],
};

export interface BrowserProfile {
  name: string;
  /** The folder above all of that browser's profiles. */
  root: string;
  cookieFile: string;
}

export function executableOf(browser: ChromiumName, settings: Settings): string | undefined {
  const { app, windows, exe } = CHROMIUM_FAMILY[browser];
  const installed = [
    ...["/", inHome("", settings)].map((top) => join(top, "Applications", `${app}.app/Contents/MacOS`, app)),
    ...["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].flatMap((name) =>
      under(name, `${windows}/Application/${exe}.exe`, settings),
    ),
  ];
  return (
    ON_PATH[browser].map((name) => findProgram(name, settings)).find(Boolean) ?? installed.find(existsSync)
  );
}

/** The profile that the settings name, or else the browser's default one. It opens no cookie file. */
export function profileOf(browser: BrowserName, settings: Settings): BrowserProfile | undefined {
  const wanted = settings.get(COOKIE_PROFILE);
  const files = browser === "firefox" ? ["cookies.sqlite"] : ["Network/Cookies", "Cookies"];
  return rootsOf(browser, settings)
    .filter(existsSync)
    .flatMap((root) =>
      (browser === "firefox" ? firefoxFolders(root) : readdirSync(root))
        .filter((folder) =>
          wanted ? basename(folder) === wanted : browser === "firefox" || folder === "Default",
        )
        .flatMap((folder) =>
          files.map((file) => ({ name: basename(folder), root, cookieFile: resolve(root, folder, file) })),
        ),
    )
    .find(({ cookieFile }) => existsSync(cookieFile));
}

/** With the folder that an installation starts in first. */
function firefoxFolders(root: string): string[] {
  const index = join(root, "profiles.ini");
  const ini = existsSync(index) ? readFileSync(index, "utf8") : "";
  return [/(?<=^Default=).{2,}/gm, /(?<=^Path=).+/gm].flatMap((pattern) => ini.match(pattern) ?? []);
}

function rootsOf(browser: BrowserName, settings: Settings): string[] {
  const config = settings.find({ name: "XDG_CONFIG_HOME" })?.value ?? inHome(".config", settings);
  const support = inHome("Library/Application Support", settings);
  if (browser === "firefox") {
    return [
      inHome(".mozilla/firefox", settings),
      join(config, "mozilla/firefox"),
      inHome("snap/firefox/common/.mozilla/firefox", settings),
      join(support, "Firefox"),
      ...under("APPDATA", "Mozilla/Firefox", settings),
    ];
  }
  const { linux, mac, windows } = CHROMIUM_FAMILY[browser];
  return [
    join(config, linux),
    join(support, mac),
    ...under("LOCALAPPDATA", `${windows}/User Data`, settings),
  ];
}

function inHome(path: string, settings: Settings): string {
  return resolvePath(`~/${path}`, settings, "/");
}

function under(variable: string, path: string, settings: Settings): string[] {
  const folder = settings.find({ name: variable, aliases: [variable.toUpperCase()] })?.value;
  return folder ? [join(folder, path)] : [];
}
