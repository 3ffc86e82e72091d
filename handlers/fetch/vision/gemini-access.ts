import * as v from "valibot";
import type { Settings } from "../../../runtime/config/settings.ts";
import { Failure } from "../../../runtime/failure.ts";
import type { Account, ProviderReply, Service } from "../../../runtime/providers/provider.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";
import type { Context } from "../../command.ts";
import {
  CLOUDFLARE_API_KEY,
  GEMINI_API_KEY,
  GEMINI_BASE_URL,
  GOOGLE_CREDENTIALS,
  USE_VERTEX,
  VERTEX_LOCATION,
  VERTEX_PROJECT,
} from "./settings.ts";

/** One way to reach Gemini. Spread `service` into a provider, and send `headers` with each request. */
export interface GeminiAccess {
  service: Service;
  headers(account: Account): Record<string, string | undefined>;
  /** The path that a model's name is appended to. */
  models: string;
  /** Vertex has no Files API. */
  hasFiles: boolean;
}

const GoogleError = v.object({
  error: v.object({
    details: v.array(v.object({ reason: v.optional(v.string()), retryDelay: v.optional(v.string()) })),
  }),
});

export const DIRECT: GeminiAccess = {
  service: {
    name: "gemini",
    base: "https://generativelanguage.googleapis.com",
    key: GEMINI_API_KEY,
    diagnose,
  },
  headers: ({ key }) => ({ "x-goog-api-key": key || undefined }),
  models: "/v1beta/models",
  hasFiles: true,
};

/** The way that the settings choose. It checks no opt-in: that is for the caller. */
export async function geminiAccess(context: Context): Promise<GeminiAccess> {
  const { settings } = context;
  return settings.get(USE_VERTEX) ? throughVertex(context) : withKey(settings);
}

/** The service alone, which takes no signing in. */
export function geminiService(settings: Settings): Service {
  return settings.get(USE_VERTEX) ? vertex(settings.get(VERTEX_LOCATION)) : withKey(settings).service;
}

function withKey(settings: Settings): GeminiAccess {
  const base = settings.get(GEMINI_BASE_URL);
  return base ? throughGateway(new URL(base), settings) : DIRECT;
}

/** Cloudflare's key goes only to Cloudflare, whose gateway can hold the Gemini key itself. */
function throughGateway({ hostname }: URL, settings: Settings): GeminiAccess {
  const gatewayKey = hostname === "gateway.ai.cloudflare.com" ? settings.get(CLOUDFLARE_API_KEY) : undefined;
  return {
    ...DIRECT,
    service: { ...DIRECT.service, base: GEMINI_BASE_URL, keyOptional: gatewayKey !== undefined },
    headers: (account) => ({
      ...DIRECT.headers(account),
      "cf-aig-authorization": gatewayKey && `Bearer ${gatewayKey}`,
    }),
  };
}

async function throughVertex(context: Context): Promise<GeminiAccess> {
  const { settings } = context;
  const [project, location] = [settings.get(VERTEX_PROJECT), settings.get(VERTEX_LOCATION)];
  if (!project) {
    throw new Failure("not_configured", "Vertex AI needs a project.", {
      hint: `Set ${VERTEX_PROJECT.name}.`,
    });
  }
  const { googleHeaders } = await import("../../../runtime/google-credentials.ts");
  const headers = await googleHeaders(settings.get(GOOGLE_CREDENTIALS), context);
  return {
    service: vertex(location),
    headers: () => headers,
    models: `/v1/projects/${encodeURIComponent(project)}/locations/${location}/publishers/google/models`,
    hasFiles: false,
  };
}

function vertex(location: string): Service {
  return { name: "vertex", base: `https://${vertexHost(location)}`, diagnose };
}

export function vertexHost(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  return ["us", "eu"].includes(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

/** Google calls a bad key a 400, and puts its wait in the body. */
function diagnose(reply: ProviderReply): Failure | undefined {
  const details = reply.match(GoogleError)?.error.details ?? [];
  if (details.some(({ reason }) => reason === "API_KEY_INVALID"))
    return replyFailure(reply, "authentication_required");
  const seconds = Number.parseFloat(details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? "");
  return seconds >= 0 ? replyFailure(reply).with({ retryAfterMs: Math.ceil(seconds * 1000) }) : undefined;
}
