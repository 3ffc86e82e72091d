import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { NATIVE_TOOLS } from "../handlers/tools/index.ts";
import { loadSettings } from "../runtime/config/load.ts";
import { Failure } from "../runtime/failure.ts";
import { Host } from "./host.ts";
import { registerSlashCommands, tell } from "./slash.ts";
import { ToolShelf } from "./tool-shelf.ts";

/** Registers the slash commands, and the tools that the operator named. The engine loads on the first call. */
export default async function northstar(api: ExtensionAPI): Promise<void> {
  await assertValidToolList();
  const host = new Host();
  const shelf = new ToolShelf(api, host);
  let cwd = process.cwd();
  registerSlashCommands(api, { host, syncTools: () => shelf.sync(cwd) });

  // Here, and not at load, a name that another extension has taken doesn't stop Pi.
  api.on("session_start", async (_event, pi) => {
    cwd = pi.cwd;
    const taken = await shelf.sync(cwd);
    if (taken.length === 0) return;
    const advice = "Remove that extension, or switch its tool off, to use Northstar's.";
    tell(pi, `Northstar: another extension already provides ${taken.join(" and ")}. ${advice}`, "warning");
  });
  api.on("session_shutdown", () => host.close());
}

/** A misspelt name stops Pi, since a session that silently lacks the tool would mislead. */
async function assertValidToolList(): Promise<void> {
  try {
    (await loadSettings(process.cwd())).get(NATIVE_TOOLS);
  } catch (error) {
    // Pi shows only the message.
    const { message, hint = "" } = Failure.from(error);
    throw new Error(`Northstar: ${message} ${hint}`);
  }
}
