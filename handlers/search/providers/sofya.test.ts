import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { sofya } from "./sofya.ts";

const replyOf = (hits: object[]) => ({ body: { results: hits } });
const empty = replyOf([]);

conformance(sofya, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, content: HIT.snippet }]), parsed: [HIT] },
  empty,
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(sofya, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({
    path: "/v1/search",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({
    query: "rust async",
    max_results: 5,
    search_depth: "basic",
    topic: "general",
    include_domains: ["docs.rs", "tokio.rs"],
    exclude_domains: ["old.tokio.rs"],
    freshness: "2026-01-02:2026-03-04",
  });
});

test("follows its options in tools.json", () => {
  const { json } = sofya.request(PLAIN_QUERY, {
    key: KEY,
    options: { searchDepth: "snippets", topic: "news" },
  });
  expect(json).toMatchObject({ search_depth: "snippets", topic: "news" });
});
