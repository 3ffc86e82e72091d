import type { SearchProvider, SearchQuery } from "../../handlers/search/provider.ts";
import { against, type Canned } from "./conformance.ts";

export const PLAIN_QUERY: SearchQuery = {
  text: "rust async",
  limit: 5,
  includeDomains: [],
  excludeDomains: [],
};

export const FILTERED_QUERY: SearchQuery = {
  ...PLAIN_QUERY,
  includeDomains: ["docs.rs", "tokio.rs"],
  excludeDomains: ["old.tokio.rs"],
  from: "2026-01-02",
  to: "2026-03-04",
  recency: "year",
};

export const HIT = { url: "https://tokio.rs/", title: "Tokio", snippet: "An async runtime" };

/** The request that reaches the vendor, with its query string and body decoded. */
export async function sentRequest(provider: SearchProvider, query: SearchQuery, reply: Canned, env = {}) {
  const { call, requests } = await against(provider, [reply], { env });
  await call(query);
  const [{ method, url, headers, body }] = requests;
  const fields = body.startsWith("{")
    ? JSON.parse(body)
    : Object.fromEntries(new URLSearchParams(body || url.search));
  return { method, path: url.pathname, headers, fields };
}
