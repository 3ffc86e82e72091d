import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { websearchapi } from "./websearchapi.ts";

const replyOf = (hits: object[]) => ({ body: { organic: hits } });
const empty = replyOf([]);

conformance(websearchapi, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, description: HIT.snippet }]), parsed: [HIT] },
  empty,
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(websearchapi, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({
    path: "/ai-search",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({
    query: "rust async",
    maxResults: 5,
    includeContent: false,
    timeframe: "year",
    includeDomains: ["docs.rs", "tokio.rs"],
    excludeDomains: ["old.tokio.rs"],
  });
});
