import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { marginalia } from "./marginalia.ts";

const replyOf = (hits: object[]) => ({ body: { results: hits } });
const empty = replyOf([]);

conformance(marginalia, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ url: HIT.url, title: HIT.title, description: HIT.snippet }]), parsed: [HIT] },
  empty,
  outOfCredit: { status: 429, body: "Daily usage limit exceeded" },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(marginalia, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({ path: "/search", method: "GET", headers: { "api-key": KEY } });
  expect(sent.fields).toEqual({ query: "rust async", count: "5" });
});

test("uses the shared key when it has none", async () => {
  const { headers } = await sentRequest(marginalia, PLAIN_QUERY, empty, { MARGINALIA_API_KEY: undefined });
  expect(headers["api-key"]).toBe("public");
});
