import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { brightdata } from "./brightdata.ts";

const replyOf = (hits: object[]) => ({ body: { organic: hits } });
const empty = replyOf([]);
const env = { BRIGHTDATA_SERP_ZONE: "serp" };

conformance(brightdata, {
  input: PLAIN_QUERY,
  env,
  results: { ...replyOf([{ link: HIT.url, title: HIT.title, description: HIT.snippet }]), parsed: [HIT] },
  empty,
  outOfCredit: { headers: { "x-brd-err-code": "client_10100" }, body: "" },
  errorInside200: { ...empty, headers: { "proxy-status": "brd; error=destination_unavailable" } },
});

test("sends the query, its key and the filters that the vendor takes", async () => {
  const sent = await sentRequest(brightdata, FILTERED_QUERY, empty, env);
  expect(sent).toMatchObject({
    path: "/request",
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(sent.fields).toEqual({
    zone: "serp",
    method: "GET",
    url: `https://www.google.com/search?${new URLSearchParams({ q: "rust async (site:docs.rs OR site:tokio.rs) -site:old.tokio.rs", tbs: "cdr:1,cd_min:01/02/2026,cd_max:03/04/2026", brd_json: "1" })}`,
    format: "raw",
    data_format: "parsed_light",
  });
});

test("asks for a zone before sending anything", async () => {
  const { call, requests } = await against(brightdata, [empty]);
  await expect(call(PLAIN_QUERY)).rejects.toMatchObject({
    code: "not_configured",
    hint: expect.stringContaining("BRIGHTDATA_SERP_ZONE"),
  });
  expect(requests).toEqual([]);
});
