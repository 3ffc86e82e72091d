import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { serpapi } from "./serpapi.ts";

const replyOf = (hits: object[]) => ({ body: { organic_results: hits } });
const empty = replyOf([]);

conformance(serpapi, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ link: HIT.url, title: HIT.title, snippet: HIT.snippet }]), parsed: [HIT] },
  empty,
  outOfCredit: { status: 429, body: { error: "Your account has run out of searches." } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(serpapi, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({ path: "/search", method: "GET" });
  expect(sent.fields).toEqual({
    engine: "google",
    output: "json",
    q: "rust async (site:docs.rs OR site:tokio.rs) -site:old.tokio.rs",
    tbs: "cdr:1,cd_min:01/02/2026,cd_max:03/04/2026",
    api_key: KEY,
  });
});

test("reads the error that means no results as an empty answer", async () => {
  const { call } = await against(serpapi, [
    { body: { error: "Google hasn't returned any results for this query." } },
  ]);
  expect(await call(PLAIN_QUERY)).toEqual([]);
});
