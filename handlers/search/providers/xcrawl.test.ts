import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { xcrawl } from "./xcrawl.ts";

const replyOf = (hits: object[]) => ({ body: { status: "completed", data: { data: hits } } });
const empty = replyOf([]);

conformance(xcrawl, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, description: HIT.snippet }]), parsed: [HIT] },
  empty,
  errorInside200: { body: { status: "failed", data: { data: [] } } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(xcrawl, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({
    path: "/v1/search",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({ query: "rust async", limit: 5 });
});
