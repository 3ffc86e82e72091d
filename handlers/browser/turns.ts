import { untilAborted } from "../../runtime/abort.ts";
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
  // Some calls into a page can't be cancelled, and never return if its script is stuck.
  return untilAborted(turn, signal);
}
