import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { linkup } from "./linkup.ts";

const empty = { status: 400, body: { error: { code: "SEARCH_QUERY_NO_RESULT" } } };

conformance(linkup, {
  input: PLAIN_QUERY,
  results: {
    body: {
      results: [
        { type: "image", url: "https://tokio.rs/logo.png" },
        { url: HIT.url, name: HIT.title, content: HIT.snippet, type: "text" },
      ],
    },
    parsed: [HIT],
  },
  empty,
  outOfCredit: { status: 429, body: { error: { code: "INSUFFICIENT_FUNDS_CREDITS" } } },
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(linkup, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: {
      q: "rust async",
      depth: "standard",
      maxResults: 5,
      includeDomains: ["docs.rs", "tokio.rs"],
      excludeDomains: ["old.tokio.rs"],
      fromDate: "2026-01-02",
      toDate: "2026-03-04",
    },
  });
});

test("a deep search costs ten times as much", () => {
  expect([linkup.cost?.(PLAIN_QUERY, {}), linkup.cost?.(PLAIN_QUERY, { depth: "deep" })]).toEqual([
    0.005, 0.05,
  ]);
});
