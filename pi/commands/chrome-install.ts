import { EXTENSION_MANAGER, openExtensionManager } from "../../runtime/browser/companion/launcher.ts";
import { FAMILIES } from "../../runtime/browser/find.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import { Failure } from "../../runtime/failure.ts";
import { Programs } from "../../runtime/programs.ts";
import type { SlashContext } from "../slash.ts";
import { chooseFolder } from "./chrome-common.ts";

/** Prepares the extension's folder. It grants nothing. */
export default async function chromeInstall(
  [family, extra]: string[],
  { pi }: SlashContext,
): Promise<string> {
  if (extra) throw new Failure("invalid_input", "/chrome-install takes at most a browser family.");
  const { folder, settings } = await chooseFolder(family, pi.cwd);
  const isUpdate = (await folder.version()) !== undefined;
  await folder.install(settings);
  const copied = process.platform === "darwin" && (await copyToClipboard(folder.path, settings));
  const opened = await openExtensionManager(folder.family, settings);
  const { app } = FAMILIES[folder.family];
  return [
    `The companion for ${app} is in ${folder.path}${copied ? " (path copied)" : ""}`,
    opened
      ? `1. ${app} was asked to open ${EXTENSION_MANAGER}. If it shows another page, go there.`
      : `1. Open ${EXTENSION_MANAGER} in ${app}, which could not be started from here.`,
    `2. Switch on Developer mode, press "Load unpacked" and choose that folder.`,
    ...(isUpdate ? ["   If the companion is already listed, press its reload button."] : []),
    "3. Run /chrome-authorize. This command granted nothing.",
  ].join("\n");
}

function copyToClipboard(text: string, settings: Settings): Promise<boolean> {
  const script = ["on run argv", "set the clipboard to item 1 of argv", "end run"];
  const args = [...script.flatMap((line) => ["-e", line]), "--", text];
  const osascript = { name: "osascript", purpose: "for the clipboard", install: "it comes with macOS" };
  return new Programs(settings, new AbortController().signal).run(osascript, { args, timeoutMs: 5000 }).then(
    ({ code }) => code === 0,
    () => false,
  );
}
