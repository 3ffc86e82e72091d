import * as v from "valibot";
import type { Context } from "../command.ts";
import { oneOf, wholeNumber, words } from "../shared/fields.ts";
import { type Findings, PAGE_CHARS } from "./report.ts";
import type { Scene } from "./scene.ts";

interface Described<Input> {
  summary: string;
  input: v.GenericSchema<Record<string, unknown>, Input>;
  example: Record<string, unknown>;
  /** The fields that a step written as words gives in order. */
  positionals?: readonly string[];
  /** Needs the operator's opt-in. */
  sensitive?: boolean;
  /** Not offered in the user's own Chrome. */
  isolatedOnly?: boolean;
}

export type Action<Input = unknown> = Described<Input> &
  (
    | {
        /** After `acts` and `opens`, the caller is told what changed. Only `opens` starts a browser. */
        kind: "reads" | "acts" | "opens";
        run(input: NoInfer<Input>, scene: Scene): Promise<Findings | undefined>;
      }
    | { kind: "manages"; run(input: NoInfer<Input>, context: Context): Promise<Findings> }
  );

export function defineAction<Input>(action: Action<Input>): Action<Input> {
  return action;
}

export function exactText(description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string("must be text"),
    v.maxLength(100_000, "must have at most 100000 characters"),
    v.description(description),
  );
}

export const selector = words(2000, "A ref from a snapshot, such as e12, or CSS");

export const dialogFields = {
  dialog: v.optional(
    oneOf(["accept", "dismiss"], "The answer to a confirm or prompt dialog; dismiss by default"),
  ),
  promptText: v.optional(exactText("What to enter in an accepted prompt")),
};

export const pagingFields = {
  offset: v.optional(wholeNumber(0, 1e9, "Where to go on from, in characters"), 0),
  maxChars: v.optional(wholeNumber(500, 50_000, "The most characters to return"), PAGE_CHARS),
};
