import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/* Shared with bench/crash.ts, and so free of vitest. */

export const MOCK_KEY = "sk-mock-0123456789";

export interface ModelCall {
  prompt: string;
  authorization: string | undefined;
  body: object;
}

/** An OpenAI-compatible server on loopback, registered in `agentDir` as `mock/m`. */
export async function mockModel(
  agentDir: string,
  answer: (prompt: string, response: ServerResponse) => unknown,
): Promise<{ calls: ModelCall[]; stop(): void }> {
  const calls: ModelCall[] = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => undefined);
    if (!sent) return;
    const body = JSON.parse(sent);
    const { content } = body.messages.at(-1);
    const prompt = typeof content === "string" ? content : content[0].text;
    calls.push({ prompt, authorization: request.headers.authorization, body });
    await answer(prompt, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const provider = { baseUrl, api: "openai-completions", models: [{ id: "m" }] };
  const providers = {
    mock: { ...provider, apiKey: MOCK_KEY },
    keyless: { ...provider, apiKey: "$UNSET_KEY" },
  };
  mkdirSync(agentDir, { recursive: true });
  writeFileSync(join(agentDir, "models.json"), JSON.stringify({ providers }));
  return { calls, stop: () => server.close().closeAllConnections() };
}

export function sendCompletion(response: ServerResponse, content: string, finish = "stop"): void {
  const events = [
    { choices: [{ index: 0, delta: { role: "assistant", content } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: finish }],
      usage: { prompt_tokens: 3, completion_tokens: 7 },
    },
  ].map((event) => JSON.stringify(event));
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end([...events, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
}

export interface Served {
  pid: number;
  kill(signal: NodeJS.Signals): void;
  exit: Promise<{ code: number | null; stderr: string }>;
}

/** The built `broker serve`, once it is ready. */
export async function serveBroker(
  [program = "", ...runtimeArgs]: string[],
  projectId: string,
  env: NodeJS.ProcessEnv,
): Promise<Served> {
  const args = [...runtimeArgs, resolve("dist/cli.js"), "broker", "serve", "--project-id", projectId];
  const host = spawn(program, args, { env, cwd: env.HOME, stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  const exit = once(host, "close").then(([code]) => ({ code, stderr }));
  await new Promise<void>((ready, fail) => {
    host.stderr.on("data", (chunk) => {
      stderr += chunk;
      if (stderr.includes("Serving project")) ready();
    });
    exit.then(() => fail(new Error(`broker serve ended: ${stderr}`)), fail);
  });
  return { pid: host.pid ?? Number.NaN, kill: (signal) => host.kill(signal), exit };
}

export interface Process {
  pid: number;
  parent: number;
  group: number;
  command: string;
}

function liveProcesses(): Process[] {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="], { encoding: "utf8" });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(
    ([, pid, parent, group, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      command,
    }),
  );
}

export function childrenOf(pid: number): Process[] {
  return liveProcesses().filter(({ parent }) => parent === pid);
}

/** What still lives in the groups that these processes led, given up to `patienceMs` to end. */
export async function survivors(leaders: Process[], patienceMs = 20_000): Promise<Process[]> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const left = liveProcesses().filter(({ group }) => leaders.some(({ pid }) => pid === group));
    if (left.length === 0 || Date.now() >= deadline) return left;
    await sleep(25);
  }
}
