import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseTree, renderTree } from "../handlers/desktop/tree.ts";
import desktopTool from "../handlers/tools/desktop.ts";
import { schemaOf } from "../handlers/tools/tool.ts";
import { scratch, testApp } from "./support/app.ts";
import { isolatedEnv, testCli } from "./support/cli.ts";
import { testWindow } from "./support/desktop.ts";
import { needsPrograms } from "./support/programs.ts";

needsPrograms("cua-driver", "Xvfb", "openbox", "zenity");

vi.setConfig({ testTimeout: 90_000 });

const FORM = ["--forms", "--text=Sign in", "--add-entry=Name", "--add-password=Secret"];
const ON = { PI_SEARCH_DESKTOP_AUTOMATION: "1" };
const refOf = (tree: string, row: string) => Number(tree.match(`\\[(\\d+)\\] ${row}`)[1]);
const OK = '(?:push )?button "OK"';

/** The processes of the driver that an app with this home started, with their environments. */
function driversOf(home: string) {
  const read = (pid: string, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const children = (parent) => {
    const table = execFileSync("ps", ["-eo", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
    return table
      .map((line) => line.trim().split(/\s+/))
      .filter(([, ppid, ...args]) => ppid === String(parent) && args.join(" ").endsWith("cua-driver mcp"))
      .flatMap(([pid]) => [pid, ...children(pid)]);
  };
  return children(process.pid)
    .map((pid) => ({ pid: Number(pid), environment: read(pid, "environ") }))
    .filter(({ environment }) => environment.includes(home));
}

test("says why it can't work: off, not installed, lacking tools, or no display", async () => {
  const list = async (env) => (await testApp({ env }).call("desktop.list_windows")).error;
  expect(await list({ PATH: process.env.PATH })).toMatchObject({ code: "forbidden" });
  expect((await list(ON)).hint).toContain("install cua-driver");
  expect((await list({ ...ON, PATH: process.env.PATH })).message).toContain("can't see the desktop");

  const bin = scratch();
  const otherServer = `#!/bin/sh\nexec "${process.execPath}" "${resolve("dist/cli.js")}" mcp\n`;
  writeFileSync(join(bin, "cua-driver"), otherServer, { mode: 0o755 });
  expect((await list({ ...ON, PATH: bin })).message).toContain("it lacks health_report");
});

test("fills in and submits a form, with each keystroke confirmed and the password hidden", async () => {
  const confirm = vi.fn(async () => true);
  const { call, run, observe, act, printed, home, window } = await testWindow(FORM, { confirm });
  expect((await call("desktop.status")).data).toMatchObject({ ready: true });
  expect((await call("desktop.list_apps")).data.apps).toMatchObject([{ pid: window.pid, windows: 1 }]);
  const { tree } = await observe();
  const [name, secret] = [refOf(tree, "text"), refOf(tree, "password text")];

  await act("type_text", { ref: name, text: "Adam" });
  expect(confirm.mock.lastCall[0]).toMatch(/^Type "Adam" in text .* of the window "Test window"/);
  expect((await act("press_key", { key: "End" })).error).toBeUndefined();
  await act("press_key", { key: "Backspace" });
  await act("type_text", { ref: secret, text: "hunter2" });
  const filled = await run("wait", { text: '"ada"', role: "text" });
  expect(filled.outcome).toBe("success");
  expect(filled.data.tree).toContain("password text (hidden)");
  expect(confirm).toHaveBeenCalledTimes(4);

  expect(readdirSync(home)).not.toContain("store.db");
  const [state] = readdirSync(join(home, "desktop"));
  expect(readFileSync(join(home, "desktop", state), "utf8")).not.toMatch(/Ada|Test window/);
  expect((await run("wait", { text: "absent", timeoutMs: 100 })).error.code).toBe("timeout");
  await act("click", { ref: refOf(tree, OK) });
  expect(await printed).toBe("Ada|hunter2\n");
  expect((await run("observe_window")).error.code).toBe("not_found");
});

test("acts only on the newest, unused, fresh state, and types only with a person", async () => {
  const { run, observe, act } = await testWindow(FORM);
  const refusal = async (verb, input) => (await run(verb, input)).error?.message;
  const [older, { stateId }] = [await observe(), await observe({ includeScreenshot: true })];
  expect(await refusal("click", { stateId: older.stateId, ref: 1 })).toContain("newest");
  expect(await refusal("type_text", { stateId, text: "a" })).toContain("nobody can be asked");
  expect(await refusal("press_key", { stateId, key: "a" })).toContain("nobody can be asked");
  const scroll = () => run("scroll", { stateId, x: 20, y: 20, deltaY: 80 });
  const twice = await Promise.all([scroll(), scroll()]);
  expect(twice.map(({ error }) => error?.code).sort()).toEqual(["stale", undefined]);

  expect((await act("click", { x: 9000, y: 5 })).error.message).toMatch(/is \d+ by \d+/);
  expect((await act("click", { ref: 99 })).error.code).toBe("invalid_input");
  expect(await refusal("click", { stateId: (await observe()).stateId, x: 1, y: 1 })).toContain("screenshot");
  for (const [aim, seconds] of [
    [{ x: 1, y: 1 }, 15],
    [{ ref: 1 }, 30],
  ]) {
    const { stateId } = await observe({ includeScreenshot: true });
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + seconds * 1000 + 1);
    const message = await refusal("click", { stateId, ...aim });
    clock.mockRestore();
    expect(message).toContain(`over ${seconds} s old`);
  }
});

test("a slow yes counts, but not a no, nor a yes after the window changed", async () => {
  const confirm = vi.fn(async () => true);
  const { observe, act } = await testWindow(FORM, { confirm });
  const ref = refOf((await observe()).tree, "text");
  confirm.mockResolvedValueOnce(false);
  expect((await act("type_text", { ref, text: "no" })).error.code).toBe("forbidden");
  confirm.mockImplementationOnce(async () => Boolean(await act("type_text", { ref, text: "first" })));
  expect((await act("type_text", { ref, text: "late" })).error.message).toContain("has changed");

  onTestFinished(() => vi.restoreAllMocks());
  confirm.mockImplementationOnce(async () =>
    Boolean(vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000)),
  );
  await act("type_text", { ref, text: "slow" });
  expect((await observe()).tree).toContain('text "firstslow"');
});

test("an action cancelled in flight is outcome_unknown and sent once; the driver ends with the app", async () => {
  const { app, run, observe, env } = await testWindow(FORM);
  const { stateId, tree } = await observe();
  const [first] = driversOf(env.HOME);
  expect(first.environment).toMatch(/TELEMETRY_ENABLED=0.*UPDATE_CHECK=0/s);
  expect(first.environment).not.toContain("PI_SEARCH");

  const cancel = new AbortController();
  const { send } = StdioClientTransport.prototype;
  const sent = vi.spyOn(StdioClientTransport.prototype, "send").mockImplementation(async function (message) {
    await send.call(this, message);
    if (message.params?.name === "click") cancel.abort();
  });
  onTestFinished(() => sent.mockRestore());
  const { error } = await run("click", { stateId, ref: refOf(tree, "text") }, cancel.signal);
  expect(error).toMatchObject({ code: "outcome_unknown", retryable: false });
  expect(sent.mock.calls.filter(([message]) => message.params?.name === "click")).toHaveLength(1);

  expect((await observe()).title).toBe("Test window");
  expect(driversOf(env.HOME)[0].pid).not.toBe(first.pid);
  await app.close();
  await vi.waitFor(() => expect(driversOf(env.HOME)).toEqual([]), 10_000);
});

test.each(["node", "deno"])("on %s, one CLI run observes and the next clicks", async (runtime) => {
  const { env, window, printed } = await testWindow(FORM);
  const { run } = testCli(env, runtime);
  const flags = ["--pid", String(window.pid), "--window-id", String(window.windowId)];
  const { stdout } = await run("desktop", "observe-window", ...flags);
  flags.push("--state-id", stdout.match(/w_\w+/)[0]);
  expect((await run("desktop", "type-text", ...flags, "--text", "a")).stderr).toContain(
    "nobody can be asked",
  );
  expect(await run("desktop", "click", ...flags, "--ref", String(refOf(stdout, OK)))).toMatchObject({
    code: 0,
  });
  expect(await printed).toBe("|\n");
});

test("over MCP, a model sees the screenshot and the user is asked before typing", async () => {
  const { env, window } = await testWindow(FORM);
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
  const asked = vi.fn(() => ({ action: "accept", content: { allow: true } }));
  client.setRequestHandler(ElicitRequestSchema, asked);
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [resolve("dist/cli.js"), "mcp"],
      env: isolatedEnv({ ...env, PI_SEARCH_NATIVE_TOOLS: "desktop" }),
      stderr: "ignore",
    }),
  );
  const desktop = (action, input) =>
    client.callTool({ name: "desktop", arguments: { action, ...window, ...input } });
  const [{ text }, image] = (await desktop("observe_window", { includeScreenshot: true })).content;
  expect(image).toMatchObject({ type: "image", data: expect.stringMatching(/^iVBOR/) });
  await desktop("type_text", {
    stateId: text.match(/stateId (\w+)/)[1],
    ref: refOf(text, "text"),
    text: "Grace",
  });
  expect(asked.mock.lastCall[0].params.message).toMatch(/"Grace".*"Test window"/);
  expect((await desktop("wait", { predicate: { text: "Grace" } })).content[0].text).toContain('text "Grace"');
});

test("an outline is compact and capped, and hides a password that its app does not mask", () => {
  const outline =
    '- frame = "A"\n      - [0] password text "pw" value="pw"\n      - [1] text "a\nb" value="a\nb" [actions=[activate]]\n';
  expect(renderTree(parseTree(outline))).toEqual({
    tree: 'frame "A"\n [0] password text (hidden)\n [1] text "a b"',
    cut: false,
  });
  const long = renderTree(parseTree(outline.repeat(1000)));
  expect(long.cut).toBe(true);
  expect(long.tree.length).toBeLessThanOrEqual(12_000);
});

test("the tool's definition is at most 1,100 characters", () => {
  const { name, description } = desktopTool;
  expect((name + description + JSON.stringify(schemaOf(desktopTool))).length).toBeLessThanOrEqual(1100);
});
