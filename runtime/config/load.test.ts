import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../tests/support/app.ts";
import { STORE_MAX_MB } from "./core.ts";
import { loadSettings } from "./load.ts";
import { apiKey } from "./setting.ts";

function load(envFile: string | Uint8Array, mapping = "", env = {}) {
  const cwd = scratch();
  writeFileSync(join(cwd, "my.env"), envFile);
  writeFileSync(join(cwd, "map.json"), mapping);
  return loadSettings(cwd, { PI_SEARCH_ENV_PATH: "my.env", SEARCH_MCP_CONFIG_PATH: "map.json", ...env });
}

const key = (vendor: string) => apiKey(`${vendor}_API_KEY`, vendor);

test("the environment beats the env file, which beats the mapping; blank is unset", async () => {
  const mapping = '\ufeff{ // keys\r\n"exa": {"apiKey": "map"}, "brave": {"apiKey": "map", "other": 1,},}';
  const settings = await load("TAVILY_API_KEY=file\nEXA_API_KEY=file\nBRAVE_API_KEY=", mapping, {
    TAVILY_API_KEY: "process",
    EXA_API_KEY: " ",
  });
  expect(["TAVILY", "EXA", "BRAVE"].map((vendor) => settings.get(key(vendor)))).toEqual([
    "process",
    "file",
    "map",
  ]);
  expect(settings.layers.at(-1).ignored).toEqual(["brave.other"]);
});

test.each([
  "\ufeffEXA_API_KEY=k-1\r\n",
  '\n\n  export EXA_API_KEY = "k-1"  # mine\n',
  "NOTE='two\nlines'\rEXA_API_KEY='k-1'",
  "EXA_API_KEY=old\nEXA_API_KEY=k-1 ",
  Buffer.from("\ufeffEXA_API_KEY=k-1\r\n", "utf16le"),
])("an env file saved as %j reads like a clean one", async (content) => {
  const settings = await load(content);
  expect([settings.get(key("EXA")), settings.layers[1].warnings]).toEqual(["k-1", []]);
});

test("a bad line is reported by number, without its text, and spoils no other", async () => {
  const settings = await load('A="open-secret\nTAVILY_API_KEY: tvly-secret\nEXA_API_KEY="k-1"');
  expect(settings.get(key("EXA"))).toBe("k-1");
  const messages = settings.layers[1].warnings.map(({ message }) => message).join();
  expect(messages).toMatch(/my\.env:1 .*not closed.*my\.env:2 .*NAME=value/);
  expect(messages).not.toContain("secret");
});

test.each([
  [String.raw`"C:\new\tools\"`, "C:\\new\\tools\\"],
  [String.raw`"{\"a\": \"b\nc\"}" # note`, '{"a": "b\nc"}'],
  ["pass#word # note", "pass#word"],
  ['{"colour":"#fff"}', '{"colour":"#fff"}'],
  ['"pasted";', "pasted"],
  ["# none yet", undefined],
])("the value %s is read whole", async (written, value) => {
  const settings = await load(`A=${written}\nB="next"`);
  expect(["A", "B"].map((name) => settings.find({ name })?.value)).toEqual([value, "next"]);
});

test.each([
  ["“curly”", "straight quotes"],
  ['"{"a": 1}"', "text follows the closing quote"],
  ["'it's'", "text follows the closing quote"],
])("the value %s is skipped with its cause, not misread", async (written, cause) => {
  const { entries, warnings } = (await load(`\nA=${written}`)).layers[1];
  expect([entries.size, warnings[0].message]).toEqual([0, expect.stringMatching(`my.env:2 .*${cause}`)]);
});

test("a Windows path in JSON gets a hint about its backslashes", async () => {
  const loading = load("", String.raw`{"browser": {"executablePath": "C:\Users\me"}}`);
  await expect(loading).rejects.toMatchObject({ hint: expect.stringContaining("backslash") });
});

test("a bad value names its setting and place, but not a secret", async () => {
  const settings = await load("\nNORTHSTAR_STORE_MAX_MB=lots\nEXA_API_KEY=Bearer abc");
  expect(() => settings.get(STORE_MAX_MB)).toThrow(
    /NORTHSTAR_STORE_MAX_MB="lots" \(from .*my\.env:2\) must be/,
  );
  expect(() => settings.get(key("EXA"))).toThrow(/^EXA_API_KEY \(from .*my\.env:3\) must be the key alone/);
});

test("a broken or missing file is named", async () => {
  await expect(load("", '{\n"exa": {"apiKey" "x"}}')).rejects.toThrow(/map\.json:2 .*colon expected/);
  await expect(load("", "", { PI_SEARCH_ENV_PATH: "absent.env" })).rejects.toThrow(
    /absent\.env, which does not exist/,
  );
});
