import type { ProviderState } from "../../handlers/shared/provider-state.ts";
import type { Board } from "./board.ts";
import { isReady } from "./provider-edits.ts";
import { type Note, note, type Row, type Tab } from "./tab.ts";

export function statusTab(board: Board): Tab {
  const r = async (): Promise<Note> => {
    await board.reload();
    return note("success", "Reloaded.");
  };
  return {
    title: "Status",
    header: ["PROVIDER", "CALLS", "OK", "MEAN", "BUDGET"],
    help: "↑↓ select · r reload",
    rows: () =>
      board.now.providers.filter((each) => isReady(each) || each.keySource || each.calls).map(rowOf),
    actions: { r },
  };
}

function rowOf({ name, budget, coolingFor, calls, successRate = 0, meanMs = 0 }: ProviderState): Row {
  const rate = note(successRate < 0.8 ? "warning" : "success", `${Math.round(successRate * 100)}%`);
  const cooling = coolingFor ? `Cooling down for ${coolingFor}. ` : "";
  return {
    cells: [
      coolingFor ? note("warning", `${name} (cooling)`) : name,
      ...(calls ? [String(calls), rate, `${Math.round(meanMs)} ms`] : ["0", "", ""]),
      budget,
    ],
    detail: `${cooling}Budget: ${budget}. The rates are of the latest 100 calls at most.`,
  };
}
