import { apiKey } from "../../../runtime/config/setting.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";
import type { SearchProvider, SearchQuery } from "../provider.ts";
import { MODEL_TIMEOUT_MS, parseResponses, searchPrompt } from "./model-search.ts";

const MAX_DOMAINS = 5;

/** It takes one short list. Part of an allow list would hide the other domains, so a long one is not sent. */
function domainFilter({ includeDomains, excludeDomains }: SearchQuery): object | undefined {
  if (includeDomains.length > 0 && includeDomains.length <= MAX_DOMAINS) {
    return { allowed_domains: includeDomains };
  }
  return excludeDomains.length > 0 ? { excluded_domains: excludeDomains.slice(0, MAX_DOMAINS) } : undefined;
}

export const xai: SearchProvider = {
  name: "xai",
  base: "https://api.x.ai",
  key: apiKey("XAI_API_KEY", "xAI"),
  filters: { domains: true, dates: false },
  timeoutMs: MODEL_TIMEOUT_MS,
  checked: "Third-party descriptions of the API only",

  request: (query, { key, options }) => ({
    path: "/v1/responses",
    headers: { authorization: `Bearer ${key}` },
    json: {
      model: options.model ?? "grok-4.7",
      input: searchPrompt(query.text),
      tools: [{ type: "web_search", filters: domainFilter(query) }],
      store: false,
    },
  }),

  diagnose(reply) {
    if (reply.status === 400 && /api key/i.test(reply.text)) {
      return replyFailure(reply, "authentication_required");
    }
    const isOutOfCredit = [403, 429].includes(reply.status) && /credits|spending limit/i.test(reply.text);
    return isOutOfCredit ? replyFailure(reply, "quota_exceeded") : undefined;
  },

  parse: parseResponses,
};
