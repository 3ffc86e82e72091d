import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { cassette, sharedTest } from "../../../tests/support/shared.ts";
import { tavily } from "./tavily.ts";

const empty = { body: { results: [] } };

conformance(tavily, {
  input: PLAIN_QUERY,
  results: { body: { results: [{ url: HIT.url, title: HIT.title, content: HIT.snippet }] }, parsed: [HIT] },
  empty,
  outOfCredit: { status: 432, body: { detail: { error: "This request exceeds your plan's usage limit." } } },
});

test("sends its filters upstream", async () => {
  expect(await sentRequest(tavily, FILTERED_QUERY, empty)).toMatchObject({
    path: "/search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: {
      query: "rust async",
      max_results: 5,
      include_domains: ["docs.rs", "tokio.rs"],
      exclude_domains: ["old.tokio.rs"],
      start_date: "2026-01-02",
      end_date: "2026-03-04",
    },
  });
});

sharedTest("parses the recorded replies", async () => {
  const replies = ["tavily-search.yaml", "tavily-search-include-domains.yaml"].map((name) =>
    cassette(`web/${name}`),
  );
  const { call } = await against(
    tavily,
    replies.map((body) => ({ body })),
  );
  const hits = await call(PLAIN_QUERY);
  expect(hits).toHaveLength(5);
  expect(hits[1]).toMatchObject({ url: "https://ai.pydantic.dev/", title: "Pydantic AI - Pydantic AI" });
  expect((await call(PLAIN_QUERY)).map(({ url }) => url)).toEqual(replies[1].results.map(({ url }) => url));
});
