import { expect, test } from "vitest";
import { loadSettings } from "../../runtime/config/load.ts";
import { testApp } from "../../tests/support/app.ts";
import { smallWeb } from "../../tests/support/web.ts";
import { commandIds } from "../domains.ts";
import { normalise } from "./arguments.ts";
import { loadTool, toolNames } from "./index.ts";
import { runTool } from "./run.ts";
import { schemaOf } from "./tool.ts";

async function model(tools: string, extraEnv = {}) {
  const { app, env, home } = testApp({
    authority: "model",
    env: { ...extraEnv, PI_SEARCH_NATIVE_TOOLS: tools },
  });
  const settings = await loadSettings(home, env);
  return async (name: string, given: unknown) => runTool(await loadTool(name), given, { app, settings }, {});
}

function keywordsOf({ properties = {}, items, ...rest }) {
  return [...Object.keys(rest), ...[...Object.values(properties), items].filter(Boolean).flatMap(keywordsOf)];
}

test.each(toolNames)("%s has a flat schema that every model provider accepts", async (name) => {
  const tool = await loadTool(name);
  expect(tool.name).toBe(name);
  expect(["type", "description", "enum", "required"]).toEqual(
    expect.arrayContaining(keywordsOf(schemaOf(tool))),
  );
  expect(Object.keys(tool.parameters)).toEqual(expect.arrayContaining([...(tool.required ?? [])]));
  expect(Object.keys(tool.parameters).join(" ")).not.toMatch(/\b(providers?|model|request)\b/);
  expect(commandIds).toEqual(expect.arrayContaining([...tool.commands]));
});

test.each([
  [{ request: { query: "q", limit: 3 } }, { query: "q", limit: 3 }],
  [{ request: '{"query":"q"}' }, { query: "q" }],
  [
    { query: "q", numResults: "3", recency: null },
    { query: "q", limit: 3 },
  ],
  [{ queries: '["a","b"]' }, { queries: ["a", "b"] }],
  [
    { query: "42", domains: "a.org" },
    { query: "42", domains: ["a.org"] },
  ],
  [
    { query: "q", includeDomains: ["a.org"], excludeDomains: '["b.org"]' },
    { query: "q", domains: ["a.org", "-b.org"] },
  ],
])("web_search takes %j", async (given, meant) => {
  const tool = await loadTool("web_search");
  expect(normalise(tool, given)).toEqual(meant);
  expect(normalise(tool, meant)).toEqual(meant);
});

test("web_search takes the arguments that it doesn't advertise", async () => {
  const web = await smallWeb();
  const call = await model("web_search", web.env);
  const given = {
    query: "q",
    compact: true,
    combine: true,
    knowledge: { entities: true },
    endDate: "2100-01-01",
  };
  const { result } = await call("web_search", given);
  expect(result.error).toBeUndefined();
  expect(result.warnings.map(({ message }) => message).join()).toMatch(/`combine` was ignored.*`knowledge`/);
});

test.each([
  ["web_fetch,web_read", "web_read"],
  ["web_fetch", "web_fetch"],
])("with %s, a long page goes on through %s", async (tools, next) => {
  const web = await smallWeb();
  const call = await model(tools, { PI_SEARCH_MAX_TOOL_OUTPUT_CHARS: "4000" });
  const first = await call("web_fetch", { url: web.guideUrl });
  const [, name, given] = first.text.match(/Go on: (\w+) (.*)/);
  expect(name).toBe(next);
  expect((await call(name, JSON.parse(given))).text).toContain("Step 59 of the backup");
});

test("an unknown action lists the real ones", async () => {
  const { text, result } = await (await model("kg"))("kg", { action: "delete" });
  expect([result.error.code, text]).toEqual(["invalid_input", expect.stringContaining("search, enhance")]);
});
