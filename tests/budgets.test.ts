import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { testApp } from "./support/app.ts";
import { testCli } from "./support/cli.ts";
import { sendJson, serve } from "./support/loopback.ts";
import { writeFileIn, writeTools } from "./support/tools.ts";

async function tavily(...statuses: number[]) {
  const vendor = await serve((_, response) =>
    sendJson(response, { results: [{ url: "https://a.test/" }] }, statuses.shift()),
  );
  return {
    ...vendor,
    env: {
      TAVILY_API_KEY: "key-12345",
      NORTHSTAR_BASE_URL_TAVILY: vendor.origin,
      PI_SEARCH_WEB_BACKENDS: "tavily",
    },
  };
}
const limitOf = (limit, period = "month") => ({
  providers: { tavily: { budget: { mode: "hard", limit, period, unit: "credit" } } },
});

async function searcher(tools, ...statuses) {
  const { env, requests } = await tavily(...statuses);
  const { call, home } = testApp({ env });
  writeTools(home, "global", tools);
  const search = async () => (await call("search.web", { query: "q" })).error?.code ?? "ok";
  return { search, home, requests };
}

test("20 processes against a limit of 5 make exactly 5 calls", async () => {
  const { env, requests } = await tavily();
  const { json, home } = testCli(env);
  writeTools(home, "global", limitOf(5));
  const results = await Promise.all(Array.from({ length: 20 }, () => json("search", "q")));
  expect([requests.length, results.filter(({ error }) => error?.code === "budget_exceeded").length]).toEqual([
    5, 15,
  ]);
  expect((await json("providers")).data.providers[0]).toMatchObject({
    budget: "5 of 5 credits a month",
    calls: 5,
  });
});

test("a refusal is refunded, and a server error is not", async () => {
  const { search } = await searcher(limitOf(2), 401, 500);
  expect([await search(), await search(), await search()]).toEqual([
    "authentication_required",
    "ok",
    "budget_exceeded",
  ]);
});

test("a day ends at midnight UTC", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2030-01-01T23:59:00Z") });
  onTestFinished(() => vi.useRealTimers());
  const { search } = await searcher(limitOf(1, "day"));
  expect([await search(), await search()]).toEqual(["ok", "budget_exceeded"]);
  vi.advanceTimersByTime(61_000);
  expect(await search()).toBe("ok");
});

test("an unreadable ledger stops paid calls and is left alone", async () => {
  const { search, home, requests } = await searcher({});
  const file = writeFileIn(home, "usage.db", "not a database");
  expect([await search(), requests, readFileSync(file, "utf8")]).toEqual([
    "ledger_unavailable",
    [],
    "not a database",
  ]);
});

test("usage.json is imported once", async () => {
  const { search, home } = await searcher(limitOf(5));
  const tavily = {
    used: 3,
    unit: "credit",
    period: "month",
    periodKey: new Date().toISOString().slice(0, 7),
  };
  writeFileIn(home, ".pi/agent/cache/pi-tools/usage.json", { version: 2, counters: { tavily } });
  expect([await search(), await search(), await search()]).toEqual(["ok", "ok", "budget_exceeded"]);
});
