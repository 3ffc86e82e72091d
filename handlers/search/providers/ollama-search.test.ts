import { expect, test } from "vitest";
import { callProvider } from "../../../runtime/providers/call.ts";
import { missingSettings } from "../../../runtime/providers/provider.ts";
import { conformance, KEY, testPorts } from "../../../tests/support/conformance.ts";
import { sendJson, serve } from "../../../tests/support/loopback.ts";
import { HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { ollamaSearch } from "./ollama-search.ts";

const empty = { body: { results: [] } };

conformance(ollamaSearch, {
  input: PLAIN_QUERY,
  results: { body: { results: [{ url: HIT.url, title: HIT.title, content: HIT.snippet }] }, parsed: [HIT] },
  empty,
});

test("a key alone asks the cloud, for ten results at most", async () => {
  expect(await sentRequest(ollamaSearch, { ...PLAIN_QUERY, limit: 20 }, empty)).toMatchObject({
    path: "/api/web_search",
    headers: { authorization: `Bearer ${KEY}` },
    fields: { query: "rust async", max_results: 10 },
  });
});

test("a daemon gets its own path and no key, and is told to sign in", async () => {
  const { origin, requests } = await serve((_, response) =>
    sendJson(response, { error: "unauthorized" }, 401),
  );
  const ports = await testPorts({ OLLAMA_HOST: new URL(origin).host, OLLAMA_API_KEY: KEY });
  await expect(callProvider(ollamaSearch, PLAIN_QUERY, ports)).rejects.toMatchObject({
    hint: expect.stringContaining("ollama signin"),
  });
  expect(requests[0].url.pathname).toBe("/api/experimental/web_search");
  expect(JSON.stringify(requests)).not.toContain(KEY);
});

test.each([
  ["0.0.0.0", "http://127.0.0.1:11434"],
  [":8080", "http://127.0.0.1:8080"],
  ["[::1]", "http://[::1]:11434"],
  ["box.test/ollama", "http://box.test:11434/ollama"],
  ["https://box.test", "https://box.test"],
  ["ollama.com", "https://ollama.com"],
])("reads the host %s as %s", async (OLLAMA_HOST, url) => {
  const { settings } = await testPorts({ OLLAMA_HOST });
  expect(settings.get(ollamaSearch.base)).toBe(url);
});

test.each([
  [{}, 1],
  [{ OLLAMA_API_KEY: KEY }, 0],
  [{ OLLAMA_HOST: "localhost" }, 0],
])("with %j, %i settings are missing", async (env, missing) => {
  expect(missingSettings(ollamaSearch, (await testPorts(env)).settings)).toHaveLength(missing);
});
