import { expect, test } from "vitest";
import { testPi } from "./support/pi.ts";
import { smallWeb } from "./support/web.ts";

test("a model in the real Pi searches and reads", async () => {
  const web = await smallWeb();
  const turns = [
    { tool: "web_search", args: { query: "backup", provider: "brave" } },
    { tool: "fetch", args: { url: web.guideUrl, maxChars: 300 } },
    { tool: "fetch", args: { url: "/etc/hostname" } },
  ];
  const { prompt, model } = await testPi(turns, { ...web.env, PI_SEARCH_NATIVE_TOOLS: "web_search, fetch" });
  const { toolResults } = await prompt();

  expect(toolResults.map(({ isError }) => isError)).toEqual([false, false, true]);
  const seen = model
    .bodies()
    .at(-1)
    .messages.filter(({ role }) => role === "tool");
  expect(seen[0].content).toContain(web.guideUrl);
  expect(seen[0].content).toContain("`provider` was ignored");
  expect(seen[1].content).toMatch(
    /await backup[\s\S]*<<<END_\w+>>>\nGo on: fetch {"responseId":"r_\w+","offset":300}/,
  );
  expect(seen[2].content).toContain("only PDFs, images and videos");
});

test("no tool is offered unless it is named, whatever keys are set", async () => {
  const { prompt, model } = await testPi([], { TAVILY_API_KEY: "tvly-test-key" });
  await prompt();
  expect(model.bodies()).toHaveLength(1);
  expect(model.bodies()[0].tools ?? []).toEqual([]);
});

test.each(["web_serch", "fetch,fetch", "fetch,,web_search", "fetch web_search"])(
  "the tool list %j stops Pi and lists the valid names",
  async (names) => {
    const { code, stderr } = await (await testPi([], { PI_SEARCH_NATIVE_TOOLS: names })).prompt();
    expect(code).toBe(1);
    expect(stderr).toMatch(/PI_SEARCH_NATIVE_TOOLS.*The tools are: web_search, fetch/);
  },
);
