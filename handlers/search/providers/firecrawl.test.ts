import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { firecrawl } from "./firecrawl.ts";

const empty = { body: { success: true, data: {} } };

conformance(firecrawl, {
  input: PLAIN_QUERY,
  results: {
    body: { success: true, data: { web: [{ url: HIT.url, title: HIT.title, description: HIT.snippet }] } },
    parsed: [HIT],
  },
  empty,
  errorInside200: { body: { success: false, error: "Search failed" } },
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(firecrawl, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v2/search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: {
      limit: 5,
      includeDomains: ["docs.rs", "tokio.rs"],
      tbs: "cdr:1,cd_min:01/02/2026,cd_max:03/04/2026",
    },
  });
});

test("with no key, uses the keyless tier", async () => {
  const { headers } = await sentRequest(
    { ...firecrawl, keyOptional: true, key: undefined },
    PLAIN_QUERY,
    empty,
  );
  expect(headers).not.toHaveProperty("authorization");
});

test("asks for the category pdf", async () => {
  const { fields } = await sentRequest(firecrawl, { ...PLAIN_QUERY, category: "pdf" }, empty);
  expect(fields).toMatchObject({ categories: ["pdf"] });
});

test("never sends both domain lists", async () => {
  expect((await sentRequest(firecrawl, FILTERED_QUERY, empty)).fields).not.toHaveProperty("excludeDomains");
  const { fields } = await sentRequest(firecrawl, { ...FILTERED_QUERY, includeDomains: [] }, empty);
  expect(fields.excludeDomains).toEqual(["old.tokio.rs"]);
});
