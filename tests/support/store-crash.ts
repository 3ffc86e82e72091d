import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { seeded } from "../../scripts/reader-model/random.ts";
import { writeTools } from "./tools.ts";

const PROCESSES = 16;
const WORKER = fileURLToPath(new URL("store-worker.ts", import.meta.url));
const EXPECTED_CODES = new Set(["budget_exceeded", "budget_low"]);

export interface StressReport {
  kills: number;
  acknowledged: number;
  /** As the server counted them. */
  paidCalls: number;
  /** As the ledger did. A call that is killed before it is sent stays counted. */
  recordedCalls: number;
  faults: Record<"lost" | "damage" | "unexpected", string[]>;
}

/**
 * Keeps 16 processes at work on a new store and ledger, killing one with SIGKILL after every few requests,
 * until `kills` are made and the budget is spent. The seed fixes the choices; the scheduler adds its own.
 */
export async function stressStore(
  home: string,
  { kills, budget, seed }: { kills: number; budget: number; seed: number },
): Promise<StressReport> {
  const random = seeded(seed);
  const responseIds = new Set<string>();
  const unexpected: string[] = [];
  let paidCalls = 0;
  let spent = false;

  const server = createServer(({ url }, response) => {
    const isSearch = url === "/search";
    if (isSearch) paidCalls++;
    const results = [{ url: `https://hit.test/${paidCalls}`, title: "A hit", content: "A writer." }];
    response.setHeader("content-type", isSearch ? "application/json" : "text/plain");
    response.end(
      isSearch ? JSON.stringify({ results }) : `A writer appends ${url} to the log.\n\n`.repeat(200),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const limit = { mode: "hard", limit: budget, period: "lifetime", unit: "credit" };
  writeTools(home, "global", { providers: { tavily: { budget: limit } } });
  writeFileSync(join(home, "empty.env"), "");
  const env = {
    HOME: home,
    PI_SEARCH_STATE_DIR: home,
    PI_SEARCH_ENV_PATH: join(home, "empty.env"),
    PI_SEARCH_WEB_BACKENDS: "tavily",
    NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32",
    NORTHSTAR_BASE_URL_TAVILY: origin,
    TAVILY_API_KEY: "key-12345",
  };

  const endings: Promise<unknown>[] = [];
  const crashed = new AbortController();
  function startWorker(): ChildProcess {
    const args = [WORKER, origin, `w${endings.length}`];
    const child = spawn(process.execPath, args, { env, cwd: home, stdio: ["ignore", "pipe", "inherit"] });
    createInterface(child.stdout).on("line", (line) => {
      const { responseId, codes } = JSON.parse(line) as { responseId?: string; codes: string[] };
      if (responseId) responseIds.add(responseId);
      spent ||= codes.includes("budget_exceeded");
      unexpected.push(...codes.filter((code) => !EXPECTED_CODES.has(code)));
    });
    child.on("exit", (code) => code !== null && crashed.abort(`A worker exited with ${code}.`));
    endings.push(once(child, "close"));
    return child;
  }

  const workers = Array.from({ length: PROCESSES }, startWorker);
  let made = 0;
  try {
    for (; made < kills || !spent; made++) {
      for (let left = 1 + random() * 12; left > 0; left--) await once(server, "request", crashed);
      await sleep(random() * 20);
      const victim = Math.floor(random() * PROCESSES);
      workers[victim]?.kill("SIGKILL");
      workers[victim] = startWorker();
    }
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
    await Promise.all(endings);
    server.close();
  }
  const { recordedCalls, ...faults } = inspect(home, responseIds);
  const counts = { kills: made + PROCESSES, acknowledged: responseIds.size, paidCalls, recordedCalls };
  return { ...counts, faults: { ...faults, unexpected } };
}

function inspect(
  home: string,
  responseIds: Set<string>,
): { recordedCalls: number; lost: string[]; damage: string[] } {
  using store = new DatabaseSync(join(home, "store.db"));
  using ledger = new DatabaseSync(join(home, "usage.db"));
  const texts = store.prepare(
    `SELECT 1 FROM responses, json_each(source_ids) AS source JOIN snapshots ON snapshots.id = source.value
      WHERE responses.id = ? AND content LIKE '%A writer%'`,
  );
  const checks = [store, ledger].flatMap((database) => [
    ...database.prepare("PRAGMA integrity_check").all(),
    ...database.prepare("PRAGMA foreign_key_check").all(),
  ]);
  return {
    recordedCalls: Number(ledger.prepare("SELECT total(micros) / 1e6 AS calls FROM spending").get()?.calls),
    lost: [...responseIds].filter((id) => !texts.get(id)),
    damage: checks.filter((row) => row.integrity_check !== "ok").map((row) => JSON.stringify(row)),
  };
}
