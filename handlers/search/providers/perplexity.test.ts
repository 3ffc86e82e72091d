import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { perplexity } from "./perplexity.ts";

const replyOf = (hits: object[]) => ({ body: { results: hits } });
const empty = replyOf([]);

conformance(perplexity, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, snippet: HIT.snippet }]), parsed: [HIT] },
  empty,
  outOfCredit: { status: 401, body: { error: { message: "You exceeded your current quota" } } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(perplexity, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({
    path: "/search",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({
    query: "rust async",
    max_results: 5,
    search_domain_filter: ["docs.rs", "tokio.rs"],
    search_after_date_filter: "01/02/2026",
    search_before_date_filter: "03/04/2026",
  });
});

test("denies domains when it allows none", async () => {
  const { fields } = await sentRequest(perplexity, { ...FILTERED_QUERY, includeDomains: [] }, empty);
  expect(fields.search_domain_filter).toEqual(["-old.tokio.rs"]);
});
