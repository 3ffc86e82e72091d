import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { valyu } from "./valyu.ts";

const empty = { body: { success: true, results: [] } };

conformance(valyu, {
  input: PLAIN_QUERY,
  results: {
    body: {
      success: true,
      results: [
        { url: HIT.url, title: HIT.title, content: HIT.snippet },
        { url: "https://docs.rs/", content: [{ rows: 1 }] },
      ],
    },
    parsed: [HIT, { snippet: undefined }],
  },
  empty,
  errorInside200: { body: { success: false, error: "Search failed", results: [] } },
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(valyu, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/search",
    headers: { "x-api-key": KEY },
    fields: {
      max_num_results: 5,
      search_type: "web",
      included_sources: ["docs.rs", "tokio.rs"],
      excluded_sources: ["old.tokio.rs"],
      start_date: "2026-01-02",
      end_date: "2026-03-04",
    },
  });
});

test("asks for the category news", async () => {
  const { fields } = await sentRequest(valyu, { ...PLAIN_QUERY, category: "news" }, empty);
  expect(fields).toMatchObject({ search_type: "news" });
});
