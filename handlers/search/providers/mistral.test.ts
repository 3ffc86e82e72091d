import { expect, test } from "vitest";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { mistral } from "./mistral.ts";

const search = { type: "tool.execution", name: "web_search" };
const reference = { type: "tool_reference", url: HIT.url, title: HIT.title, description: HIT.snippet };
const content = [{ type: "text", text: "Prose" }, reference, reference];
const results = { body: { outputs: [search, { type: "message.output", content }] } };

conformance(mistral, { input: PLAIN_QUERY, results: { ...results, parsed: [HIT] } });

test("asks for a search that is not stored", async () => {
  expect(await sentRequest(mistral, FILTERED_QUERY, results)).toMatchObject({
    path: "/v1/conversations",
    headers: { authorization: `Bearer ${KEY}` },
    fields: { inputs: expect.stringContaining("rust async"), tools: [{ type: "web_search" }], store: false },
  });
});

test.each([
  ["without completing a search", []],
  ["named no sources", [search]],
])("prose alone fails with: %s", async (words, before) => {
  const outputs = [...before, { type: "message.output", content: "See https://tokio.rs/" }];
  const { call } = await against(mistral, [{ body: { outputs } }]);
  await expect(call(PLAIN_QUERY)).rejects.toThrow(words);
});
