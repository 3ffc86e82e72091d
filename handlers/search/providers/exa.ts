import * as v from "valibot";
import { apiKey } from "../../../runtime/config/setting.ts";
import { ifAny, type SearchProvider } from "../provider.ts";

const Reply = v.object({
  results: v.array(
    v.object({
      url: v.string(),
      title: v.nullish(v.string()),
      publishedDate: v.nullish(v.string()),
      highlights: v.nullish(v.array(v.string())),
      text: v.nullish(v.string()),
    }),
  ),
});

export const exa: SearchProvider = {
  name: "exa",
  base: "https://api.exa.ai",
  key: apiKey("EXA_API_KEY", "Exa"),
  filters: { domains: true, dates: "range" },

  request: (query, { key }) => ({
    path: "/search",
    headers: { "x-api-key": key },
    json: {
      query: query.text,
      numResults: query.limit,
      includeDomains: ifAny(query.includeDomains),
      excludeDomains: ifAny(query.excludeDomains),
      startPublishedDate: query.from && `${query.from}T00:00:00.000Z`,
      endPublishedDate: query.to && `${query.to}T23:59:59.999Z`,
      contents: { highlights: { maxCharacters: 500 } },
    },
  }),

  parse: (reply) =>
    reply.json(Reply).results.map(({ url, title, highlights, text, publishedDate }) => ({
      url,
      title,
      snippet: highlights?.join(" … ") || text,
      published: publishedDate,
    })),
};
