import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { diffbot } from "./diffbot.ts";

const empty = { body: { search_results: [] } };

conformance(diffbot, {
  input: PLAIN_QUERY,
  results: {
    body: { search_results: [{ pageUrl: HIT.url, title: HIT.title, content: HIT.snippet }] },
    parsed: [HIT],
  },
  empty,
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(diffbot, FILTERED_QUERY, empty)).toMatchObject({
    path: "/api/v1/web_search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: { text: "rust async", size: "5" },
  });
});
