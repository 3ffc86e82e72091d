import * as v from "valibot";
import { apiKey } from "../../../runtime/config/setting.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";
import { ifAny, type SearchProvider } from "../provider.ts";

const Reply = v.object({
  results: v.array(
    v.object({
      url: v.string(),
      title: v.nullish(v.string()),
      content: v.nullish(v.string()),
      published_date: v.nullish(v.string()),
    }),
  ),
});

const KeylessLimit = v.object({
  error: v.object({ code: v.string(), retry_after_seconds: v.nullish(v.number()) }),
});

export const tavily: SearchProvider = {
  name: "tavily",
  base: "https://api.tavily.com",
  key: apiKey("TAVILY_API_KEY", "Tavily"),
  keylessTier: true,
  budget: { mode: "hard", limit: 1000, period: "month", unit: "credit" },
  checked: "Request compared with @tavily/core 0.7; recorded replies",
  filters: { domains: true, dates: "range", categories: ["news"] },

  request: (query, { key }) => ({
    path: "/search",
    headers: key ? { authorization: `Bearer ${key}` } : { "x-tavily-access-mode": "keyless" },
    json: {
      query: query.text,
      max_results: query.limit,
      topic: query.category === "news" ? "news" : undefined,
      include_domains: ifAny(query.includeDomains),
      exclude_domains: ifAny(query.excludeDomains),
      start_date: query.from,
      end_date: query.to,
    },
  }),

  diagnose(reply) {
    const limit = reply.match(KeylessLimit)?.error;
    if (limit) {
      return replyFailure(reply, "rate_limited").with({
        hint: "Set TAVILY_API_KEY for a higher limit.",
        retryAfterMs: limit.retry_after_seconds ? limit.retry_after_seconds * 1000 : undefined,
      });
    }
    return [432, 433].includes(reply.status) ? replyFailure(reply, "quota_exceeded") : undefined;
  },

  parse: (reply) =>
    reply.json(Reply).results.map(({ url, title, content, published_date }) => ({
      url,
      title,
      snippet: content,
      published: published_date,
    })),
};
