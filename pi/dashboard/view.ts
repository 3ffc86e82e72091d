import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, parseKey, type TUI, truncateToWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../../handlers/shared/text.ts";
import { explain, Failure } from "../../runtime/failure.ts";
import { activityTab } from "./activity-tab.ts";
import type { Board } from "./board.ts";
import { providersTab } from "./providers-tab.ts";
import { type Question, secret, yesOrNo } from "./questions.ts";
import { statusTab } from "./status-tab.ts";
import { type Action, type Dialogue, type Note, note, type Tab } from "./tab.ts";
import { paragraph, table, toHeight } from "./table.ts";
import { toolsTab } from "./tools-tab.ts";

const MAX_LIST_ROWS = 16;
const MIN_LIST_ROWS = 3;
/** The dashboard's other lines, and Pi's footer. */
const LINES_AROUND_LIST = 15;
const CLOSING_KEYS = ["q", "escape", "ctrl+c"];

export class Dashboard implements Component {
  readonly #board: Board;
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #done: () => void;
  readonly #tabs: Tab[];
  readonly #cursors = new Map<Tab, number>();
  readonly #stopListening: () => void;
  #tab: Tab;
  #notice: Note | undefined;
  #question: Question | undefined;
  #isBusy = false;

  constructor(board: Board, tui: TUI, theme: Theme, done: () => void) {
    this.#board = board;
    this.#tui = tui;
    this.#theme = theme;
    this.#done = done;
    this.#tab = toolsTab(board);
    this.#tabs = [this.#tab, providersTab(board), statusTab(board), activityTab(board.context)];
    this.#stopListening = board.context.host.onActivity(() => tui.requestRender());
  }

  handleInput(data: string): void {
    if (this.#question) this.#question.handleInput(data);
    else this.#press(/^[A-Z]$/.test(data) ? `shift+${data.toLowerCase()}` : (parseKey(data) ?? ""));
    this.#tui.requestRender();
  }

  render(width: number): string[] {
    const theme = this.#theme;
    const inner = Math.max(1, width - 2);
    const rule = theme.fg("border", "─".repeat(width));
    const titles = this.#tabs.map((tab) =>
      tab === this.#tab
        ? theme.bold(theme.fg("accent", `[${tab.title}]`))
        : theme.fg("muted", ` ${tab.title} `),
    );
    const scope = `Saves to ${theme.fg("accent", this.#board.scope)}: ${theme.fg("muted", oneLine(this.#board.file))}`;
    const body = [
      `${theme.bold("Northstar")}  ${titles.join(" ")}  ${theme.fg("dim", "Tab next · q close")}`,
      this.#tab.edits ? scope : "",
      ...this.#list(inner),
      ...this.#foot(inner),
    ];
    return [rule, ...body.map((line) => truncateToWidth(` ${line}`, width, "…")), rule];
  }

  invalidate(): void {}

  dispose(): void {
    this.#stopListening();
    this.#board.close();
  }

  get #cursor(): number {
    return this.#cursors.get(this.#tab) ?? 0;
  }

  #list(width: number): string[] {
    const { header, whenEmpty = "Nothing to show." } = this.#tab;
    const rows = this.#tab.rows();
    const height = Math.max(
      MIN_LIST_ROWS,
      Math.min(MAX_LIST_ROWS, this.#tui.terminal.rows - LINES_AROUND_LIST),
    );
    const top = Math.max(0, Math.min(this.#cursor - Math.floor(height / 2), rows.length - height));
    const [heading = "", ...lines] = table(
      [
        ["", ...header.map((title) => note("muted", title))],
        ...rows.map(({ cells }, index) => [index === this.#cursor ? "›" : "", ...cells]),
      ],
      width,
      this.#theme,
    );
    const shown = rows.length > 0 ? [heading, ...lines.slice(top, top + height)] : [whenEmpty];
    const place = rows.length > height ? `   ${this.#cursor + 1} of ${rows.length}` : "";
    return [...toHeight(shown, height + 1), this.#theme.fg("dim", place)];
  }

  #foot(width: number): string[] {
    const wrap = (text: Note): string[] => paragraph(text, width, this.#theme);
    const caution = this.#tab.caution?.() ?? this.#board.now.warnings[0] ?? "";
    const detail = wrap(note("text", this.#tab.rows()[this.#cursor]?.detail ?? ""));
    if (detail.length > 2) detail[1] += "…";
    const lines = this.#question
      ? [...wrap(note("warning", this.#question.text)), this.#question.answerLine()]
      : [...toHeight(detail, 2), ...wrap(this.#notice ?? note("warning", caution))];
    const help = this.#question ? [] : wrap(note("muted", this.#tab.help));
    return [...toHeight(lines, Math.max(lines.length, 6 - help.length)), ...help];
  }

  #press(key: string): void {
    const tab = this.#tab;
    const rows = tab.rows();
    if (!this.#isBusy) this.#notice = undefined;
    if (CLOSING_KEYS.includes(key)) {
      this.#done();
    } else if (key === "tab" || key === "shift+tab") {
      const next = this.#tabs.indexOf(tab) + (key === "tab" ? 1 : -1);
      this.#tab = this.#tabs.at(next % this.#tabs.length) ?? tab;
    } else if (key === "up" || key === "down") {
      this.#cursors.set(tab, (this.#cursor + rows.length + (key === "up" ? -1 : 1)) % rows.length || 0);
    } else if (this.#isBusy) {
      this.#notice = note("muted", "Still working. Try again in a moment.");
    } else if (tab.edits && (key === "left" || key === "right")) {
      this.#board.scope = this.#board.scope === "global" ? "project" : "global";
    } else {
      const action = rows[this.#cursor]?.actions?.[key === "space" ? "enter" : key] ?? tab.actions?.[key];
      if (action) void this.#run(action);
    }
  }

  async #run(action: Action): Promise<void> {
    const dialogue: Dialogue = {
      say: (notice) => {
        this.#notice = notice;
      },
      confirm: (text) => this.#ask<boolean>((answer) => yesOrNo(text, answer)),
      askSecret: (text) => this.#ask<string>((answer) => secret(text, answer)),
    };
    this.#isBusy = true;
    try {
      this.#notice = await action(dialogue);
    } catch (error) {
      this.#notice = note("error", explain(Failure.from(error)));
    }
    this.#isBusy = false;
    this.#tui.requestRender();
  }

  #ask<Answer>(questionOf: (answer: (value: Answer) => void) => Question): Promise<Answer> {
    return new Promise((resolve) => {
      this.#question = questionOf((value) => {
        this.#question = undefined;
        resolve(value);
      });
      this.#tui.requestRender();
    });
  }
}
