import { createHash } from "node:crypto";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { article, scratch, testApp } from "../../tests/support/app.ts";
import { send, serve } from "../../tests/support/loopback.ts";

const PNG = Buffer.from("89504e470d0a1a0a0000000d4948445200000002000000030806000000", "hex");

async function readBody(type: string, body: string | Uint8Array, input = {}, status = 200) {
  const { origin } = await serve((_, response) => send(response, type, body, status));
  const result = await testApp().call("fetch.read", { url: `${origin}/a.md`, ...input });
  return { ...result, document: result.data.documents[0] };
}

test("a repeat read comes from the cache, unless fresh", async () => {
  const site = await serve((_, response) => send(response, "text/plain", `visit ${site.requests.length}`));
  const { call } = testApp();
  const read = async (input = {}) =>
    (await call("fetch.read", { url: site.origin, ...input })).data.documents[0];
  const first = await read();
  expect(first.sha256).toBe(createHash("sha256").update("visit 1").digest("hex"));
  expect(await read()).toEqual({ ...first, cached: true });
  expect(await read({ fresh: true })).toMatchObject({ content: "visit 2" });
});

test.each([
  ["application/json", '{"id": 12345678901234567890}', '{"id": 12345678901234567890}'],
  ["text/plain", "a\x1b[31mb\x07", "ab"],
  ["application/octet-stream", "# Title\n\n*text*", "# Title\n\n*text*"],
  ["Text/HTML", article("T", "<p>Hello</p>"), "# T\n\nHello"],
  ["text/plain; charset=gbk", Buffer.from("d6d0cec4", "hex"), "中文"],
  ["text/html", Buffer.from('<meta charset="Shift_JIS"><p>\x93\xfa\x96\x7b\x8c\xea', "latin1"), "日本語"],
  ["text/plain", PNG, "An image (image/png, 2 × 3 pixels, 29 bytes). What it shows was not read."],
])("reads %s as what it is", async (type, body, content) => {
  expect((await readBody(type, body)).document).toMatchObject({ status: "complete", content });
});

test("binary never reaches the output", async () => {
  const { document, outcome } = await readBody("text/html", Buffer.from("PK\x03\x04\0\0\0\0secret"));
  expect([outcome, document.status, document.content]).toEqual(["failed", "unreadable", ""]);
});

test("raw mode returns the body as sent, even of an error", async () => {
  expect((await readBody("text/html", "<b>gone</b>", { mode: "raw" }, 404)).document).toMatchObject({
    status: "not_found",
    content: "<b>gone</b>",
  });
});

test("one stalled URL fails at the deadline while the others return", async () => {
  const { origin } = await serve(
    ({ url }, response) => url.pathname === "/ok" && send(response, "text/plain", "ok"),
  );
  const { call } = testApp({ env: { NORTHSTAR_FETCH_TIMEOUT_MS: "1500" } });
  expect(await call("fetch.read", { urls: [`${origin}/stall`, `${origin}/ok`] })).toMatchObject({
    outcome: "partial",
    data: { documents: [{ status: "failed", error: { code: "timeout" } }, { content: "ok" }] },
  });
});

test("a failed read is not cached, and a signed-in one never reaches the disk", async () => {
  const site = await serve(({ headers }, response) =>
    send(
      response,
      "text/plain",
      headers.authorization ? "members only" : "no",
      headers.authorization ? 200 : 403,
    ),
  );
  const { call, env } = testApp();
  for (const _ of [1, 2]) expect((await call("fetch.read", { url: site.origin })).error.code).toBe("blocked");
  expect(site.requests).toHaveLength(2);

  const signedIn = await call("fetch.read", { url: site.origin.replace("//", "//me:hunter2@") });
  expect(JSON.stringify(signedIn)).not.toContain("hunter2");
  const { responseId } = signedIn.data;
  expect((await call("fetch.read", { responseId })).data.documents[0].content).toBe("members only");
  expect((await testApp({ env }).call("fetch.read", { responseId })).error.code).toBe("not_found");
});

test("reads still work, with a warning, when the store is damaged, and the file is left alone", async () => {
  const { call, home } = testApp();
  writeFileSync(join(home, "store.db"), "not a database, but somebody's notes");
  writeFileSync(join(home, "my notes.txt"), "\ufeffhello");
  const { data, warnings } = await call("fetch.read", { url: "my notes.txt" });
  expect([data.documents[0].content, warnings.map(({ code }) => code)]).toEqual([
    "hello",
    ["store_unavailable"],
  ]);
  expect((await call("fetch.read", { responseId: data.responseId })).outcome).toBe("success");
  expect(readFileSync(join(home, "store.db"), "utf8")).toBe("not a database, but somebody's notes");
});

test("each authority reaches only its own files", async () => {
  const cwd = scratch();
  const outside = join(scratch(), "outside.png");
  for (const file of [join(cwd, "a.png"), join(cwd, "a.txt"), outside]) writeFileSync(file, PNG);
  symlinkSync(outside, join(cwd, "link.png"));
  const statuses = (authority) => {
    const { call } = testApp({ authority, cwd, env: { PI_SEARCH_NATIVE_TOOLS: "fetch" } });
    const read = async (url) => (await call("fetch.read", { url })).status;
    return Promise.all(["a.png", "a.txt", `file://${outside}`, "link.png"].map(read));
  };
  expect(await statuses("operator")).toEqual([200, 200, 200, 200]);
  expect(await statuses("model")).toEqual([200, 403, 403, 403]);
  expect(await statuses("remote")).toEqual([403, 403, 403, 403]);
});
