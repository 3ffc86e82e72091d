import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { xai } from "./xai.ts";

const search = { type: "web_search_call", status: "completed", action: { sources: [] } };
const cited = {
  type: "message",
  content: [{ annotations: [{ type: "url_citation", url: HIT.url, title: "1" }] }],
};
const empty = { body: { status: "completed", output: [search] } };

conformance(xai, {
  input: PLAIN_QUERY,
  results: {
    body: { output: [search, cited], citations: [HIT.url, "https://docs.rs/"] },
    parsed: [{ url: HIT.url, title: null }, { url: "https://docs.rs/" }],
  },
  empty,
  badKey: { status: 400, body: { error: `Incorrect API key provided: ${KEY}` } },
  outOfCredit: { status: 403, body: { error: "Your team doesn't have any credits yet." } },
});

test.each([
  [FILTERED_QUERY.includeDomains, { allowed_domains: ["docs.rs", "tokio.rs"] }],
  [[], { excluded_domains: ["old.tokio.rs"] }],
  [[..."abcdef"].map((name) => `${name}.rs`), { excluded_domains: ["old.tokio.rs"] }],
])("sends one list of domains for %j", async (includeDomains, filters) => {
  const { path, fields } = await sentRequest(xai, { ...FILTERED_QUERY, includeDomains }, empty);
  expect([path, fields.tools]).toEqual(["/v1/responses", [{ type: "web_search", filters }]]);
});

test("an answer from memory is a failure", async () => {
  const { call } = await against(xai, [{ body: { output: [cited] } }]);
  await expect(call(PLAIN_QUERY)).rejects.toThrow("without completing a search");
});
