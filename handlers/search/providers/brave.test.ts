import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { brave } from "./brave.ts";

const empty = { body: { type: "search" } };
const refusal = (status: number, code: string) => ({
  status,
  body: { type: "ErrorResponse", error: { status, code } },
});

conformance(brave, {
  input: PLAIN_QUERY,
  results: {
    body: {
      type: "search",
      web: { results: [{ url: HIT.url, title: HIT.title, description: HIT.snippet }] },
    },
    parsed: [HIT],
  },
  empty,
  badKey: refusal(422, "SUBSCRIPTION_TOKEN_INVALID"),
  outOfCredit: refusal(429, "QUOTA_LIMITED"),
  throttled: refusal(429, "RATE_LIMITED"),
});

test("sends its filters upstream", async () => {
  expect(await sentRequest(brave, FILTERED_QUERY, empty)).toMatchObject({
    path: "/res/v1/web/search",
    headers: { "x-subscription-token": KEY },
    fields: {
      q: "rust async (site:docs.rs OR site:tokio.rs) -site:old.tokio.rs",
      count: "5",
      freshness: "2026-01-02to2026-03-04",
      text_decorations: "false",
    },
  });
});
