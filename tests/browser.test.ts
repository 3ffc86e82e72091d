import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { changes } from "../handlers/browser/changes.ts";
import { perform } from "../handlers/browser/perform.ts";
import tool from "../handlers/tools/browser.ts";
import { runTool } from "../handlers/tools/run.ts";
import { schemaOf } from "../handlers/tools/tool.ts";
import { loadSettings } from "../runtime/config/load.ts";
import { testApp } from "./support/app.ts";
import { testCli } from "./support/cli.ts";
import { send, serve } from "./support/loopback.ts";
import { needsPrograms } from "./support/programs.ts";

needsPrograms("chromium");

vi.setConfig({ testTimeout: 180_000, hookTimeout: 60_000 });

const PAGES = {
  "/": `<title>Shop</title><h1>Shop</h1><p>Buy <em>good</em> things</p><p id=out>idle</p>
    <form action=/next><label>Query <input name=q></label></form>
    <label>Secret <input type=password id=pw placeholder=pw oninput="this.setAttribute('value', this.value)"></label>
    <button onclick="pw.type='text'">Reveal</button>
    <select><option>Small<option value=l>Large</select><label><input type=checkbox> Gift</label>
    <details><summary>More</summary>Fine print</details>
    <button onclick="this.remove()">Once</button>
    <button onclick="out.textContent = confirm('Sure?')">Delete</button>
    <button onclick="out.textContent = prompt('Name?')">Rename</button>
    <a href=/next target=_blank>Pop</a> <a href=/next>Next</a> <a href=/file>File</a> <a href=/broken>Broken</a>
    <iframe src=/frame></iframe>`,
  "/next": "<title>Next</title><h1>Second</h1><button>Other</button><p style='height:3000px'>Tall</p>",
  "/frame": `<button onclick="this.after('Framed!')">Inner</button><a href=?up>Up</a>`,
  "/many": `<button onclick="fetch('/next').then(() => out.textContent = 'Arrived')">Go</button><p id=out>Waiting</p>
    ${Array.from({ length: 5000 }, (_, n) => `<a href=/${n}>Link ${n}</a>`).join(" ")}`,
};

function site() {
  return serve(({ url: { pathname } }, response) => {
    if (pathname === "/broken") return response.destroy();
    if (pathname === "/file")
      return response.writeHead(200, { "content-disposition": "attachment; filename=a.csv" }).end("1,2");
    send(response, "text/html", PAGES[pathname] ?? "Lost", pathname in PAGES ? 200 : 404);
  });
}

/** The tool as a model has it, on an open page. */
async function browsing(path = "/", extraEnv = {}) {
  const { origin, requests } = await site();
  const { app, home, env } = testApp({
    env: { PATH: process.env.PATH, PI_SEARCH_NATIVE_TOOLS: "browser", ...extraEnv },
  });
  const engine = { app, settings: await loadSettings(home, env) };
  const call = (args, signal?) => runTool(tool, args, engine, { signal });
  const act = async (action, args = {}) => (await call({ action, ...args })).text;
  const first = await act("navigate", { url: origin + path });
  const ref = (name, text = first) => text.match(new RegExp(`\\[(e\\d+)\\] \\w+ "${name}"`))[1];
  return { origin, requests, call, act, first, ref };
}

test("a form is filled by refs, each reply is what changed, and no password shows", async () => {
  const { act, call, first, ref, origin } = await browsing();
  expect(first).toContain(`Page: Shop <${origin}/>\n# Shop\nBuy good things\nidle`);
  const filled = await act("fill", { selector: ref("Query"), text: "tea" });
  expect(filled).toContain(`+ [${ref("Query")}] textbox "Query" = "tea"`);
  expect(filled).not.toContain("Shop");
  expect(await act("select", { selector: "select", values: "Large" })).toContain('+ option "Large" selected');
  expect(await act("semanticAction", { locator: "label", query: "Gift", verb: "check" })).toContain(
    '"Gift" checked',
  );
  expect(await act("click", { selector: ref("More") })).toContain("+ Fine print");
  expect(await act("click", { selector: ref("Inner") })).toContain("+ Framed!");

  const secret = [
    await act("type", { selector: "#pw", text: "hunter2" }),
    await act("html"),
    await act("click", { selector: ref("Reveal") }),
    await act("html", { selector: "#pw" }),
    await act("snapshot", { compact: false }),
  ].join();
  expect(secret).toContain('"Secret" = "(hidden)"');
  expect(secret).toContain(`link "Next" ${origin}/next`);
  expect(secret).toContain(`link "Up" ${origin}/frame?up`);
  expect(secret).not.toContain("hunter2");

  expect(await act("snapshot", { selector: "form" })).not.toContain("Reveal");
  await act("click", { selector: ref("Once") });
  expect(await act("click", { selector: ref("Once") })).toContain("Error (stale)");
  expect(await act("click", { selector: "button" })).toContain("Error (ambiguous)");
  expect(await act("click", { selector: "a[" })).toContain("Error (invalid_input)");
  expect(await act("click", { selector: "#absent" })).toContain("Error (not_found)");
  expect(await act("press", { selector: ref("Query"), key: "Enter" })).toContain(
    `Page: Next <${origin}/next?q=tea>`,
  );
  expect(await act("click", { selector: ref("Query") })).toContain("Error (stale)");
  expect(await act("scroll", { y: 300 })).toContain("y 300 of");
  const { images } = await call({ op: "observe", what: "screenshot" });
  expect(images).toEqual([{ mimeType: "image/jpeg", data: expect.stringMatching(/^\/9j\//) }]);
  expect(await act("back")).toContain("Page: Shop");
});

test("dialogs, pop-ups, downloads and failed loads are reported", async () => {
  const { act, ref, origin } = await browsing();
  expect(await act("click", { selector: ref("Delete") })).toMatch(/"Sure\?" was dismissed.*\+ false/s);
  expect(await act("click", { selector: ref("Delete"), dialog: "accept" })).toContain("+ true");
  expect(await act("click", { selector: ref("Rename"), dialog: "accept", promptText: "Ada" })).toContain(
    "+ Ada",
  );

  /** On a slow machine, an event may come in a later reply. */
  const clickUntil = async (name, words) => {
    let said = await act("click", { selector: ref(name) });
    while (!said.includes(words)) said += await act("wait", { waitMs: 100 });
    return said;
  };
  const [, saved] = (await clickUntil("File", "Downloaded")).match(/Downloaded to (\S+),/);
  expect(readFileSync(saved, "utf8")).toBe("1,2");

  const said = await clickUntil("Pop", "# Second");
  expect(said).toContain("Tab 2 opened");
  expect(await act("click", { selector: ref("Query") })).toContain("Error (stale)");
  expect(await act("tabs")).toMatch(/1: Shop.*\n2 \(current\): Next/);
  expect(await act("switch_tab", { tab: 1 })).toContain("# Shop");
  expect(await act("close", { tab: 2 })).toContain("Tab 2 closed");
  expect(await act("click", { selector: ref("Broken") })).toContain("Error (network_error)");
  expect(await act("navigate", { url: `${origin}/lost` })).toContain("HTTP 404");
  expect(await act("navigate", { url: `${origin}/file` })).toContain("A download began");
  expect(await act("close")).toContain("Closed");
  expect(await act("get_title")).toContain("Error (no_page)");
});

test("5,000 links come as a capped snapshot whose pages hold them all; then only what changed", async () => {
  const { act, call, first, ref } = await browsing("/many");
  expect(first.length).toBeLessThan(8500);
  let [whole, offset] = ["", 0];
  while (offset !== undefined) {
    const { data } = (await call({ action: "snapshot", offset, maxChars: 50_000 })).result;
    [whole, offset] = [whole + data.text, data.more?.offset];
  }
  expect(new Set(whole.match(/link "Link \d+"$/gm)).size).toBe(5000);
  const replies = await Promise.all([
    act("click", { selector: ref("Go") }),
    act("wait", { text: "Arrived" }),
  ]);
  expect(replies.join()).toContain("- Waiting\n+ Arrived");
  expect(replies.join().length).toBeLessThan(500);
});

test("opt-in actions work once allowed, cookies show no values, and a cancelled call frees the session", async () => {
  const { act, call, origin, requests } = await browsing("/next", { PI_SEARCH_BROWSER_ALLOW_SENSITIVE: "1" });
  await act("set_cookies", { cookies: [{ name: "sid", value: "s3cret", url: origin }] });
  expect(await act("cookies")).toContain("\nsid 127.0.0.1/ session\n");
  const batch = await call({ action: "batch", commands: [["click", "e999"], "evaluate 6*7"] });
  expect([batch.result.outcome, batch.result.data.steps[1].text]).toEqual(["partial", "42"]);

  const cancel = new AbortController();
  const stuck = call(
    { action: "evaluate", expression: "fetch('/began').then(() => new Promise(() => {}))" },
    cancel.signal,
  );
  await vi.waitFor(() => expect(requests.at(-1).url.pathname).toBe("/began"), 60_000);
  expect(requests.at(-1).headers.cookie).toBe("sid=s3cret");
  cancel.abort();
  expect((await stuck).result.outcome).toBe("cancelled");
  expect(await act("get_title")).toContain("Next");
});

test.each([
  ["evaluate", { expression: "1" }, "forbidden"],
  ["set_cookies", { cookies: [] }, "forbidden"],
  ["batch", { commands: ["status"] }, "forbidden"],
  ["job", { steps: ["status", { action: "evaluate", expression: "1" }] }, "forbidden"],
  ["job", { steps: [{ action: "batch", commands: [] }] }, "invalid_input"],
  ["job", { steps: Array(21).fill("status") }, "invalid_input"],
  ["job", { steps: ["fill e1 two words"] }, "invalid_input"],
  ["navigate", { url: "data:text/html,hi" }, "invalid_input"],
  ["wait", { waitMs: 120_001 }, "invalid_input"],
])("%s %j is refused before anything runs", async (action, input, code) => {
  const { error, data } = await testApp().call(`browser.${action}`, input);
  expect([error.code, data]).toEqual([code, undefined]);
});

test.each(["evaluate", "html", "cookies", "set_cookies"])(
  "the user's own Chrome offers no %s",
  async (name) => {
    const session = async () => ({ kind: "chrome" });
    const context = { signal: new AbortController().signal, browser: { session, current: session } };
    await expect(perform({ name, input: {} }, context)).rejects.toMatchObject({ code: "forbidden" });
  },
);

test("the CLI runs a list of steps and saves a screenshot; a lone action says why it can't work", async () => {
  const { origin } = await site();
  const { run, home } = testCli();
  const steps = [`navigate ${origin}`, "screenshot a.png", 'fill input[name=q] "green tea"', "press Enter"];
  const { stdout, stderr } = await run("browser", "job", ...steps);
  expect(stdout + stderr).toContain(`Step 4, press: done\nPage: Next <${origin}/next?q=green+tea>\n# Second`);
  expect(readFileSync(join(home, "a.png"), "latin1").slice(1, 4)).toBe("PNG");
  expect((await run("browser", "click", "e1")).stderr).toContain("browser job");
});

test("a change among repeated lines, or inside a long one, is told briefly", () => {
  expect(changes(["a", "x", "x", "b", "x"], ["a", "x", "y", "b", "x", "c"])).toEqual(["- x", "+ y", "+ c"]);
  const long = (word) => `[e1] ${"so ".repeat(500)}${word}${" on".repeat(500)}`;
  const [, added] = changes([long("old")], [long("new")]);
  expect(added).toMatch(/^\+ \[e1\] .{40,110} new .{40,60}$/);
});

test("the tool's definition is small", () => {
  const { name, description } = tool;
  expect(JSON.stringify({ name, description, parameters: schemaOf(tool) }).length).toBeLessThanOrEqual(1900);
});
