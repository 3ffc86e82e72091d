import type * as v from "valibot";
import { runJob } from "./job.ts";
import { type BrokerLine, type Dispatch, type HostLine, wireErrorOf } from "./protocol.ts";
import type { Registry } from "./registry.ts";

type Demand = Extract<v.InferOutput<typeof BrokerLine>, { type: "check" | "dispatch" | "cancel" }>;

/** Does what the broker asks. The broker bounds how many jobs run at once. */
export class Runner {
  readonly #registry: Registry;
  readonly #answer: (line: HostLine) => void;
  readonly #running = new Map<string, { cancel: AbortController; settled: Promise<void> }>();

  constructor(registry: Registry, answer: (line: HostLine) => void) {
    this.#registry = registry;
    this.#answer = answer;
  }

  handle(demand: Demand): void {
    if (demand.type === "check") void this.#check(demand.checkId, demand.model);
    else if (demand.type === "dispatch") this.#start(demand);
    else this.#running.get(demand.requestId)?.cancel.abort();
  }

  async endAll(): Promise<void> {
    const jobs = [...this.#running.values()];
    for (const { cancel } of jobs) cancel.abort();
    await Promise.all(jobs.map(({ settled }) => settled));
  }

  async #check(checkId: number, model: string): Promise<void> {
    const error = await this.#registry.usable(model).then(() => undefined, wireErrorOf);
    this.#answer({ type: "checked", checkId, error });
  }

  #start(job: Dispatch): void {
    const { requestId } = job;
    const cancel = new AbortController();
    const settled = runJob(job, this.#registry, cancel.signal).then((ending) => {
      this.#running.delete(requestId);
      this.#answer({ type: "settle", requestId, ...ending });
    });
    this.#running.set(requestId, { cancel, settled });
  }
}
