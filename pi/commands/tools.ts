import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import { Board, dataOf } from "../dashboard/board.ts";
import { summaryOf } from "../dashboard/summary.ts";
// Static: Pi supplies pi-tui only to modules that it loads itself, and a nested import() is Node's.
import { Dashboard } from "../dashboard/view.ts";
import type { SlashContext } from "../slash.ts";

export default async function tools(words: string[], context: SlashContext): Promise<string | undefined> {
  if (words.join(" ") === "trust") return trust(context);
  if (words.length > 0) {
    throw new Failure("invalid_input", `/tools does not take "${words.join(" ")}".`, {
      hint: 'Use "/tools", or "/tools trust" to review the project\'s tools.json.',
    });
  }
  const board = await Board.open(context);
  if (context.pi.mode !== "tui") return summaryOf(board);
  return context.pi.ui.custom<undefined>(
    (tui, theme, _keys, done) => new Dashboard(board, tui, theme, () => done(undefined)),
  );
}

async function trust(context: SlashContext): Promise<string> {
  const result = await context.host.call("meta.trust", {}, context.pi);
  const { file, approved } = dataOf(result, v.object({ file: v.string(), approved: v.array(v.string()) }));
  // Opening puts the approved tools and settings into effect.
  await Board.open(context);
  return approved.length > 0 ? `Approved ${file}.` : `Nothing in ${file} needs approval.`;
}
