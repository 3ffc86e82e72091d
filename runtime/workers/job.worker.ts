import module from "node:module";
import { createInterface } from "node:readline";
import type { ModelRuntime } from "@earendil-works/pi-coding-agent";
import type { Order } from "../broker/job.ts";
import { ENDING_MARK, type Ending } from "../broker/protocol.ts";
import { messageOf } from "../failure.ts";

/* One model call, in a process group of its own. The order comes on stdin, which the host then holds open. */

const MAX_ERROR_CHARS = 2000;

module.enableCompileCache?.();

createInterface({ input: process.stdin })
  .once("line", async (line) => {
    const order: Order = JSON.parse(line);
    const ending = await call(order).catch((error: unknown) => failed(messageOf(error), order));
    process.stdout.write(`\n${ENDING_MARK}${JSON.stringify(ending)}\n`);
  })
  .on("close", endGroup);
process.stdout.on("error", endGroup);

/** The host is dead. */
function endGroup(): void {
  process.kill(-process.pid, "SIGKILL");
}

async function call(order: Order): Promise<Ending> {
  const { adapters, model, credentials, prompt, maxOutputTokens } = order;
  const pi: Pick<ModelRuntime, "completeSimple"> = await import(adapters);
  const { stopReason, content, usage, errorMessage } = await pi.completeSimple(
    model,
    { messages: [{ role: "user", content: prompt, timestamp: Date.now() }] },
    // Pi resends over SSE when a WebSocket fails, which would be a second call.
    { ...credentials, maxTokens: maxOutputTokens, maxRetries: 0, transport: "sse" },
  );
  if (stopReason !== "stop" && stopReason !== "length") {
    return failed(errorMessage ?? `It stopped early (${stopReason}).`, order);
  }
  const output = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  // Pi gives 0 when the provider reported no usage.
  const outputTokens = usage.output || undefined;
  return {
    state: "completed",
    result: { output: output.toWellFormed(), outputTokens, truncated: stopReason === "length" },
  };
}

/** Providers echo keys in their errors, and this goes into the journal. */
function failed(reason: string, { model, credentials: { apiKey, headers, env } }: Order): Ending {
  const secrets = [apiKey, ...Object.values({ ...headers, ...env })].flatMap((value) =>
    value && value.length >= 8 ? value : [],
  );
  const clean = secrets.reduce((text, secret) => text.replaceAll(secret, "[redacted]"), reason);
  const message = `${model.provider}/${model.id} failed: ${clean}`.slice(0, MAX_ERROR_CHARS).toWellFormed();
  const hint = "A job is never retried. To try again, start one with a new request id.";
  return { state: "failed", error: { code: "model_failed", message, hint } };
}
