import * as v from "valibot";
import type { DriverReply, DriverTool } from "../../runtime/desktop/connection.ts";
import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { brief } from "./ask.ts";

/** The ways in which the driver says that it sent no input. */
const NeedsFocus = v.object({ code: v.literal("background_unavailable") });
const NothingSent = v.union([
  NeedsFocus,
  v.object({ effect: v.literal("none") }),
  v.object({ status: v.literal("refused") }),
  v.object({ code: v.picklist(["point_outside_window", "screenshot_context_missing"]) }),
]);

/** Sends input to a window at most once, and returns the driver's account of it. */
export async function deliver(
  tool: DriverTool,
  args: Record<string, unknown>,
  timeoutMs: number,
  context: Context,
): Promise<string> {
  const driver = await context.desktop();
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(timeoutMs)]);
  const send = async (mode: "background" | "foreground"): Promise<DriverReply> => {
    signal.throwIfAborted();
    try {
      return await driver.call(tool, { ...args, delivery_mode: mode }, signal);
    } catch {
      // A driver that is still at work must not go on typing.
      await driver.close();
      throw outcomeUnknown("The action was interrupted.");
    }
  };
  let reply = await send("background");
  if (reply.isError && v.is(NeedsFocus, reply.data)) {
    reply = await send("foreground");
    if (!reply.isError) context.warn("window_focused", "The window was given the focus to take this input.");
  }
  if (!reply.isError) return brief(reply.text);
  if (!v.is(NothingSent, reply.data)) throw outcomeUnknown(`Cua Driver failed: ${brief(reply.text)}`);
  throw new Failure("action_refused", `Cua Driver sent nothing: ${brief(reply.text)}`, {
    hint: "Observe the window again for a new `stateId`.",
  });
}

function outcomeUnknown(cause: string): Failure {
  return new Failure("outcome_unknown", `${cause} It may or may not have taken effect.`, {
    hint: "Do not repeat it. Observe the window to see what happened.",
  });
}
