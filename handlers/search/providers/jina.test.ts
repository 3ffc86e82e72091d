import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { jina } from "./jina.ts";

const empty = {
  status: 422,
  body: { data: null, code: 422, message: "No search results available for query rust async" },
};

conformance(jina, {
  input: PLAIN_QUERY,
  results: {
    body: { code: 200, data: [{ url: HIT.url, title: HIT.title, description: HIT.snippet }] },
    parsed: [HIT],
  },
  empty,
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(jina, FILTERED_QUERY, empty)).toMatchObject({
    headers: { authorization: `Bearer ${KEY}`, "x-respond-with": "no-content" },
    fields: { q: "rust async", count: "5", site: "tokio.rs" },
  });
});

test("any other 422 is a failure", async () => {
  const { call } = await against(jina, [{ status: 422, body: { message: "Invalid count" } }]);
  await expect(call(PLAIN_QUERY)).rejects.toMatchObject({ code: "upstream_rejected" });
});
