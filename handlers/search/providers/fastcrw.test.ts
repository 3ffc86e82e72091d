import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { fastcrw } from "./fastcrw.ts";

const replyOf = (hits: object[]) => ({ body: { success: true, data: hits } });
const empty = replyOf([]);

conformance(fastcrw, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, description: HIT.snippet }]), parsed: [HIT] },
  empty,
  outOfCredit: { status: 429, body: { success: false, error: "Insufficient credits" } },
  errorInside200: { body: { success: false, error: "search failed", data: [] } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(fastcrw, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({
    path: "/v1/search",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({ query: "rust async", limit: 5, tbs: "qdr:y" });
});

test("calls a self-hosted copy without a key, and reads its nested list", async () => {
  const { call, requests } = await against(fastcrw, [{ body: { success: true, data: { results: [HIT] } } }], {
    env: { FASTCRW_API_KEY: undefined },
  });
  expect(await call({ ...PLAIN_QUERY, category: "pdf" })).toEqual([HIT]);
  expect(requests[0].headers.authorization).toBeUndefined();
  expect(JSON.parse(requests[0].body).categories).toEqual(["pdf"]);
});

test("builds no request for the hosted service without a key", () => {
  expect(() => fastcrw.request(PLAIN_QUERY, { key: "", base: "https://api.fastcrw.com" })).toThrow(
    "needs a key",
  );
});
