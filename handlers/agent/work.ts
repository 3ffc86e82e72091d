import * as v from "valibot";
import type { AgentRuns } from "../../runtime/agent-runs.ts";
import { messageOf } from "../../runtime/failure.ts";
import type { Result } from "../../runtime/result.ts";
import type { Context } from "../command.ts";
import type { Usage } from "./bounds.ts";
import type { RunRecord } from "./record.ts";

/**
 * A run under way. All that costs goes through `step`, which keeps to the bounds and journals what it got. To resume
 * is to run again from the top: the same journal leads to the same decisions.
 */
export class Work {
  readonly record: RunRecord;
  readonly context: Context;
  /** Fires when the run is stopped or out of time. */
  readonly signal: AbortSignal;
  readonly #stopped: AbortSignal;
  readonly #runs: AgentRuns;
  readonly #timer: ReturnType<typeof setTimeout>;
  readonly #began: number;
  /** Steps of this pass, replayed ones included. */
  readonly #taken: Usage = { searches: 0, fetches: 0, modelCalls: 0 };

  constructor(record: RunRecord, runs: AgentRuns, cancelled: AbortSignal, context: Context) {
    const timeUp = new AbortController();
    this.record = record;
    this.context = context;
    this.#runs = runs;
    this.#began = Date.now() - record.workedMs;
    this.#stopped = AbortSignal.any([context.signal, cancelled]);
    this.signal = AbortSignal.any([this.#stopped, timeUp.signal]);
    this.#timer = setTimeout(() => timeUp.abort(), record.bounds.seconds * 1000 - record.workedMs);
  }

  left(cost: keyof Usage): number {
    return this.record.bounds[cost] - this.#taken[cost];
  }

  enter(stage: string): void {
    this.#stopped.throwIfAborted();
    this.record.stage = stage;
    this.context.progress(stage);
  }

  /** Gives nothing once a bound is reached. `key` names the step within the run. */
  async step<Value>(
    key: string,
    cost: keyof Usage | "free",
    shape: v.GenericSchema<unknown, Value>,
    perform: () => Promise<Value>,
  ): Promise<Value | undefined> {
    const { journal, used, bounds } = this.record;
    if (cost !== "free") this.#taken[cost]++;
    if (Object.hasOwn(journal, key)) return v.parse(shape, journal[key]);
    if (this.#isOutOfTime()) return undefined;
    if (cost !== "free") {
      if (used[cost] >= bounds[cost]) return undefined;
      used[cost]++;
      this.save();
    }
    const value = await perform();
    if (this.#isOutOfTime()) return undefined;
    journal[key] = value;
    this.save();
    return value;
  }

  /** Another domain's command. It gets no model, since those calls would go uncounted. */
  async call<Data>(
    commandId: string,
    input: object,
    output: v.GenericSchema<unknown, Data>,
  ): Promise<Result<Data>> {
    const result = await this.context.call(commandId, input, output, {
      signal: this.signal,
      withoutModel: true,
    });
    this.context.attempts.push(...result.attempts);
    return result;
  }

  save(): void {
    this.record.workedMs = Date.now() - this.#began;
    try {
      this.#runs.write(this.record.jobId, this.record);
    } catch (error) {
      // What was paid for still becomes a report.
      this.context.warn(
        "run_not_saved",
        `This run may not be there to resume or read later. ${messageOf(error)}`,
      );
    }
  }

  end(): void {
    clearTimeout(this.#timer);
  }

  #isOutOfTime(): boolean {
    this.#stopped.throwIfAborted();
    if (this.signal.aborted) this.context.warn("out_of_time", "The run stopped at its time limit.");
    return this.signal.aborted;
  }
}
