import { Failure } from "../failure.ts";
import type { Attempt } from "../result.ts";

/** Does `work`, and lists it in `attempts` with its time and how it ended. An empty list counts as `empty`. */
export async function recordAttempt<Output>(
  provider: string,
  attempts: Attempt[],
  work: () => Promise<Output>,
): Promise<Output> {
  const attempt: Attempt = { provider, outcome: "failed", ms: 0 };
  attempts.push(attempt);
  const started = performance.now();
  try {
    const output = await work();
    attempt.outcome = Array.isArray(output) && output.length === 0 ? "empty" : "success";
    return output;
  } catch (error) {
    const failure = Failure.from(error);
    if (failure.code === "cancelled") attempt.outcome = "cancelled";
    attempt.error = failure.info;
    throw failure;
  } finally {
    attempt.ms = Math.round(performance.now() - started);
  }
}
