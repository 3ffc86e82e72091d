import { stripControls } from "../../handlers/shared/text.ts";
import { NATIVE_TOOLS } from "../../handlers/tools/index.ts";
import type { Board } from "./board.ts";
import { isReady } from "./provider-edits.ts";
import { overrideOf } from "./tools-tab.ts";

/** For where there is no screen to draw on. */
export function summaryOf(board: Board): string {
  const { tools, enabled, taken, providers, warnings, places } = board.now;
  const list = (names: string[]): string => names.join(", ") || "none";
  const byDomain = Map.groupBy(providers.filter(isReady), ({ commandId }) => commandId.split(".")[0]);
  const lines = [
    `Tools on: ${list(enabled.filter((name) => !taken.includes(name)))}`,
    `Tools off: ${list(tools.map(({ name }) => name).filter((name) => !enabled.includes(name)))}`,
    ...(taken.length > 0 ? [`Provided by another extension: ${list(taken)}`] : []),
    "Providers in use:",
    ...[...byDomain].map(([domain, members]) => `  ${domain}: ${list(members.map(({ name }) => name))}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    overrideOf(board, NATIVE_TOOLS) ??
      `To change these, run /tools in Pi's terminal, or edit ${places.globalTools}.`,
  ];
  return stripControls(lines.join("\n"));
}
