import { Failure } from "../../runtime/failure.ts";
import type { Result, Warning } from "../../runtime/result.ts";
import type { Context } from "../command.ts";

/* Making the result of a nested call the caller's own. */

export function warnAll(warnings: readonly Warning[], { warn }: Pick<Context, "warn">): void {
  for (const { code, message } of warnings) warn(code, message);
}

export function passOn({ attempts, warnings }: Result, context: Context): void {
  context.attempts.push(...attempts);
  warnAll(warnings, context);
}

/** A failed call may still have data, such as a document's status. Without any, its error is thrown. */
export function dataOf<Data>({ commandId, data, error }: Result<Data>): Data {
  if (data !== undefined) return data;
  throw new Failure(error?.code ?? "internal_error", error?.message ?? `${commandId} gave no data.`, error);
}
