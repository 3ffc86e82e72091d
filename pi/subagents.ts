import { setTimeout as sleep } from "node:timers/promises";
import type { EventBus } from "@earendil-works/pi-coding-agent";
import * as v from "valibot";
import { untilAborted } from "../runtime/abort.ts";
import { Failure } from "../runtime/failure.ts";
import type { Model, ModelRequest } from "../runtime/model.ts";

const PROTOCOL = "subagents:runtime:v1";
/** Every run without a peer waits this long, once. */
const NEGOTIATION_MS = 500;
const REPLY_MS = 15_000;
const RUN_MS = 300_000;
const SETTLEMENT_MS = 2000;
const POLL_MS = 100;
const MAX_PARALLEL_RUNS = 4;
const MAX_BYTES = 262_144;
/** What `MAX_BYTES` holds, at four bytes a token. */
const MAX_CONTEXT_TOKENS = MAX_BYTES / 4;

const Envelope = v.variant("success", [
  v.object({ version: v.literal(1), success: v.literal(true), data: v.unknown() }),
  v.object({ version: v.literal(1), success: v.literal(false), error: v.object({ message: v.string() }) }),
]);

const REPLIES = {
  negotiate: v.object({
    compatible: v.boolean(),
    modelId: v.string(),
    capabilities: v.object({
      outputModes: v.array(v.string()),
      maxParallelRuns: v.optional(v.pipe(v.number(), v.minValue(1)), MAX_PARALLEL_RUNS),
    }),
  }),
  start: v.object({ runId: v.pipe(v.string(), v.nonEmpty()) }),
  status: v.object({ state: v.picklist(["running", "completed", "failed", "cancelled"]) }),
  result: v.object({ output: v.union([v.string(), v.looseObject({})]), truncated: v.optional(v.boolean()) }),
  cancelAndSettle: v.unknown(),
};
type Method = keyof typeof REPLIES;

const failed = (what: string): Failure => new Failure("model_failed", `The subagents runtime ${what}`);

/** Another extension that runs models for us, over Pi's event bus. */
export class SubagentsPeer {
  readonly #events: EventBus;
  #running = 0;

  constructor(events: EventBus) {
    this.#events = events;
  }

  /** The model as the peer runs it, if there is a peer and it agrees to exactly that model. */
  async negotiate(modelId: string, contextTokens = MAX_CONTEXT_TOKENS): Promise<Model | undefined> {
    const offer = await this.#ask("negotiate", { modelId }, NEGOTIATION_MS).catch(() => undefined);
    if (!offer?.compatible || offer.modelId !== modelId) return undefined;
    const { outputModes, maxParallelRuns } = offer.capabilities;
    const takesSchema = outputModes.includes("structured-v1");
    const correlationId = crypto.randomUUID();
    let calls = 0;

    const complete = async (request: ModelRequest): Promise<string> => {
      const { role = "researcher", stage = role, signal } = request;
      const prompt = `${request.system}\n\n${request.prompt}`;
      if (Buffer.byteLength(prompt) > MAX_BYTES) throw failed(`takes prompts of at most ${MAX_BYTES} bytes.`);
      const params = {
        modelId,
        prompt,
        maxOutputTokens: request.maxTokens,
        timeoutMs: RUN_MS,
        ...(takesSchema && request.schema && { outputSchema: request.schema }),
        correlation: { owner: "northstar", correlationId, queryIndex: calls++, role, stage, attempt: 0 },
      };
      while (this.#running >= Math.min(maxParallelRuns, MAX_PARALLEL_RUNS))
        await sleep(POLL_MS, undefined, { signal });
      signal.throwIfAborted();
      this.#running++;
      return this.#run(params, signal).finally(() => this.#running--);
    };
    return { name: modelId, contextTokens: Math.min(contextTokens, MAX_CONTEXT_TOKENS), complete };
  }

  async #run(params: object, signal: AbortSignal): Promise<string> {
    const starting = this.#ask("start", params);
    try {
      const { runId } = await untilAborted(starting, signal);
      return await untilAborted(this.#outputOf(runId, signal), signal);
    } catch (error) {
      // A run whose id arrives after we stopped waiting is still cancelled.
      const settling = starting.then(({ runId }) =>
        this.#ask("cancelAndSettle", { runIds: [runId], settlementWindowMs: SETTLEMENT_MS }, SETTLEMENT_MS),
      );
      await untilAborted(settling, AbortSignal.timeout(SETTLEMENT_MS)).catch(() => undefined);
      throw error;
    }
  }

  async #outputOf(runId: string, signal: AbortSignal): Promise<string> {
    const deadline = Date.now() + RUN_MS;
    for (;;) {
      const { state } = await this.#ask("status", { runId });
      if (state === "completed") break;
      if (state !== "running") throw failed(`ended the run as ${state}.`);
      if (Date.now() > deadline) throw failed(`did not finish in ${RUN_MS / 1000} s.`);
      await sleep(POLL_MS, undefined, { signal });
    }
    const { output, truncated } = await this.#ask("result", { runId });
    const text = typeof output === "string" ? output : JSON.stringify(output);
    if (truncated) throw failed("cut the reply short.");
    if (Buffer.byteLength(text) > MAX_BYTES) throw failed(`returned more than ${MAX_BYTES} bytes.`);
    return text;
  }

  async #ask<Name extends Method>(
    method: Name,
    params: object,
    timeoutMs = REPLY_MS,
  ): Promise<v.InferOutput<(typeof REPLIES)[Name]>> {
    const requestId = crypto.randomUUID();
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const stopListening = this.#events.on(`${PROTOCOL}:reply:${requestId}`, resolve);
    const timer = setTimeout(() => reject(failed(`did not answer ${method}.`)), timeoutMs);
    try {
      this.#events.emit(`${PROTOCOL}:request`, { version: 1, requestId, method, params });
      const reply = await promise;
      if (v.is(Envelope, reply)) {
        if (!reply.success) throw failed(`refused ${method}: ${reply.error.message}`);
        const data = v.safeParse(REPLIES[method], reply.data);
        if (data.success) return data.output;
      }
      throw failed(`sent a malformed reply to ${method}.`);
    } finally {
      clearTimeout(timer);
      stopListening();
    }
  }
}
