import * as v from "valibot";
import { apiKey } from "../../../runtime/config/setting.ts";
import { ifAny, type SearchProvider } from "../provider.ts";
import { closedRange } from "./dates.ts";

const Results = v.nullish(
  v.array(
    v.object({
      url: v.string(),
      title: v.nullish(v.string()),
      description: v.nullish(v.string()),
      page_age: v.nullish(v.string()),
      snippets: v.nullish(v.array(v.string())),
    }),
  ),
);

const Reply = v.object({ results: v.object({ web: Results, news: Results }) });

export const youcom: SearchProvider = {
  name: "youcom",
  base: "https://ydc-index.io",
  key: apiKey("YOUCOM_API_KEY", "You.com", "YDC_API_KEY"),
  budget: { mode: "hard", limit: 100, period: "lifetime", unit: "usd" },
  cost: () => 0.005,
  checked: "Request compared with youdotcom 3.6 (Python)",
  filters: { domains: true, dates: "range" },

  request: (query, { key }) => ({
    path: "/v1/search",
    headers: { "x-api-key": key },
    json: {
      query: query.text,
      count: query.limit,
      include_domains: ifAny(query.includeDomains),
      // It refuses both lists at once.
      exclude_domains: query.includeDomains.length > 0 ? undefined : ifAny(query.excludeDomains),
      freshness: closedRange(query, "to"),
    },
  }),

  parse(reply) {
    const { web, news } = reply.json(Reply).results;
    return [...(web ?? []), ...(news ?? [])].map(({ url, title, description, snippets, page_age }) => ({
      url,
      title,
      snippet: snippets?.join(" … ") || description,
      published: page_age,
    }));
  },
};
