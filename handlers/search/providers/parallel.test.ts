import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { parallel } from "./parallel.ts";

const empty = { body: { results: [] } };

conformance(parallel, {
  input: PLAIN_QUERY,
  results: {
    body: {
      results: [{ url: HIT.url, title: HIT.title, excerpts: [HIT.snippet], publish_date: "2026-02-01" }],
    },
    parsed: [{ ...HIT, published: "2026-02-01" }],
  },
  empty,
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(parallel, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/search",
    headers: { "x-api-key": KEY },
    fields: {
      search_queries: ["rust async"],
      advanced_settings: {
        max_results: 5,
        source_policy: {
          include_domains: ["docs.rs", "tokio.rs"],
          exclude_domains: ["old.tokio.rs"],
          after_date: "2026-01-02",
        },
      },
    },
  });
});
