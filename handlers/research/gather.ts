import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import type { Source } from "./source.ts";

/** How long the rest may take once half of the sources have settled and something has been found. */
const GRACE_MS = 3000;

export interface Gathered<Value> {
  answers: { source: string; value: Value }[];
  failures: Failure[];
}

/** Asks all `sources` at once, and gives their answers in the same order. */
export async function gather<Asked extends Source, Value>(
  sources: readonly Asked[],
  ask: (source: Asked, context: Context) => Promise<Value>,
  isUseful: (value: Value) => boolean,
  context: Context,
): Promise<Gathered<Value>> {
  const patience = new AbortController();
  const signal = AbortSignal.any([context.signal, patience.signal]);
  const impatient: Context = { ...context, signal, http: (request) => context.http({ ...request, signal }) };
  const tooSlow = new Failure("timeout", "It was much slower than the other sources, and was left out.", {
    hint: "Name it as `source` to wait for it.",
  });
  let settled = 0;
  let hasFound = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const outcomes = await Promise.all(
    sources.map(async (source) => {
      try {
        const value = await ask(source, impatient);
        hasFound ||= isUseful(value);
        return { source: source.name, value };
      } catch (error) {
        return Failure.from(error);
      } finally {
        settled++;
        if (hasFound && settled >= sources.length / 2)
          timer ??= setTimeout(() => patience.abort(tooSlow), GRACE_MS);
      }
    }),
  );
  clearTimeout(timer);
  context.signal.throwIfAborted();
  return {
    answers: outcomes.flatMap((outcome) => (outcome instanceof Failure ? [] : outcome)),
    failures: outcomes.filter((outcome) => outcome instanceof Failure),
  };
}
