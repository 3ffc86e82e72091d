import { join } from "node:path";
import type { ModelRegistry } from "@earendil-works/pi-coding-agent";
import * as v from "valibot";
import { defineSetting, integer, type Setting } from "./config/setting.ts";
import { Failure } from "./failure.ts";

export interface ModelRequest {
  system: string;
  prompt: string;
  maxTokens: number;
  signal: AbortSignal;
}

/** A language model: text in, text out, with no tools. */
export interface Model {
  name: string;
  contextTokens?: number | undefined;
  complete(request: ModelRequest): Promise<string>;
}

export const MODEL = defineSetting({
  name: "PI_NORTHSTAR_MODEL",
  description:
    "Outside Pi, the model that judges claims and writes answers, as provider/id in Pi's registry.",
  schema: v.optional(
    v.pipe(v.string(), v.regex(/^[^/\s]+\/\S+$/, "must be provider/id, such as openai/gpt-5")),
  ),
  sends: "questions, claims and passages of pages to that model's provider",
});

export const MODEL_CONTEXT_TOKENS = defineSetting({
  name: "PI_NORTHSTAR_MODEL_CONTEXT_TOKENS",
  description: "The size of the model's context, where the model doesn't state it.",
  schema: integer(2000, 10_000_000, 128_000),
});

export const modelSettings: readonly Setting[] = [MODEL, MODEL_CONTEXT_TOKENS];

type PiModel = NonNullable<ReturnType<ModelRegistry["find"]>>;

/** One of Pi's models, called with the credentials that Pi has for it. */
export function fromRegistry(registry: Pick<ModelRegistry, "complete">, model: PiModel): Model {
  return {
    name: `${model.provider}/${model.id}`,
    contextTokens: model.contextWindow,
    async complete({ system, prompt, maxTokens, signal }) {
      const messages = [{ role: "user" as const, content: prompt, timestamp: Date.now() }];
      const reply = await registry.complete(model, { systemPrompt: system, messages }, { maxTokens, signal });
      if (reply.stopReason !== "stop") {
        throw new Failure("model_failed", reply.errorMessage ?? `It stopped early (${reply.stopReason}).`);
      }
      return reply.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    },
  };
}

/** Outside Pi, loads its registry from `agentDir`. The package is an optional peer. */
export async function loadModel(name: string, agentDir: string): Promise<Model> {
  const pi = await import("@earendil-works/pi-coding-agent").catch((cause: unknown) => {
    throw new Failure("not_configured", `${MODEL.name} needs Pi's model registry, which is not installed.`, {
      hint: "Install it beside Northstar: npm install -g @earendil-works/pi-coding-agent",
      cause,
    });
  });
  const runtime = await pi.ModelRuntime.create({
    authPath: join(agentDir, "auth.json"),
    modelsPath: join(agentDir, "models.json"),
    allowModelNetwork: false,
  });
  const [provider = "", ...id] = name.split("/");
  const model = runtime.getModel(provider, id.join("/"));
  if (model) return fromRegistry(new pi.ModelRegistry(runtime), model);
  throw new Failure("invalid_setting", `Pi's registry has no model ${name}.`, {
    hint: `Set ${MODEL.name} to one from "pi --list-models", with no thinking suffix.`,
  });
}
