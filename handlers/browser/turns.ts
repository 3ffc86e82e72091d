import type { Context } from "../command.ts";

/** Keyed by `places`, of which each app has one, as it has one session. */
const queues = new WeakMap<Context["places"], Promise<unknown>>();

/** Runs `work` after this app's earlier browser calls, since models send several at once. */
export function inTurn<Value>({ places, signal }: Context, work: () => Promise<Value>): Promise<Value> {
  const turn = Promise.resolve(queues.get(places)).then(() => {
    signal.throwIfAborted();
    return work();
  });
  queues.set(
    places,
    turn.catch(() => {}),
  );
  return untilAborted(turn, signal);
}

/** Some calls into a page can't be cancelled, and never return if its script is stuck. */
export function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
