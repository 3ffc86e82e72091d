import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../tests/support/app.ts";
import { against, conformance, KEY } from "../../../tests/support/conformance.ts";
import { FILTERED_QUERY, HIT, PLAIN_QUERY, sentRequest } from "../../../tests/support/search.ts";
import { codex } from "./codex.ts";

const empty = { body: { output: "", results: [] } };

conformance(codex, {
  input: PLAIN_QUERY,
  results: { body: { output: "Prose", results: [{ type: "text_result", ...HIT }] }, parsed: [HIT] },
  empty,
  outOfCredit: { status: 429, body: { error: { type: "usage_limit_reached", resets_at: 4_000_000_000 } } },
  errorInside200: { body: { encrypted_output: "abc" } },
});

test("sends its filters upstream", async () => {
  expect(await sentRequest(codex, FILTERED_QUERY, empty, { CODEX_ACCOUNT_ID: "mine" })).toMatchObject({
    path: "/backend-api/codex/alpha/search",
    headers: { authorization: `Bearer ${KEY}`, "chatgpt-account-id": "mine" },
    fields: {
      commands: { search_query: [{ q: "rust async", recency: 366 }] },
      settings: { filters: { allowed_domains: ["docs.rs", "tokio.rs"], blocked_domains: ["old.tokio.rs"] } },
    },
  });
});

const jwt = (exp: number) => `head.${Buffer.from(JSON.stringify({ exp })).toString("base64url")}.signature`;
const [EXPIRED, CLI, PI] = [1, 4_000_000_000, 4_000_000_001].map(jwt);

function signedIn({ cli, pi, variable = "" }: { cli?: string; pi?: string; variable?: string }) {
  const HOME = scratch();
  const files = {
    ".codex": { OPENAI_API_KEY: "sk-platform", tokens: cli && { access_token: cli, account_id: "cli" } },
    ".pi/agent": { "openai-codex": pi && { type: "oauth", access: pi, accountId: "pi" } },
  };
  for (const [folder, content] of Object.entries(files)) {
    mkdirSync(join(HOME, folder), { recursive: true });
    writeFileSync(join(HOME, folder, "auth.json"), JSON.stringify(content));
  }
  return { HOME, CODEX_ACCESS_TOKEN: variable, OPENAI_API_KEY: "sk-platform" };
}

test.each([
  ["the variable", { variable: KEY, cli: CLI, pi: PI }, KEY, undefined],
  ["codex login", { cli: CLI, pi: PI }, CLI, "cli"],
  ["Pi's login", { pi: PI }, PI, "pi"],
  ["Pi's login once the other has expired", { cli: EXPIRED, pi: PI }, PI, "pi"],
])("uses %s, with its own account", async (_, logins, token, account) => {
  const { headers } = await sentRequest(codex, PLAIN_QUERY, empty, signedIn(logins));
  expect([headers.authorization, headers["chatgpt-account-id"]]).toEqual([`Bearer ${token}`, account]);
});

test.each([
  ["an API key", {}, { code: "not_configured" }],
  ["an expired login", { cli: EXPIRED }, { hint: expect.stringContaining("codex login") }],
])("%s is never sent", async (_, logins, failure) => {
  const { call, requests } = await against(codex, [empty], { env: signedIn(logins) });
  await expect(call(PLAIN_QUERY)).rejects.toMatchObject(failure);
  expect(requests).toEqual([]);
});
