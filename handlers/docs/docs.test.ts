import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testApp } from "../../tests/support/app.ts";
import { conformance } from "../../tests/support/conformance.ts";
import { sendJson, serve } from "../../tests/support/loopback.ts";
import { findLibraries, readLibrary } from "./context7.ts";
import { closestTag } from "./matching.ts";

const next = { id: "/vercel/next.js", title: "Next.js", versions: ["v14.3.0", "v15_1_8"] };
const snippets = (code: string) => ({
  codeSnippets: [{ codeTitle: "Use", codeList: [{ language: "js", code }] }],
  infoSnippets: [],
});

conformance(findLibraries, {
  input: { libraryName: "next", query: "cache" },
  results: { body: { results: [next] }, parsed: [next] },
  empty: { body: { results: [] } },
});
conformance(readLibrary, {
  input: { libraryId: next.id, query: "cache" },
  results: { body: snippets("```"), parsed: { markdown: "## Use\n\n````js\n```\n````" } },
});

async function project(locked: string) {
  const { origin } = await serve(({ url }, response) => {
    const id = url.searchParams.get("libraryId");
    if (!id) return sendJson(response, { results: [{ id: "/a/next-auth" }, next] });
    if (id === "/zeit/next.js" || id === "/a/loop")
      return sendJson(response, { redirectUrl: id === "/a/loop" ? id : next.id }, 301);
    if (id === "/a/new") return sendJson(response, { message: "Not finalized" }, 202);
    sendJson(response, snippets(`docs of ${id};`));
  });
  const { call, home } = testApp({ env: { NORTHSTAR_BASE_URL_CONTEXT7: origin } });
  const packages = { "node_modules/next": { version: locked } };
  writeFileSync(join(home, "package-lock.json"), JSON.stringify({ packages }));
  return {
    call,
    read: (libraryId: string, more = {}) => call("docs.fetch", { libraryId, query: "q", ...more }),
  };
}

test.each(["next", next.id, "/zeit/next.js"])("%s reads the locked version", async (name) => {
  const { outcome, data } = await (await project("15.1.8")).read(name);
  expect(outcome).toBe("success");
  expect(data.pinned).toEqual({ version: "15.1.8", source: "package-lock.json", matched: true });
  expect(data.documents[0].content).toContain("docs of /vercel/next.js/v15_1_8;");
});

test.each([
  ["14.1.0", "14.3.0"],
  ["1.0.0", "default docs"],
])("a substitute for %s is labelled, on later pages too", async (locked, served) => {
  const { call, read } = await project(locked);
  const { outcome, warnings, data } = await read("next", { maxChars: 10 });
  expect([outcome, warnings[0].code]).toEqual(["degraded", "version_mismatch"]);
  const rest = await call("fetch.read", {
    responseId: data.responseId,
    offset: data.documents[0].nextOffset,
  });
  expect(rest.data.documents[0].title).toContain(`${served} (NOT the ${locked} in package-lock.json)`);
  expect(rest.data.documents[0].content).toContain("docs of");
});

test("a version overrides the lockfile, and doubts and failures are named", async () => {
  const { call, read } = await project("15.1.8");
  expect((await read("next@14.3.0")).data.version).toBe("14.3.0");
  expect((await read("next", { version: "latest" })).data.documents[0].content).toContain("next.js;");
  expect((await read("nxet")).warnings[0].code).toBe("library_guessed");
  expect((await read("/a/new")).error.code).toBe("not_ready");
  expect((await read("/a/loop")).error.message).toContain("keeps redirecting");
  expect((await read("/a")).error.code).toBe("invalid_input");
  expect((await call("docs.search", { libraryName: "next" })).data.results[1]).toMatchObject(next);
});

test("a tag of another package or a prerelease is not the version", () => {
  const tags = ["other@1.2.3", "v1.2.3-rc.1", "pkg@1.2.3"];
  expect(closestTag("1.2.3", tags, ["pkg"])).toBe("pkg@1.2.3");
  expect(closestTag("1.2.3", tags, ["third"])).toBeUndefined();
});
