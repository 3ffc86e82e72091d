import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { prove } from "../chrome/protocol.ts";
import { Bridge, post } from "../runtime/browser/companion/bridge.ts";
import { checkDestination } from "../runtime/browser/companion/destination.ts";
import { Grant } from "../runtime/browser/companion/grant.ts";
import { companionSession } from "../runtime/browser/companion/index.ts";
import { requireBrowser } from "../runtime/browser/find.ts";
import { Browsers } from "../runtime/browser/port.ts";
import { BROWSER_EXECUTABLE } from "../runtime/browser/settings.ts";
import { loadSettings } from "../runtime/config/load.ts";
import { scratch } from "./support/app.ts";
import { freePort, installed, usersBrowser } from "./support/companion.ts";
import { send, serve } from "./support/loopback.ts";
import { testPi } from "./support/pi.ts";
import { needsPrograms } from "./support/programs.ts";

needsPrograms("chromium");

const SLOW = { timeout: 120_000 };
const OTHER_ID = "a".repeat(32);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** One server under two hostnames. */
async function twoSites() {
  const site = await serve(({ url, headers }, response) => {
    if (url.pathname === "/away") return response.writeHead(302, { location: `${other}/redirected` }).end();
    response.setHeader("set-cookie", "login=crumb; HttpOnly");
    const body = `<title>Shop</title><h1>${headers.cookie ? "Signed in" : "Guest"}</h1>
      <input aria-label="Name"><button onclick="this.textContent='Saved'">Save</button>
      <a href="${other}/linked">Elsewhere</a> <a href="/popup" target="_blank">Pop-up</a>`;
    const frame = url.pathname === "/framed" ? `<iframe src="${other}/frame"></iframe>` : "";
    send(response, "text/html", body + frame);
  });
  const other = site.origin.replace("127.0.0.1", "localhost");
  const askedOfOther = () => site.requests.filter(({ headers }) => headers.host.startsWith("localhost"));
  return { ...site, other, askedOfOther };
}

describe("the real extension", () => {
  test("works in one tab on one hostname, and says when the browser changes", SLOW, async () => {
    const { folder, settings, settingsWith } = await installed();
    const { origin, other, askedOfOther } = await twoSites();
    const browser = await usersBrowser(folder.path);
    const warnings = [];
    const port = new Browsers().portFor(settings, AbortSignal.any([]), (_code, text) => warnings.push(text));
    expect(companionSession(settings)).toBeUndefined();

    const grant = await Grant.authorize(folder, settings, { ttlMs: 600_000 });
    expect((await folder.pairing()).extensionId).toMatch(/^[a-p]{32}$/);
    const session = await port.session();
    expect([session.kind, session.context.pages()]).toEqual(["chrome", []]);
    expect(warnings.splice(0)).toEqual([expect.stringContaining("the user's own browser")]);

    const page = await session.context.newPage();
    await session.goto(page, origin);
    await session.goto(page, `${origin}/framed`);
    await page.getByLabel("Name").fill("Ada");
    await page.getByRole("button").click();
    const snapshot = await page.ariaSnapshot({ mode: "ai" });
    for (const text of ["Signed in", "Ada", "Saved", "Not loaded"]) expect(snapshot).toContain(text);
    expect((await page.screenshot()).subarray(1, 4).toString()).toBe("PNG");
    await expect(session.context.cookies()).rejects.toThrow("does not offer Storage.getCookies");
    await expect(session.context.newPage()).rejects.toThrow("only one tab");

    await page.getByText("Elsewhere").click();
    await page.waitForURL(`${other}/linked`);
    expect(session.navigationFailure(page).message).toContain("localhost was not loaded");
    await expect(session.goto(page, `${origin}/away`)).rejects.toThrow("stays on 127.0.0.1");
    await expect(page.goto("chrome://version")).rejects.toThrow("only http(s)");
    expect(askedOfOther()).toEqual([]);
    await session.goto(page, other);
    expect(await page.textContent("h1")).toBe("Guest");
    // Whether it comes from the history cache or the network, the earlier site stays out of reach.
    await session.goto(page, origin);
    await page.goBack();
    await eventually(() => expect(page.url()).not.toContain(origin));
    await eventually(async () => expect(await page.content()).not.toContain("Shop"));
    await session.goto(page, origin);
    await page.getByText("Pop-up").click();
    await eventually(() => expect(session.takeRefusals().join()).toContain("new tab"));
    expect(session.context.pages()).toHaveLength(1);

    const closed = await companionSession(await settingsWith({ NORTHSTAR_ALLOW_RANGES: undefined }));
    await expect(closed.goto(page, origin)).rejects.toMatchObject({ code: "ssrf_denied" });

    await port.closeSession();
    const next = await port.session();
    const nextPage = await next.context.newPage();
    await next.goto(nextPage, origin);
    expect(await nextPage.textContent("h1")).toBe("Signed in");
    grant.end("it was revoked");
    expect(await port.current()).toBeUndefined();
    expect(warnings).toEqual([expect.stringMatching(/it was revoked.*isolated browser/)]);
    await eventually(() => expect(nextPage.isClosed()).toBe(true));

    const brief = await Grant.authorize(folder, settings, { ttlMs: 200 });
    await eventually(() => expect(brief.ending).toBe("it expired"));
    const endless = await Grant.authorize(folder, settings, { ttlMs: Number.POSITIVE_INFINITY });
    await browser.quit();
    await eventually(() => expect(endless.ending).toBe("the browser disconnected"));
    expect(companionSession(settings)).toBeUndefined();
  });

  test("enforces its own limits, whatever the bridge sends", SLOW, async () => {
    const secret = "a secret that the operator chose";
    const { folder, port } = await installed({ PI_SEARCH_CHROME_PAIRING_SECRET: secret });
    const { origin } = await twoSites();
    await usersBrowser(folder.path);

    const stranger = await Bridge.listen({ port, secret: "another secret" });
    await eventually(() => expect(stranger.refusal).toContain("did not prove"));
    expect(await stranger.peer(0)).toBeUndefined();
    stranger.close();
    const pinned = await Bridge.listen({ port, secret }, OTHER_ID);
    await eventually(() => expect(pinned.refusal).toContain(`only ${OTHER_ID} may connect`));
    pinned.close();

    const unproved = await serve((_request, response) => response.end());
    await unproved.stop();
    const sockets = new WebSocketServer({ server: unproved.server.listen(port, "127.0.0.1") });
    const [early] = await once(sockets, "connection");
    const heard = [];
    early.on("message", (data) => heard.push(JSON.parse(data).type));
    post(early, { type: "lease", ms: 60_000 });
    post(early, { type: "cdp", command: { id: 1, method: "Browser.getVersion" } });
    await once(early, "close");
    expect(heard).not.toContain("cdp");
    await unproved.stop();

    const bridge = await Bridge.listen({ port, secret });
    onTestFinished(() => bridge.close());
    const { socket } = await bridge.peer(60_000);
    const seen = [];
    socket.on("message", (data) => seen.push(JSON.parse(data).message));
    post(socket, { type: "lease", ms: 60_000 });
    let lastId = 0;
    const ask = (method, params?, sessionId?) => {
      const id = ++lastId;
      post(socket, { type: "cdp", command: { id, method, params, sessionId } });
      return eventually(() => seen.find((message) => message.id === id) ?? expect.fail(method));
    };
    const { targetId } = (await ask("Target.createTarget")).result;
    for (const path of ["/", "/again"]) await ask("Page.navigate", { url: origin + path }, targetId);
    const withheld =
      "Network.getCookies Storage.getCookies DOMStorage.enable Target.getTargets Fetch.disable";
    for (const method of withheld.split(" ")) {
      for (const sessionId of [targetId, undefined]) {
        expect((await ask(method, {}, sessionId)).error.message).toContain("does not offer");
      }
    }
    expect(seen.map(({ method }) => method)).toContain("Network.responseReceived");
    expect(JSON.stringify(seen)).not.toContain("crumb");

    post(socket, { type: "lease", ms: 100 });
    expect(String((await once(socket, "close"))[1])).toBe("expired");
  });
});

describe("the bridge", () => {
  test("admits only an extension's origin, at its own address, with the secret", async () => {
    const port = await freePort();
    const bridge = await Bridge.listen({ port, secret: "right" });
    onTestFinished(() => bridge.close());
    const dial = (headers) => new WebSocket(`ws://127.0.0.1:${port}/`, { headers });
    const origin = `chrome-extension://${OTHER_ID}`;
    for (const headers of [
      {},
      { origin: "null" },
      { origin: "http://page.test" },
      { origin, host: "page.test" },
    ]) {
      await expect(once(dial(headers), "open")).rejects.toThrow("403");
    }
    expect((await fetch(`http://127.0.0.1:${port}/`, { method: "POST" })).status).toBe(403);

    const socket = dial({ origin });
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "hello", nonce: "n", version: "1" }));
    const { nonce } = JSON.parse((await once(socket, "message"))[0]);
    socket.send(JSON.stringify({ type: "proof", proof: await prove("wrong", "extension", ["n", nonce]) }));
    await once(socket, "close");
    expect(await bridge.peer(0)).toBeUndefined();
  });

  test("grants nothing and stops listening when the pairing window ends", async () => {
    const { folder, settings, port } = await installed();
    const authorizing = Grant.authorize(folder, settings, { ttlMs: 60_000, windowMs: 1 });
    await expect(authorizing).rejects.toThrow("did not connect");
    (await Bridge.listen({ port, secret: "free again" })).close();
  });

  test("a name passes only if all its addresses do", async () => {
    const check = (...addresses) =>
      checkDestination(new URL("https://site.test"), [], async () =>
        addresses.map((address) => ({ address })),
      );
    await expect(check("93.184.216.34")).resolves.toBeUndefined();
    await expect(check("93.184.216.34", "127.0.0.1")).rejects.toMatchObject({ code: "ssrf_denied" });
    await expect(check()).rejects.toThrow("does not resolve");
  });
});

describe("in Pi", () => {
  /** The first `chromium` on this PATH only records what it is asked to open. */
  async function session(port: number, turns = [], env = {}) {
    const bin = scratch();
    writeFileSync(join(bin, "chromium"), '#!/bin/sh\necho "$@" > "$HOME/opened"\n');
    chmodSync(join(bin, "chromium"), 0o755);
    const started = await testPi(turns, {
      PATH: `${bin}:${process.env.PATH}`,
      NORTHSTAR_CHROME_BRIDGE_PORT: `${port}`,
      ...env,
    });
    const flags = ["--offline", "--no-session", "--no-extensions", "-e", resolve("dist/pi.ts")];
    const type = async (...lines) => (await started.pi(...flags, "--model", "mock/m", "-p", ...lines)).stderr;
    const home = started.env.HOME;
    return { ...started, type, home, folder: join(home, ".pi-northstar", "chrome-companion", "chromium") };
  }

  test("installs, authorizes, reports and revokes", SLOW, async () => {
    const { type, home, folder } = await session(await freePort());
    const first = await type("/chrome-install chromium", "/chrome status");
    expect(first).toContain(`The companion for Chromium is in ${folder}`);
    expect(first).toContain("Not authorized.");
    await eventually(() => expect(readFileSync(join(home, "opened"), "utf8")).toBe("chrome://extensions\n"));
    expect(statSync(join(folder, "bridge.json")).mode & 0o777).toBe(0o600);

    await usersBrowser(folder);
    // Pi exits with the last grant still live, which its shutdown must end.
    const lines = [
      "/chrome-authorize",
      "/chrome doctor",
      "/chrome revoke",
      "/chrome",
      "/chrome-authorize indefinite",
    ];
    const said = await type(...lines);
    expect(said).toContain("one tab of chromium, signed in as you, for the next 15 min");
    expect(said).toMatch(/✓ Paired with extension [a-p]{32}\n✓ The companion is connected/);
    expect(said).toContain("Not authorized: it was revoked.");
    expect(said).toContain("until you revoke it");
  });

  test("the model works in the user's tab, and hears when that ends", SLOW, async () => {
    const { origin } = await twoSites();
    const act = (action, args = {}) => ({ tool: "browser", args: { action, ...args } });
    const granted = [
      act("navigate", { url: origin }),
      act("navigate", { url: `${origin}/framed` }),
      act("click", { selector: "button" }),
      act("back"),
      act("click", { selector: "a:not([target])" }),
      ...[act("evaluate", { expression: "document.cookie" }), act("html"), act("cookies"), act("close")],
    ];
    const turns = [...granted, "done", act("navigate", { url: origin }), "done"];
    const { type, folder, model } = await session(await freePort(), turns, {
      PI_SEARCH_NATIVE_TOOLS: "browser",
      PI_SEARCH_BROWSER_ALLOW_SENSITIVE: "1",
      [BROWSER_EXECUTABLE.name]: requireBrowser(await loadSettings(scratch(), { PATH: process.env.PATH })),
    });
    await type("/chrome-install chromium");
    await usersBrowser(folder);
    await type("/chrome-authorize", "go", "/chrome revoke", "again");
    const { messages } = model.bodies().at(-1);
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    const refused = /is not offered in the user's own Chrome/;
    const expected = [/the user's own browser/, /Signed in/, /Saved/, /Shop/, /stays on 127\.0\.0\.1/];
    expect(results).toEqual(
      [...expected, refused, refused, refused, /closed/i, /it was revoked/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    expect(results.at(-1)).toContain("Guest");
  });

  test("explains bad arguments, a missing companion and a busy port", SLOW, async () => {
    const { origin } = await serve(() => {});
    const { type, folder } = await session(Number(new URL(origin).port));
    const bad = ["/chrome-install ../x", "/chrome-authorize 121m", "/chrome-authorize edge", "/chrome on"];
    const said = await type(...bad, "/chrome-install chromium", "/chrome-authorize 1m", "/chrome doctor");
    expect(said).toContain('"../x" is not a browser family.');
    expect(said).toContain("Use 1m to 120m, or indefinite.");
    expect(said).toContain("The companion is not installed for edge. Run /chrome-install edge.");
    expect(said).toContain("It takes: status, doctor, revoke.");
    expect(said.match(/port, 127\.0\.0\.1:\d+, is in use/g)).toHaveLength(2);
    expect(existsSync(join(folder, "background.js"))).toBe(true);
  });
});
