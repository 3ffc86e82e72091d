import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSettings } from "../runtime/config/load.ts";
import { steering } from "../runtime/model.ts";
import { scratch } from "./support/app.ts";
import { testCli } from "./support/cli.ts";
import { testPi } from "./support/pi.ts";
import { smallWeb } from "./support/web.ts";

/** The real Pi, which runs each line in turn and writes what a command says to stderr. */
async function session(env = {}, turns = []) {
  const started = await testPi(turns, env);
  const file = join(started.env.HOME, ".pi-northstar", "config.json");
  const flags = ["--offline", "--no-session", "--no-extensions", "-e", resolve("dist/pi.ts")];
  return {
    ...started,
    file,
    type: async (...lines) => (await started.pi(...flags, "--model", "mock/m", "-p", ...lines)).stderr,
    write(text) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    },
  };
}

describe("/northstar", () => {
  test("saves privately, keeps unknown keys, and clears", async () => {
    const { type, write, file, model } = await session({ PI_NORTHSTAR_MODEL: "mock/gone" });
    write('{"theme": {"dark": true}}');
    const said = await type("/northstar model mock/m", "/northstar agent on");
    expect(said).toContain("Model: mock/m (from /northstar model)\n  It comes before PI_NORTHSTAR_MODEL");
    expect(said).toContain("Agent steering: on (set by /northstar agent on)");
    const theme = { dark: true };
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ theme, modelId: "mock/m", agentEnabled: true });
    expect([statSync(file).mode & 0o777, readdirSync(dirname(file))]).toEqual([0o600, ["config.json"]]);

    const cleared = await type("/northstar model clear", "/northstar agent off");
    expect(cleared).toContain("mock/gone (from PI_NORTHSTAR_MODEL)\n  Pi's registry has no such model");
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ theme, agentEnabled: false });
    expect(model.requests).toEqual([]);
  });

  test("saves nothing for bad arguments or a status", async () => {
    const { type, file } = await session();
    const lines = ["model mock/m:high", "model m", "model no/such-model", "agent maybe", "status"];
    const said = await type(...lines.map((line) => `/northstar ${line}`));
    expect(said.trim().split("\n")).toEqual([
      "Name the model with no thinking suffix: mock/m.",
      "Pi's registry has no model m. Did you mean mock/m?",
      expect.stringContaining("has no model no/such-model"),
      expect.stringContaining('doesn\'t take "agent maybe"'),
      "Model: none",
      "Agent steering: off (it needs a model: /northstar model provider/id, or PI_NORTHSTAR_MODEL)",
    ]);
    expect(existsSync(file)).toBe(false);
  });

  test.each([
    ['{"modelId": ', "config.json:1 is not valid JSON"],
    ['{"agentEnabled": "yes"}', "config.json must be true or false"],
  ])("leaves the broken file %s alone", async (text, message) => {
    const { type, write, file } = await session();
    write(text);
    expect(await type("/northstar agent on")).toContain(message);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("the saved model answers in the CLI", async () => {
    const { guideUrl } = await smallWeb();
    const { type, env } = await session({}, [JSON.stringify({ answer: "Call backup [1]." })]);
    await type("/northstar model mock/m");
    const { data } = await testCli(env).json("fetch", guideUrl, "--mode", "answer", "--prompt", "backup?");
    expect(data.answer).toBe("Call backup [1].");
  });
});

const MODEL = { PI_NORTHSTAR_MODEL: "p/variable" };
const LEAF = { PI_NORTHSTAR_LEAF_MODEL: "p/legacy" };

test.each([
  [{}, { agentEnabled: true }, false, undefined],
  [{}, { modelId: "p/saved" }, false, "p/saved"],
  [MODEL, {}, false, "p/variable"],
  [MODEL, { agentEnabled: true }, true, "p/variable"],
  [MODEL, { modelId: "p/saved", agentEnabled: true }, true, "p/saved"],
  [LEAF, {}, true, "p/legacy"],
  [{ ...LEAF, ...MODEL }, {}, true, "p/variable"],
  [LEAF, { agentEnabled: false }, false, "p/legacy"],
  [{ ...LEAF, PI_NORTHSTAR_AGENT_STEERING: "0" }, { agentEnabled: true }, false, "p/legacy"],
  [{ ...MODEL, PI_NORTHSTAR_AGENT_STEERING: "1" }, {}, false, "p/variable"],
])("steering with %j and %j is %s", async (env, preferences, enabled, name) => {
  const result = steering(await loadSettings(scratch(), env), preferences);
  expect([result.enabled, result.model?.name]).toEqual([enabled, name]);
});

describe("/reach-status", () => {
  test("lists every family, by the settings", async () => {
    const said = await (await session({ DIFFBOT_TOKEN: "secret-token" })).type("/reach-status");
    expect(said.split("\n")).toEqual(expect.arrayContaining(["web", "dev", "research", "social", "media"]));
    expect(said).toContain("✓ knowledge graph");
    expect(said).toContain("✗ YouTube search: set YOUTUBE_API_KEY");
    expect(said).not.toContain("secret-token");
  });

  test("an action shows only what it rests on", async () => {
    const said = await (await session()).type("/reach-status media hot", "/reach-status dev search");
    expect(said).toMatch(/^media hot\n {2}✗ YouTube search.*\n {2}✗ Bilibili.*\n✓ is/);
    expect(said).toContain("✗ github: code search takes GITHUB_TOKEN");
  });

  test("narrows to a family and an action, and names the choices after a wrong one", async () => {
    const lines = ["social get_topic", "social get_notifications", "media feed", "web fetch", "dev x", "x"];
    const said = await (await session()).type(...lines.map((line) => `/reach-status ${line}`));
    const [topic, notifications, feed, read, errors] = said.split(/✓ is set up.*\n/);
    expect(topic).toBe("social get_topic\n  ✓ v2ex: through v2ex\n");
    expect(notifications).toContain("✗ v2ex: set V2EX_PAT");
    expect(feed).toBe("media feed\n  ✓ RSS, Atom and JSON feeds: built in\n");
    expect(read).toMatch(/^web fetch\n {2}✓ read pages/);
    expect(errors).toMatch(/dev has no action "x". Choose from: .*issues/);
    expect(errors).toContain('There is no family "x". Choose from: web, dev,');
  });
});
