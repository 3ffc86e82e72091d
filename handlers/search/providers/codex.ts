import * as v from "valibot";
import {
  CODEX_ACCESS_TOKEN,
  CODEX_ACCOUNT_ID,
  CODEX_HOME,
  hasExpired,
} from "../../../runtime/codex-login.ts";
import { Failure } from "../../../runtime/failure.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";
import { ifAny, type Recency, type SearchProvider } from "../provider.ts";
import { MODEL_TIMEOUT_MS } from "./model-search.ts";

const DAYS: Record<Recency, number> = { day: 1, week: 7, month: 31, year: 366 };
const RENEW = "Run `codex login`, or /login in Pi. If CODEX_ACCESS_TOKEN is set, replace or remove it.";

const Reply = v.object({
  results: v.array(
    v.object({ url: v.nullish(v.string()), title: v.nullish(v.string()), snippet: v.nullish(v.string()) }),
  ),
});

const PlanLimit = v.object({
  error: v.object({
    type: v.picklist(["usage_limit_reached", "usage_not_included"]),
    resets_at: v.nullish(v.number()),
  }),
});

export const codex: SearchProvider = {
  name: "codex",
  aliases: ["openai-codex"],
  base: "https://chatgpt.com",
  key: CODEX_ACCESS_TOKEN,
  settings: [CODEX_ACCOUNT_ID, CODEX_HOME],
  filters: { domains: true, dates: "recency" },
  timeoutMs: MODEL_TIMEOUT_MS,
  checked: "Notes on the Codex CLI's source only; the endpoint is unofficial",

  request({ text, recency, includeDomains, excludeDomains }, { key, options, settings }) {
    if (hasExpired(key)) {
      throw new Failure("authentication_required", "The ChatGPT login has expired.", { hint: RENEW });
    }
    const filters = { allowed_domains: ifAny(includeDomains), blocked_domains: ifAny(excludeDomains) };
    return {
      path: "/backend-api/codex/alpha/search",
      headers: { authorization: `Bearer ${key}`, "chatgpt-account-id": settings.get(CODEX_ACCOUNT_ID) },
      json: {
        id: crypto.randomUUID(),
        model: options.model ?? "gpt-6-luna",
        commands: { search_query: [{ q: text, recency: recency && DAYS[recency] }] },
        settings: Object.values(filters).some(Boolean) ? { filters } : undefined,
      },
    };
  },

  diagnose(reply) {
    if (reply.status === 401) return replyFailure(reply).with({ hint: RENEW });
    const limit = reply.match(PlanLimit)?.error;
    if (!limit) return undefined;
    return replyFailure(reply, "quota_exceeded").with({
      hint:
        limit.type === "usage_not_included"
          ? "Sign in with a ChatGPT plan that includes Codex."
          : "Wait for your ChatGPT plan's allowance to renew.",
      retryAfterMs: limit.resets_at ? Math.max(0, limit.resets_at * 1000 - Date.now()) : undefined,
    });
  },

  parse: (reply) =>
    reply.json(Reply).results.flatMap(({ url, title, snippet }) => (url ? [{ url, title, snippet }] : [])),
};
