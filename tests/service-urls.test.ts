import { expect, test } from "vitest";
import { crateRelease } from "../handlers/research/readers/crates.ts";
import { npmRelease } from "../handlers/research/readers/npm.ts";
import { pypiRelease } from "../handlers/research/readers/pypi.ts";
import { testApp } from "./support/app.ts";
import { testCli } from "./support/cli.ts";
import { conformance } from "./support/conformance.ts";
import { send, sendJson, serve } from "./support/loopback.ts";
import { readShared, sharedTest } from "./support/shared.ts";

const SERVICES =
  "STACKOVERFLOW HACKERNEWS NPM PYPI CRATES ARXIV CROSSREF DATACITE OPENALEX SEMANTIC_SCHOLAR PUBMED";
const recorded = (name: string) => readShared(`recorded/sources/${name}`);

/** Every service on one loopback server, which answers by path. */
async function services(replies: Record<string, unknown>) {
  const { origin, requests } = await serve(({ url }, response) => {
    const reply = replies[url.pathname];
    if (reply === undefined) return sendJson(response, { message: "Not Found" }, 404);
    if (typeof reply === "function") return reply(response);
    return reply instanceof Uint8Array ? send(response, "text/plain", reply) : sendJson(response, reply);
  });
  const env = Object.fromEntries(SERVICES.split(" ").map((name) => [`NORTHSTAR_BASE_URL_${name}`, origin]));
  // When an API fails, fetch turns to the page, which must not be the real one.
  const page = () => new Response("The page itself.", { headers: { "content-type": "text/plain" } });
  const { call } = testApp({
    env,
    fetch: async (url, init) => (new URL(url).hostname === "127.0.0.1" ? fetch(url, init) : page()),
  });
  const read = async (url: string, commandId = "research.read") => {
    const result = await call(commandId, { url });
    return {
      ...result,
      content: result.data?.documents[0].content,
      codes: result.warnings.map(({ code }) => code),
    };
  };
  return { env, read, requests };
}

const items = (list: object[], has_more = false) => ({ items: list, has_more });
const post = { question_id: 1, score: 4, creation_date: 1_600_000_000, content_license: "CC BY-SA 4.0" };
const question = { ...post, title: "Is a &lt; b?", tags: ["c"], answer_count: 2, body: "<p>Why?</p>" };
const answer = (answer_id: number, is_accepted = false) => ({
  ...post,
  answer_id,
  is_accepted,
  owner: { display_name: "Ren&#233;" },
  body: `<pre><code>if (a &lt; ${answer_id}) {\n\treturn *p;\n}\n</code></pre>`,
});
const answerIds = (content: string) => [...content.matchAll(/\.com\/a\/(\d+)/g)].map(([, id]) => Number(id));
const THREAD = {
  "/2.3/questions/1": items([question]),
  "/2.3/questions/1/answers": items([answer(2), answer(3, true)]),
};

const NPM = {
  name: "@sea/tide",
  "dist-tags": { latest: "2.0.0" },
  time: { "1.0.0": "2020-01-02T03:04:05.000Z" },
  readme: "Call `tide()`.",
  versions: {
    "1.0.0": { deprecated: "Use 2", license: { type: "MIT" }, engines: ["node"] },
    "2.0.0": { dependencies: { moon: "^1" } },
  },
};
const PYPI = {
  info: {
    name: "tide",
    version: "1.0",
    description: "Tides.",
    yanked: true,
    yanked_reason: "Broken",
    license: null,
  },
  urls: [{ upload_time_iso_8601: "2020-01-02T03:04:05.875222Z" }],
  vulnerabilities: [{ id: "PYSEC-1", fixed_in: ["1.1"], withdrawn: null }],
};
const CRATE = { crate: "tide", num: "1.0.0", yanked: false, license: "MIT", description: null };

conformance(npmRelease, {
  input: { name: "@sea/tide" },
  results: { body: NPM, parsed: { version: "2.0.0" } },
});
conformance(pypiRelease, { input: { name: "tide" }, results: { body: PYPI, parsed: { version: "1.0" } } });
conformance(crateRelease, {
  input: { name: "tide" },
  results: { body: { crate: { description: "Tides" }, versions: [CRATE] }, parsed: { summary: "Tides" } },
});

test("a question has its accepted answer first, exact code and attribution", async () => {
  const { content } = await (await services(THREAD)).read("https://stackoverflow.com/q/1/99");
  expect(answerIds(content)).toEqual([3, 2]);
  expect(content).toContain("if (a < 3) {\n\treturn *p;\n}");
  expect(content).toContain("2020-09-13 by René · CC BY-SA 4.0 · https://stackoverflow.com/a/3");
});

test("the accepted and the linked answer are read even beyond the first page", async () => {
  const { read } = await services({
    "/2.3/questions/1": items([{ ...question, accepted_answer_id: 8, answer_count: 200 }]),
    "/2.3/questions/1/answers": items([answer(2)], true),
    "/2.3/answers/8": items([answer(8, true)]),
    "/2.3/answers/9": items([answer(9)]),
  });
  const result = await read("https://stackoverflow.com/a/9/77");
  expect(answerIds(result.content)).toEqual([8, 9, 2]);
  expect(result).toMatchObject({ outcome: "partial", codes: ["answers_omitted"] });
});

test("a deleted question is not found", async () => {
  const { read } = await services({ "/2.3/questions/1": items([]), "/2.3/questions/1/answers": items([]) });
  expect((await read("https://stackoverflow.com/questions/1")).error.code).toBe("not_found");
});

sharedTest("a recorded question and a recorded poll", async () => {
  const { read } = await services({
    "/2.3/questions/19294359": recorded("stackexchange-question.json"),
    "/2.3/questions/19294359/answers": items([]),
    "/api/v1/items/3746692": recorded("hackernews-item.json"),
  });
  const asked = await read("https://stackoverflow.com/questions/19294359/get-a-key");
  expect(asked.content).toContain("2013-10-10 by user1, edited 2013-10-13");
  const poll = await read("https://news.ycombinator.com/item?id=3746692");
  expect(poll.content).toMatch(/Points: 2423.*## 1 user2, 2012-03-23\n\nI find it.*\n\nI use C#/s);
  expect(poll.outcome).toBe("partial");
});

test("replies keep their place, even under a deleted comment", async () => {
  const reply = { id: 3, author: "bo", text: "<pre><code>  a &amp;&amp; b\n</code></pre>" };
  const story = { id: 1, title: "Tides", children: [{ id: 2, text: null, children: [reply] }] };
  const { read } = await services({ "/api/v1/items/1": story });
  const { content } = await read("https://news.ycombinator.com/item?id=1");
  expect(content).toMatch(/## 1 \(deleted\)\n\n\*\*1\.1 bo\*\*\n\n```\n *a && b/);
});

test("npm: an older version is not passed off with the latest's README", async () => {
  const { read } = await services({ "/@sea%2ftide": NPM });
  const latest = await read("https://www.npmjs.com/package/@sea/tide");
  expect(latest).toMatchObject({ outcome: "success", codes: [] });
  expect(latest.content).toMatch(/^# @sea\/tide 2\.0\.0.*moon \^1.*Call `tide\(\)`/s);
  const older = await read("https://www.npmjs.com/package/%40sea/tide/v/1.0.0");
  expect(older).toMatchObject({ outcome: "partial", codes: ["package_deprecated", "readme_incomplete"] });
  expect(older.content).toMatch(/deprecated\.\*\* Use 2.*2020-01-02.*Licence: MIT.*NOT this version's/s);
  expect((await read("https://npmjs.com/package/@sea/tide/v/constructor")).error.code).toBe("not_found");
});

test("PyPI: a yanked release, with its advisories", async () => {
  const { read } = await services({ "/pypi/tide/1.0/json": PYPI });
  const { content } = await read("https://pypi.org/project/tide/1.0/");
  expect(content).toMatch(/yanked\.\*\* Broken.*PYSEC-1 \(fixed in 1\.1\).*Tides\.$/s);
});

test("crates: the README is followed to its own host, and a missing one is stated", async () => {
  const files = await serve((_, response) => send(response, "text/html", "<p>Use <code>tide</code>.</p>"));
  const { read } = await services({
    "/api/v1/crates/tide": { crate: {}, versions: [CRATE] },
    "/api/v1/crates/tide/1.0.0/readme": (response) =>
      response.writeHead(302, { location: files.origin }).end(),
    "/api/v1/crates/tide/0.1.0": { version: { ...CRATE, num: "0.1.0", yanked: true } },
  });
  expect((await read("https://crates.io/crates/tide")).content).toContain("Use `tide`.");
  const yanked = await read("https://crates.io/crates/tide/0.1.0");
  expect(yanked.codes).toEqual(["package_yanked", "readme_incomplete"]);
});

test.each([
  "https://crates.io/crates/tide/versions",
  "https://www.npmjs.com/package/tide?activeTab=versions",
  "https://pypi.org/project/%zz",
  "https://stackoverflow.com/questions/tagged/c",
  "https://news.ycombinator.com/item?id=../1",
  "https://arxiv.org/pdf/1605.08386",
  "https://tide.test/",
])("%s is left to the page reader", async (url) => {
  const { read, requests } = await services({});
  expect((await read(url)).error.code).toBe("unsupported_action");
  expect(requests).toEqual([]);
});

test("the CLI reads a question", async () => {
  const { run } = testCli((await services(THREAD)).env);
  const { code, stdout } = await run("research", "read", "https://stackoverflow.com/questions/1/is-a-b");
  expect(code).toBe(0);
  expect(stdout).toContain("## Accepted answer (score 4)");
});

test("fetch passes on the API's warnings, and reads the page if the API fails", async () => {
  const { read } = await services({ "/pypi/tide/json": PYPI });
  const served = await read("https://pypi.org/project/tide", "fetch.read");
  expect(served.codes.toSorted()).toEqual(["package_yanked", "read_from_api"]);
  const unserved = await read("https://pypi.org/project/ebb", "fetch.read");
  expect(unserved).toMatchObject({ content: "The page itself.", codes: ["api_failed"] });
});

sharedTest("fetch of an arXiv address says that it is only the abstract", async () => {
  const { read } = await services({ "/api/query": recorded("arxiv-id.xml") });
  const { data, codes } = await read("https://arxiv.org/abs/1605.08386", "fetch.read");
  expect(data.documents[0]).toMatchObject({
    title: "Heat-bath random walks with Markov bases",
    status: "partial",
    content: expect.stringMatching(/PDF: \S+arxiv\.org\/pdf\/1605\.08386.*## Abstract/s),
  });
  expect(codes).toContain("abstract_only");
});

test("a DOI's retraction is a warning, and in the text", async () => {
  const message = { DOI: "10.1000/x", title: ["Tides"], "updated-by": [{ type: "retraction" }] };
  const { read } = await services({ "/works/10.1000/x": { message } });
  const { content, codes } = await read("https://doi.org/10.1000/x");
  expect(content).toContain("retracted");
  expect(codes).toEqual(["retracted", "abstract_only"]);
});
