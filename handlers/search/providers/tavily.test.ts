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

test("with no key, uses the keyless tier", async () => {
  const { headers } = await sentRequest({ ...tavily, keyOptional: true, key: undefined }, PLAIN_QUERY, empty);
  expect(headers).not.toHaveProperty("authorization");
  expect(headers).toMatchObject({ "x-tavily-access-mode": "keyless" });
});

test("reads the keyless limit and the wait that it names", async () => {
  const error = { code: "daily_cap_reached", message: "Daily cap reached", retry_after_seconds: 3600 };
  const { call } = await against(tavily, [{ status: 429, body: { error } }]);
  await expect(call(PLAIN_QUERY)).rejects.toMatchObject({
    code: "rate_limited",
    retryAfterMs: 3_600_000,
    hint: expect.stringContaining("TAVILY_API_KEY"),
  });
});

test("asks for news", async () => {
  const { fields } = await sentRequest(tavily, { ...PLAIN_QUERY, category: "news" }, empty);
  expect(fields.topic).toBe("news");
});
