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

test("names categories as Exa does", async () => {
  const { fields } = await sentRequest(exa, { ...PLAIN_QUERY, category: "research paper" }, empty);
  expect(fields).toMatchObject({ query: "rust async", category: "publication" });
});

test("steers to code by words, since Exa has no such category", async () => {
  const { fields } = await sentRequest(exa, { ...PLAIN_QUERY, category: "code" }, empty);
  expect(fields.query).toMatch(/^Code .*rust async$/);
  expect(fields).not.toHaveProperty("category");
});

test("charges for each result above ten", () => {
  expect(exa.cost?.(PLAIN_QUERY, {})).toBeCloseTo(0.007, 6);
  expect(exa.cost?.({ ...PLAIN_QUERY, limit: 20 }, {})).toBeCloseTo(0.017, 6);
});
