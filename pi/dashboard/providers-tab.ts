import { truncateToWidth } from "@earendil-works/pi-tui";
import * as v from "valibot";
import { WEB_BACKENDS } from "../../handlers/search/selection.ts";
import type { ProviderState } from "../../handlers/shared/provider-state.ts";
import { count } from "../../handlers/shared/text.ts";
import type { Board } from "./board.ts";
import { chooseAutomatically, enterKey, isReady, makeDefault, removeKey, toggle } from "./provider-edits.ts";
import { type Dialogue, type Note, note, type Row, type Tab } from "./tab.ts";
import { overrideOf } from "./tools-tab.ts";

/** A wider state would push the test result off an 80-column screen. */
const MAX_STATE_WIDTH = 28;

const Test = v.object({ name: v.string(), ok: v.boolean(), ms: v.number(), problem: v.optional(v.string()) });

export function providersTab(board: Board): Tab {
  const results = new Map<string, v.InferOutput<typeof Test>>();

  async function test(names: string[], dialogue: Dialogue): Promise<Note> {
    dialogue.say(note("muted", `Testing ${names[0] ?? "every provider in use"}…`));
    const { tests } = await board.call("meta.providers_test", { names }, v.object({ tests: v.array(Test) }));
    for (const result of tests) results.set(result.name, result);
    await board.reload();
    const failed = tests.filter(({ ok }) => !ok).map(({ name }) => name);
    if (failed.length === 0)
      return note("success", `${names[0] ?? count(tests.length, "provider")} answered.`);
    return note("error", `${failed.length} of ${tests.length} failed: ${failed.join(", ")}.`);
  }

  function rowOf(provider: ProviderState): Row {
    const { name, commandId, keyName, keySource, budget } = provider;
    const state = stateOf(provider);
    const shown = truncateToWidth(state.text, MAX_STATE_WIDTH, "…");
    const uncut = shown === state.text ? "" : `It ${state.text}. `;
    const result = results.get(name);
    const key = keySource ? `Key from ${keySource}.` : keyName ? `No key (${keyName}).` : "Takes no key.";
    return {
      cells: [
        name === board.now.settings.tools.defaultProvider ? `${name} (default)` : name,
        note("muted", commandId.split(".")[0] ?? ""),
        note(state.tone, shown),
        keySource ? "set" : "",
        result ? (result.ok ? note("success", `ok ${result.ms} ms`) : note("error", "failed")) : "",
      ],
      detail: result?.problem ?? `${uncut}${key} Budget: ${budget}.`,
      actions: {
        enter: (dialogue) => toggle(board, provider, dialogue),
        k: (dialogue) => {
          results.delete(name);
          return enterKey(board, provider, dialogue);
        },
        x: (dialogue) => {
          results.delete(name);
          return removeKey(board, provider, dialogue);
        },
        d: () => makeDefault(board, provider),
        t: (dialogue) => test([name], dialogue),
      },
    };
  }

  return {
    title: "Providers",
    header: ["PROVIDER", "FOR", "STATE", "KEY", "TEST"],
    help: "Enter switch · k key · x unset · d default · a auto · t/T test/all · ←→ scope",
    edits: true,
    rows: () => board.now.providers.map(rowOf),
    caution: () => overrideOf(board, WEB_BACKENDS),
    actions: { a: () => chooseAutomatically(board), "shift+t": (dialogue) => test([], dialogue) },
  };
}

function stateOf(provider: ProviderState): Note {
  const { needs, coolingFor } = provider;
  if (needs.length > 0) return note("muted", `needs ${needs.join(" and ")}`);
  if (coolingFor) return note("warning", `cooling for ${coolingFor}`);
  return isReady(provider) ? note("success", "in use") : note("text", "off");
}
