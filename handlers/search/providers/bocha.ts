import { apiKey } from "../../../runtime/config/setting.ts";
import { ifAny, type SearchProvider } from "../provider.ts";
import { closedRange } from "./dates.ts";
import { diagnoseWebPages, parseWebPages } from "./web-pages.ts";

export const bocha: SearchProvider = {
  name: "bocha",
  base: "https://api.bochaai.com",
  key: apiKey("BOCHA_API_KEY", "Bocha"),
  checked: "Notes on the vendor's MCP server; one recorded error",
  filters: { domains: true, dates: "range" },

  request: ({ text, limit, includeDomains, excludeDomains, from, to }, { key }) => ({
    path: "/v1/web-search",
    headers: { authorization: `Bearer ${key}` },
    json: {
      query: text,
      count: limit,
      summary: true,
      freshness: closedRange({ from, to }, "..") ?? "noLimit",
      include: ifAny(includeDomains)?.join("|"),
      exclude: ifAny(excludeDomains)?.join("|"),
    },
  }),

  diagnose: diagnoseWebPages,
  parse: parseWebPages,
};
