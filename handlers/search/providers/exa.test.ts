import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { exa } from "./exa.ts";

const empty = { body: { requestId: "1", results: [] } };

conformance(exa, {
  input: PLAIN_QUERY,
  results: {
    body: { results: [{ url: HIT.url, title: HIT.title, highlights: [HIT.snippet] }] },
    parsed: [HIT],
  },
  empty,
  outOfCredit: {
    status: 402,
    body: { error: "You have exceeded your credits limit", tag: "NO_MORE_CREDITS" },
  },
});

test("sends its filters upstream and asks for text", async () => {
  expect(await sentRequest(exa, FILTERED_QUERY, empty)).toMatchObject({
    path: "/search",
    headers: { "x-api-key": KEY },
    fields: {
      numResults: 5,
      includeDomains: ["docs.rs", "tokio.rs"],
      startPublishedDate: "2026-01-02T00:00:00.000Z",
      endPublishedDate: "2026-03-04T23:59:59.999Z",
      contents: { highlights: { maxCharacters: 500 } },
    },
  });
});
