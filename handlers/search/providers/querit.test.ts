import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { querit } from "./querit.ts";

const empty = { body: { error_code: 200, results: { result: [] } } };

conformance(querit, {
  input: PLAIN_QUERY,
  results: { body: { error_code: "200", results: { result: [HIT] } }, parsed: [HIT] },
  empty,
  throttled: { body: { error_code: 429, error_msg: "Too many requests" } },
  errorInside200: { body: { error_code: "400", error_msg: "Bad query", results: { result: [] } } },
});

test("sends what the vendor can filter by", async () => {
  expect(await sentRequest(querit, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: {
      count: 5,
      filters: {
        sites: { include: ["docs.rs", "tokio.rs"], exclude: ["old.tokio.rs"] },
        timeRange: { date: "y1" },
      },
    },
  });
});
