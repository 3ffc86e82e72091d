import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { cassette, sharedTest } from "../../../tests/support/shared.ts";
import { openaiWebSearch } from "./openai-web-search.ts";

const search = (sources) => ({
  type: "web_search_call",
  status: "completed",
  action: { type: "search", sources },
});
const message = (annotations) => ({
  type: "message",
  content: [{ type: "output_text", text: "Prose", annotations }],
});
const response = (...output) => ({ body: { status: "completed", error: null, output } });
const empty = response(search([]), message([]));
const results = response(
  search([{ url: "https://docs.rs/" }, { url: HIT.url }]),
  message([{ type: "url_citation", url: `${HIT.url}?utm_source=openai`, title: HIT.title }]),
);
const parsed = [{ url: HIT.url, title: HIT.title }, { url: "https://docs.rs/" }];

conformance(openaiWebSearch, {
  input: PLAIN_QUERY,
  results: { ...results, parsed },
  empty,
  outOfCredit: { status: 429, body: { error: { message: "No quota", code: "insufficient_quota" } } },
  errorInside200: { body: { status: "failed", error: { message: "Broke" }, output: [] } },
});

test("requires a search within the allowed domains", async () => {
  expect(await sentRequest(openaiWebSearch, FILTERED_QUERY, empty)).toMatchObject({
    path: "/v1/responses",
    headers: { authorization: `Bearer ${KEY}` },
    fields: {
      input: expect.stringContaining("rust async"),
      tools: [{ type: "web_search", filters: { allowed_domains: ["docs.rs", "tokio.rs"] } }],
      tool_choice: "required",
      include: ["web_search_call.action.sources"],
      store: false,
    },
  });
});

test("the model's prose is no snippet", async () => {
  const { call } = await against(openaiWebSearch, [results]);
  expect(await call(PLAIN_QUERY)).toEqual(parsed);
});

test.each([
  ["without completing a search", response(message([{ url: HIT.url }]))],
  ["without completing a search", response({ ...search([]), status: "failed" })],
  ["named no sources", response(search(undefined), message([]))],
  ['ended as "incomplete"', { body: { status: "incomplete", output: [search([])] } }],
])("fails, unretried, with: %s", async (words, reply) => {
  const { call, requests } = await against(openaiWebSearch, [reply]);
  await expect(call(PLAIN_QUERY)).rejects.toThrow(words);
  expect(requests).toHaveLength(1);
});

sharedTest("parses the recorded replies", async () => {
  const { call } = await against(
    openaiWebSearch,
    ["citations", "no-citations"].map((name) => ({ body: cassette(`web/openai-web-search-${name}.yaml`) })),
  );
  const hosts = async () =>
    (await call(PLAIN_QUERY)).map(({ url }) => new URL(url).host + new URL(url).search);
  expect(await hosts()).toEqual(["www.reuters.com", "apnews.com", "www.reuters.com"]);
  expect(await hosts()).toEqual(["en.wikipedia.org", "en.wikipedia.org"]);
});
