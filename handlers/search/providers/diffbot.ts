import * as v from "valibot";
import { DIFFBOT_TOKEN } from "../../shared/vendors/diffbot.ts";
import type { SearchProvider } from "../provider.ts";

const Reply = v.object({
  search_results: v.array(
    v.object({
      pageUrl: v.string(),
      title: v.nullish(v.string()),
      content: v.nullish(v.string()),
      date: v.nullish(v.string()),
    }),
  ),
});

export const diffbot: SearchProvider = {
  name: "diffbot",
  base: "https://llm.diffbot.com",
  key: DIFFBOT_TOKEN,
  checked: "Request compared with diffbot 3.0 (Python)",
  filters: { domains: false, dates: false },

  request: (query, { key }) => ({
    path: "/api/v1/web_search",
    headers: { authorization: `Bearer ${key}` },
    query: { text: query.text, size: query.limit },
  }),

  parse: (reply) =>
    reply.json(Reply).search_results.map(({ pageUrl, title, content, date }) => ({
      url: pageUrl,
      title,
      snippet: content,
      published: date,
    })),
};
