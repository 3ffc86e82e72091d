import { expect, test } from "vitest";
import { conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { serper } from "./serper.ts";

const replyOf = (hits: object[]) => ({ body: { organic: hits } });
const empty = replyOf([]);

conformance(serper, {
  input: PLAIN_QUERY,
  results: { ...replyOf([{ link: HIT.url, title: HIT.title, snippet: HIT.snippet }]), parsed: [HIT] },
  empty,
  badKey: { status: 403, body: { message: "Unauthorized.", statusCode: 403 } },
  outOfCredit: { status: 400, body: { message: "Not enough credits", statusCode: 400 } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(serper, FILTERED_QUERY, empty);
  expect(sent).toMatchObject({ path: "/search", method: "POST", headers: { "x-api-key": KEY } });
  expect(sent.fields).toEqual({
    q: "rust async (site:docs.rs OR site:tokio.rs) -site:old.tokio.rs",
    num: 5,
    tbs: "cdr:1,cd_min:01/02/2026,cd_max:03/04/2026",
  });
});
