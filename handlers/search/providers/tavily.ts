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

export const tavily: SearchProvider = {
  name: "tavily",
  base: "https://api.tavily.com",
  key: apiKey("TAVILY_API_KEY", "Tavily"),
  filters: { domains: true, dates: "range" },

  request: (query, { key }) => ({
    path: "/search",
    headers: { authorization: `Bearer ${key}` },
    json: {
      query: query.text,
      max_results: query.limit,
      include_domains: ifAny(query.includeDomains),
      exclude_domains: ifAny(query.excludeDomains),
      start_date: query.from,
      end_date: query.to,
    },
  }),

  diagnose: (reply) =>
    [432, 433].includes(reply.status) ? replyFailure(reply, "quota_exceeded") : undefined,

  parse: (reply) =>
    reply.json(Reply).results.map(({ url, title, content, published_date }) => ({
      url,
      title,
      snippet: content,
      published: published_date,
    })),
};
