import type { Activity, Host } from "../host.ts";
import type { SlashContext } from "../slash.ts";
import { type Note, note, type Row, type Tab, type Tone } from "./tab.ts";
import { table } from "./table.ts";

const WIDGET = "northstar-activity";
const WIDGET_ROWS = 4;
const NO_CALLS = "No Northstar tool calls in this session yet.";
const TONES: Record<string, Tone> = { running: "text", success: "success", failed: "error" };
/** The widget outlives the dashboard that switched it on. */
const withWidget = new WeakSet<Host>();

export function activityTab(context: SlashContext): Tab {
  return {
    title: "Activity",
    header: ["TIME", "TOOL", "OUTCOME", "TOOK", "CALL"],
    help: "↑↓ select · w widget",
    whenEmpty: NO_CALLS,
    rows: () => callRows(context.host.activity),
    actions: { w: async () => toggleWidget(context) },
  };
}

/** One row for each call, the newest first. */
function callRows(events: readonly Activity[]): Row[] {
  return [...Map.groupBy(events, ({ callId }) => callId).values()].reverse().flatMap(([first, ...later]) => {
    if (!first) return [];
    const { at, tool, text, result } = later.at(-1) ?? first;
    const outcome = result?.outcome ?? "running";
    const attempts =
      result?.attempts.map((each) => `${each.provider}: ${each.outcome}, ${each.ms} ms.`) ?? [];
    return {
      cells: [
        note("muted", new Date(first.at).toTimeString().slice(0, 8)),
        tool,
        note(TONES[outcome] ?? "warning", outcome),
        result ? `${((at - first.at) / 1000).toFixed(1)} s` : "",
        text,
      ],
      detail: [result?.error?.message ?? "", ...attempts, text].join(" "),
    };
  });
}

function toggleWidget({ pi, host }: SlashContext): Note {
  if (withWidget.has(host)) {
    pi.ui.setWidget(WIDGET, undefined);
    return note("success", "The widget is off.");
  }
  pi.ui.setWidget(WIDGET, (tui, theme) => {
    const stopListening = host.onActivity(() => tui.requestRender());
    withWidget.add(host);
    return {
      render(width) {
        const rows = callRows(host.activity).slice(0, WIDGET_ROWS);
        return table(
          rows.length > 0 ? rows.map(({ cells }) => cells) : [[note("muted", NO_CALLS)]],
          width,
          theme,
        );
      },
      invalidate() {},
      dispose() {
        stopListening();
        withWidget.delete(host);
      },
    };
  });
  return note("success", "The latest calls now show above the editor.");
}
