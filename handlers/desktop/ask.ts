import * as v from "valibot";
import type { DriverReply, DriverTool } from "../../runtime/desktop/connection.ts";
import { Failure, messageOf } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { oneLine, shorten } from "../shared/text.ts";

interface Question<Data> {
  tool: DriverTool;
  args?: Record<string, unknown>;
  reply: v.GenericSchema<unknown, Data>;
  timeoutMs: number;
}

const CHECK_STATUS = "The desktop's status action shows what the driver can reach.";

export const brief = (text: string): string => shorten(oneLine(text), 300);

/** A call of the driver that changes nothing. */
export async function ask<Data>(
  { tool, args = {}, reply, timeoutMs }: Question<Data>,
  context: Context,
): Promise<{ data: Data; image: DriverReply["image"] }> {
  const driver = await context.desktop();
  const timeout = AbortSignal.timeout(timeoutMs);
  const { isError, text, data, image } = await driver
    .call(tool, args, AbortSignal.any([context.signal, timeout]))
    .catch((error: unknown) => {
      throw timeout.aborted
        ? new Failure("timeout", `Cua Driver did not answer in ${timeoutMs} ms.`, {
            hint: "Raise `timeoutMs`.",
          })
        : new Failure("upstream_error", `Cua Driver failed: ${brief(messageOf(error))}`, {
            hint: CHECK_STATUS,
          });
    });
  if (isError && /stale or no longer running/.test(text))
    throw new Failure("not_found", "No open window has that `pid` and `windowId`.", {
      hint: "List the windows again.",
    });
  if (isError)
    throw new Failure("upstream_error", `Cua Driver failed: ${brief(text)}`, { hint: CHECK_STATUS });
  const parsed = v.safeParse(reply, data);
  if (parsed.success) return { data: parsed.output, image };
  const field = v.getDotPath(parsed.issues[0]) ?? "body";
  throw new Failure("malformed_reply", `Cua Driver's reply to ${tool} has an unexpected ${field}.`);
}
