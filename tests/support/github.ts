import { testApp } from "./app.ts";
import { testCli } from "./cli.ts";
import { type Seen, serve } from "./loopback.ts";

export const TOKEN = "ghp_marker0123456789";
const WEB = "https://github.com/acme/rocket";
const when = (day: number) => `2026-01-0${day}T10:00:00Z`;
const user = (login: string) => ({ login });

export const repository = {
  full_name: "acme/rocket",
  html_url: WEB,
  private: false,
  description: "Goes up",
  default_branch: "main",
  size: 10,
  stargazers_count: 1200,
  forks_count: 3,
  language: "Rust",
  license: { spdx_id: "MIT" },
  pushed_at: when(2),
};

export function file(path: string, content: string | Uint8Array) {
  const bytes = Buffer.from(content);
  const wrapped = bytes.toString("base64").replace(/.{60}/g, "$&\n");
  return {
    type: "file",
    name: path.split("/").at(-1),
    path,
    sha: "f1",
    size: bytes.length,
    encoding: "base64",
    content: wrapped,
  };
}

export const issue = {
  number: 1,
  title: "It leaks",
  html_url: `${WEB}/issues/1`,
  state: "open",
  user: user("ann"),
  body: "Fuel drips out.",
  labels: [{ name: "bug" }],
  comments: 2,
  created_at: when(1),
};
export const pull = {
  ...issue,
  number: 2,
  title: "Seal it",
  html_url: `${WEB}/pull/2`,
  state: "closed",
  merged_at: when(5),
  head: { label: "bob:seal" },
  base: { label: "acme:main" },
};
export const remark = (login: string, day: number, body: string) => ({
  user: user(login),
  created_at: when(day),
  body,
});
const change = {
  filename: "tank.rs",
  status: "modified",
  additions: 1,
  deletions: 1,
  patch: "@@ -1 +1 @@\n-open\n+shut",
};
const release = {
  tag_name: "v1/final",
  name: null,
  html_url: `${WEB}/releases/tag/v1/final`,
  body: "First flight.",
  draft: false,
  prerelease: false,
  assets: [{ browser_download_url: `${WEB}/rocket.zip`, size: 5 }],
};
const commit = {
  sha: "abc1234",
  html_url: `${WEB}/commit/abc1234`,
  author: null,
  commit: { message: "Shut the valve\n\nIt leaked.", author: { name: "Bob", date: when(3) } },
};
const workflow = {
  id: 7,
  name: "CI",
  path: ".github/workflows/ci.yml",
  state: "active",
  html_url: `${WEB}/ci`,
};
const run = {
  id: 30000000001,
  name: "CI",
  html_url: `${WEB}/actions/runs/30000000001`,
  status: "completed",
  conclusion: "failure",
  event: "push",
  head_sha: "abc1234",
  created_at: when(3),
};
const found = (item: object) => ({ total_count: 1, incomplete_results: false, items: [item] });

/** A reply other than a plain 200 of JSON. */
export class Wire {
  readonly reply;
  constructor(body: unknown, status = 200, headers = {}) {
    this.reply = { body, status, headers };
  }
}
export const withNext = (body: unknown) =>
  new Wire(body, 200, { link: '<https://api.github.com/repositories/1/x?page=2>; rel="next"' });

/** By path. One that has no leading slash is under /repos/acme/rocket. */
const ROUTES = {
  "": repository,
  readme: file("README.md", "# Rocket\n\nLight the fuse."),
  "contents/src/tank.rs": file("src/tank.rs", "one\ntwo é\nthree\nfour\n"),
  "git/trees/main": {
    truncated: false,
    tree: [
      { path: "README.md", type: "blob", size: 25 },
      { path: "src", type: "tree" },
    ],
  },
  issues: [issue, { ...pull, pull_request: {} }],
  "issues/1": issue,
  "issues/1/comments": [remark("bob", 2, "Which tank?"), { ...remark("", 3, "The left."), user: null }],
  "issues/2": { ...pull, pull_request: {} },
  "issues/2/comments": [remark("ann", 4, "Thanks.")],
  pulls: [pull],
  "pulls/2": pull,
  "pulls/2/reviews": [{ user: user("cy"), state: "APPROVED", submitted_at: when(3), body: "" }],
  "pulls/2/comments": [
    { ...remark("cy", 2, "Why shut?"), path: "tank.rs", line: 1, diff_hunk: change.patch },
  ],
  "pulls/2/files": [change],
  releases: [release],
  "releases/latest": release,
  "releases/tags/v1%2Ffinal": release,
  commits: [commit],
  "commits/abc1234": { ...commit, files: [change] },
  "actions/workflows": { total_count: 1, workflows: [workflow] },
  "actions/workflows/ci.yml": workflow,
  "actions/workflows/ci.yml/runs": { total_count: 1, workflow_runs: [run] },
  "actions/runs/30000000001": run,
  "actions/runs/30000000001/jobs": {
    total_count: 1,
    jobs: [{ ...run, name: "test", steps: [{ name: "Ignite", conclusion: "failure" }] }],
  },
  "/search/repositories": found(repository),
  "/search/code": found({
    path: "tank.rs",
    html_url: `${WEB}/blob/main/tank.rs`,
    repository,
    text_matches: [{ fragment: "fn drain()" }],
  }),
};

/** GitHub's API on loopback, with the app and the built CLI pointed at it. A route may be a function of the request. */
export async function testGithub(routes = {}, extraEnv = {}) {
  const server = await serve((seen: Seen, response) => {
    const route = { ...ROUTES, ...routes }[seen.url.pathname.replace(/^\/repos\/acme\/rocket\/?/, "")];
    const answer =
      (typeof route === "function" ? route(seen) : route) ?? new Wire({ message: "Not Found" }, 404);
    const { body, status, headers } = (answer instanceof Wire ? answer : new Wire(answer)).reply;
    response
      .writeHead(status, headers)
      .end(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));
  });
  const env = { NORTHSTAR_BASE_URL_GITHUB: server.origin, ...extraEnv };
  // Where the API fails, fetch turns to github.com itself, which a test must never reach.
  const loopbackOnly = (url: string, init: RequestInit) =>
    url.startsWith(`${server.origin}/`)
      ? fetch(url, init)
      : Promise.reject(new Error(`${url} is not the test's server`));
  return { ...server, ...testApp({ env, fetch: loopbackOnly }), cli: testCli(env) };
}
