import { isAbsolute, join } from "node:path";
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { findProgram, isExecutable } from "../programs.ts";
import { BROWSER_EXECUTABLE } from "./settings.ts";

const ON_PATH = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "chrome"];

/** The operator's choice, even if it is wrong, or else the first browser that is installed. */
export function findBrowser(settings: Settings, platform = process.platform): string | undefined {
  return (
    settings.get(BROWSER_EXECUTABLE) ??
    ON_PATH.map((name) => findProgram(name, settings)).find(Boolean) ??
    usualPlaces(settings, platform).find(isExecutable)
  );
}

export function requireBrowser(settings: Settings): string {
  const file = findBrowser(settings);
  if (!file) {
    throw new Failure("not_configured", "Neither Chrome nor Chromium is installed.", {
      hint: `Install one, or set ${BROWSER_EXECUTABLE.name} to its program.`,
    });
  }
  // A relative path would let the working directory supply the program.
  if (isAbsolute(file) && isExecutable(file)) return file;
  throw new Failure(
    "invalid_setting",
    `${BROWSER_EXECUTABLE.name}=${file} is not the full path of a program.`,
    {
      hint: "Correct it, or remove it to use the browser that is installed.",
    },
  );
}

function usualPlaces(settings: Settings, platform: NodeJS.Platform): string[] {
  const folders = (...names: string[]): string[] =>
    names.flatMap((name) => settings.find({ name })?.value ?? []);
  if (platform === "darwin") {
    return ["/", ...folders("HOME")].flatMap((root) =>
      ["Google Chrome", "Chromium"].map((app) =>
        join(root, "Applications", `${app}.app/Contents/MacOS`, app),
      ),
    );
  }
  if (platform !== "win32") return [];
  return folders("LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)").flatMap((root) =>
    ["Google/Chrome", "Chromium"].map((app) => join(root, app, "Application/chrome.exe")),
  );
}
