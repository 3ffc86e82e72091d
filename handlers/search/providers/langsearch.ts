import { apiKey } from "../../../runtime/config/setting.ts";
import type { SearchProvider } from "../provider.ts";
import { diagnoseWebPages, FRESHNESS, parseWebPages } from "./web-pages.ts";

const MAX_COUNT = 10;

export const langsearch: SearchProvider = {
  name: "langsearch",
  base: "https://api.langsearch.com",
  key: apiKey("LANGSEARCH_API_KEY", "LangSearch"),
  budget: { mode: "hard", limit: 1000, period: "day", unit: "request" },
  checked: "Notes on the vendor's README and third-party clients",
  filters: { domains: false, dates: "recency" },

  request: ({ text, limit, recency }, { key }) => ({
    path: "/v1/web-search",
    headers: { authorization: `Bearer ${key}` },
    json: {
      query: text,
      count: Math.min(limit, MAX_COUNT),
      summary: true,
      freshness: recency ? FRESHNESS[recency] : "noLimit",
    },
  }),

  diagnose: diagnoseWebPages,
  parse: parseWebPages,
};
