import * as v from "valibot";
import { explain } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { ask } from "./ask.ts";

const Report = v.object({
  driver_version: v.string(),
  checks: v.array(v.object({ status: v.string(), message: v.string(), hint: v.nullish(v.string()) })),
});

/** The driver's version, and each of its own checks that failed. */
export async function health(
  timeoutMs: number,
  context: Context,
): Promise<{ version: string; problems: string[] }> {
  const { data } = await ask({ tool: "health_report", reply: Report, timeoutMs }, context);
  const failed = data.checks.filter(({ status }) => status === "fail");
  return {
    version: data.driver_version,
    problems: failed.map(explain),
  };
}
