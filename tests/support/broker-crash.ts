import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrokerClient } from "../../runtime/broker/client.ts";
import { hasEnded, type Job } from "../../runtime/broker/protocol.ts";
import { Failure } from "../../runtime/failure.ts";
import { seeded } from "../../scripts/reader-model/random.ts";
import { childrenOf, mockModel, type Served, sendCompletion, serveBroker, survivors } from "./broker.ts";

const PROJECT = "crash";
const CLIENTS = 3;
const CRASH_CODES = new Set(["reply_lost", "broker_unavailable", "stopping", "host_unavailable"]);

export interface CrashReport {
  acknowledged: number;
  modelCalls: number;
  /** How many jobs ended in each state. */
  states: Record<string, number>;
  /** The ids, or command lines, that broke each guarantee. */
  faults: Record<"lost" | "calledTwice" | "changed" | "survivors", string[]>;
}

/** What the clients were told, which every later broker must stand by. */
class Witness {
  readonly sent = new Set<string>();
  readonly told = new Map<string, Job>();
  readonly faults: CrashReport["faults"] = { lost: [], calledTwice: [], changed: [], survivors: [] };
  readonly #client: BrokerClient;

  constructor(root: string) {
    this.#client = new BrokerClient(root, PROJECT, new AbortController().signal);
  }

  async start(requestId: string): Promise<void> {
    this.sent.add(requestId);
    const known = this.told.has(requestId);
    const { job, duplicate } = await this.#client.ask("start", {
      requestId,
      model: "mock/m",
      prompt: requestId,
    });
    if (known && !duplicate) this.faults.lost.push(requestId);
    this.#note(job);
  }

  async cancel(requestId: string): Promise<void> {
    this.#note((await this.#client.ask("cancel", { requestId })).job);
  }

  async read(requestId: string, waitMs = 0): Promise<void> {
    try {
      const { job, result } = await this.#client.ask("result", { requestId, waitMs });
      if (job.state === "completed" && result?.output !== `re: ${requestId}`)
        this.faults.lost.push(requestId);
      this.#note(job);
    } catch (error) {
      if (Failure.from(error).code !== "unknown_job") throw error;
      this.faults.lost.push(requestId);
    }
  }

  async brokerPid(): Promise<number> {
    return (await this.#client.health()).pid;
  }

  #note(job: Job): void {
    const before = this.told.get(job.requestId);
    if (before && hasEnded(before) && before.state !== job.state) this.faults.changed.push(job.requestId);
    this.told.set(job.requestId, job);
  }
}

/** Starts, repeats, cancels and awaits jobs until the broker is gone. */
async function act(witness: Witness, name: string, random: () => number): Promise<void> {
  try {
    for (let count = 0; ; count++) {
      const id = `${name}-${count}`;
      await witness.start(id);
      if (random() < 0.3) await witness.start(id);
      await sleep(random() * 60);
      await (random() < 0.4 ? witness.cancel(id) : witness.read(id, random() < 0.6 ? 5000 : 0));
    }
  } catch (error) {
    if (!CRASH_CODES.has(Failure.from(error).code)) throw error;
  }
}

/**
 * Kills the broker or its host with SIGKILL in each round, on one journal. After each restart the round's starts
 * are all sent again, as careful clients would. The seed fixes the choices; the scheduler adds its own.
 */
export async function crashRounds(home: string, rounds: number, seed: number): Promise<CrashReport> {
  const random = seeded(seed);
  const fork = (): (() => number) => seeded(1 + Math.floor((Math.sin(random() * 1e6) + 1) * 1e9));
  const latency = fork();
  let onCall = (): void => {};
  const model = await mockModel(join(home, ".pi/agent"), async (prompt, response) => {
    onCall();
    await sleep(latency() * 60);
    sendCompletion(response, `re: ${prompt}`);
  });
  const root = join(home, "run");
  const envFile = join(home, "crash.env");
  writeFileSync(envFile, `NORTHSTAR_RUNTIME_DIR=${root}\nNORTHSTAR_BROKER_MAX_RUNNING=2\n`);
  const env = { PATH: process.env.PATH, HOME: home, PI_OFFLINE: "1", PI_SEARCH_ENV_PATH: envFile };
  const witness = new Witness(root);
  let host: Served | undefined;
  try {
    host = await serveBroker([process.execPath], PROJECT, env);
    for (let round = 0; round < rounds; round++) {
      const brokerPid = await witness.brokerPid();
      const called = new Promise<void>((resolve) => {
        onCall = resolve;
      });
      const clients = Promise.all(
        Array.from({ length: CLIENTS }, (_, client) => act(witness, `r${round}-${client}`, fork())),
      );
      // Half the kills fall among admissions and spawns, and half around a model call and its commit.
      if (random() < 0.5) await Promise.race([called, clients]);
      await sleep(random() ** 2 * 300);
      const children = childrenOf(host.pid);
      process.kill(random() < 0.5 ? host.pid : brokerPid, "SIGKILL");
      await Promise.all([clients, host.exit]);
      witness.faults.survivors.push(...(await survivors(children)).map(({ command }) => command));

      host = await serveBroker([process.execPath], PROJECT, env);
      for (const id of witness.sent) if (id.startsWith(`r${round}-`)) await witness.start(id);
    }
    for (const id of witness.told.keys()) await witness.read(id, 30_000);
  } finally {
    host?.kill("SIGTERM");
    await host?.exit;
    model.stop();
  }

  const prompts = model.calls.map(({ prompt }) => prompt);
  witness.faults.calledTwice.push(...prompts.filter((prompt, index) => prompts.indexOf(prompt) !== index));
  const states: CrashReport["states"] = {};
  for (const { state } of witness.told.values()) states[state] = (states[state] ?? 0) + 1;
  return { acknowledged: witness.told.size, modelCalls: prompts.length, states, faults: witness.faults };
}
