import type { ErrorInfo, Failure } from "./failure.ts";

export type Outcome = "success" | "empty" | "partial" | "degraded" | "failed" | "cancelled";

export interface Attempt {
  provider: string;
  outcome: Outcome;
  ms: number;
  error?: ErrorInfo;
}

export interface Warning {
  code: string;
  message: string;
}

/** The one shape of every reply, failures and usage errors included. */
export interface Result<Data = unknown> {
  schema: "northstar.result.v1";
  commandId: string;
  outcome: Outcome;
  data?: Data;
  attempts: Attempt[];
  warnings: Warning[];
  error?: ErrorInfo;
}

export function failedResult(commandId: string, failure: Failure): Result<never> {
  const outcome = failure.code === "cancelled" ? "cancelled" : "failed";
  return {
    schema: "northstar.result.v1",
    commandId,
    outcome,
    attempts: [],
    warnings: [],
    error: failure.info,
  };
}

const USAGE_CODES = new Set(["invalid_input", "unknown_flag", "unknown_command", "cursor_mismatch"]);

export function isUsageError(error: ErrorInfo): boolean {
  return USAGE_CODES.has(error.code);
}
