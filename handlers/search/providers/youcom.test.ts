import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { youcom } from "./youcom.ts";

const empty = { body: { results: {} } };

conformance(youcom, {
  input: PLAIN_QUERY,
  results: {
    body: { results: { web: [{ url: HIT.url, title: HIT.title, snippets: [HIT.snippet] }] } },
    parsed: [HIT],
  },
  empty,
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(youcom, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/search",
    headers: { "x-api-key": KEY },
    fields: { count: 5, include_domains: ["docs.rs", "tokio.rs"], freshness: "2026-01-02to2026-03-04" },
  });
});
