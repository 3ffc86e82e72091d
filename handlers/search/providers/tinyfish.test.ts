import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { tinyfish } from "./tinyfish.ts";

const empty = { body: { results: [] } };

conformance(tinyfish, {
  input: PLAIN_QUERY,
  results: { body: { results: [HIT] }, parsed: [HIT] },
  empty,
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(tinyfish, FILTERED_QUERY, empty)).toMatchObject({
    headers: { "x-api-key": KEY },
    fields: {
      query: "rust async",
      include_domains: "docs.rs,tokio.rs",
      exclude_domains: "old.tokio.rs",
      after_date: "2026-01-02",
      before_date: "2026-03-04",
    },
  });
});

test("asks for the category news", async () => {
  const { fields } = await sentRequest(tinyfish, { ...PLAIN_QUERY, category: "news" }, empty);
  expect(fields).toMatchObject({ domain_type: "news" });
});
