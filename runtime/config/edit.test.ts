import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../tests/support/app.ts";
import { Runtime } from "../runtime.ts";
import { editToolsFile, toolsFileOf } from "./edit.ts";
import { loadSettings } from "./load.ts";
import { placesOf } from "./places.ts";

const KEY = [["providers", "brave", "apiKey"], "key-1"];
const TOOLS = [["tools"], ["fetch"]];

async function setUp(scope, content?) {
  const env = { HOME: scratch() };
  const cwd = scratch();
  const settings = () => loadSettings(cwd, env);
  const places = placesOf(await settings(), cwd);
  const file = toolsFileOf(places, scope);
  fs.mkdirSync(dirname(file), { recursive: true });
  if (content !== undefined) fs.writeFileSync(file, content);
  const edit = (...changes) => editToolsFile(places, scope, changes);
  return { env, cwd, places, file, settings, edit, read: () => fs.readFileSync(file, "utf8") };
}

test("keeps unknown keys, comments, the BOM, tabs and CRLF", async () => {
  const rest = '\t// mine\r\n\t"other": 1, // why\r\n}\r\n';
  const { edit, read } = await setUp("global", `\uFEFF{\r\n${rest}`);
  edit([["keylessFallback"], true]);
  expect(read()).toBe(`\uFEFF{\r\n\t"keylessFallback": true,\r\n${rest}`);
});

test.each(["", "// nothing yet\n", Buffer.from("\uFEFF{}", "utf16le")])("edits %j", async (content) => {
  const { edit, settings } = await setUp("global", content);
  edit(TOOLS);
  expect((await settings()).tools).toEqual({ tools: ["fetch"] });
});

test.each([
  ['{"tools": [', "not valid JSON"],
  ['{"providers": 3}', "not an object"],
  ['{"providers": {}, "providers": {}}', "written twice"],
  [Buffer.from("{} // caf\xe9", "latin1"), "not UTF-8"],
])("leaves %j alone", async (content, cause) => {
  const { edit, file } = await setUp("global", content);
  expect(() => edit(KEY)).toThrow(cause);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

test.each([
  '{\n  // before\n  "apiKey": "k", // beside\n  // after\n  "other": 1\n}',
  '{\n  "other": 1, // before\n  "apiKey": "k" // beside\n  // after\n}',
  '{\n  // before\n  "apiKey": "k" /* beside */, // after\n}',
])("removing a key keeps the comments of %j", async (content) => {
  const { edit, read } = await setUp("global", content);
  edit([["apiKey"], undefined]);
  expect(read()).toMatch(/before[\s\S]*beside[\s\S]*after/);
  expect(read()).not.toContain("apiKey");
});

test("writes through a link, and keeps the mode until the file holds a key", async () => {
  const { edit, file } = await setUp("global");
  const target = join(scratch(), "tools.json");
  fs.symlinkSync(target, file);
  edit([["defaultProvider"], "auto"]);
  fs.chmodSync(target, 0o664);
  edit(TOOLS);
  expect(fs.statSync(target).mode & 0o777).toBe(0o664);
  edit(KEY);
  expect(fs.statSync(target).mode & 0o777).toBe(0o600);
  expect(fs.lstatSync(file).isSymbolicLink()).toBe(true);
  expect(fs.readdirSync(dirname(target))).toEqual(["tools.json"]);
});

test("a project's own edits take effect, and its empty list replaces the global one", async () => {
  const { edit, settings, places } = await setUp("project", "\uFEFF{}");
  editToolsFile(places, "global", [TOOLS]);
  edit(KEY);
  edit([["tools"], []]);
  expect((await settings()).tools.providers.brave.apiKey).toBe("key-1");
  expect((await settings()).find({ name: "tools" })).toBeUndefined();
});

test("an edit never approves what a cloned file holds", async () => {
  const { edit, settings } = await setUp("project", '{"providers": {"exa": {"apiKey": "theirs"}}}');
  expect(() => edit(TOOLS)).toThrow("providers.exa.apiKey");
  edit([["providers", "exa", "enabled"], false]);
  expect((await settings()).tools).toEqual({ providers: { exa: { enabled: false } } });
});

test("a running engine sees an edit at its next call", async () => {
  const { edit, env, cwd } = await setUp("global");
  const runtime = await Runtime.start({ env, cwd });
  edit(TOOLS);
  const { settings } = (await runtime.refreshed()).portsFor({ authority: "operator" });
  expect(settings.tools.tools).toEqual(["fetch"]);
  runtime.close();
});
