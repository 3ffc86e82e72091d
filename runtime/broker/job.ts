import { createInterface } from "node:readline";
import { messageOf } from "../failure.ts";
import { killTree } from "../programs.ts";
import { jobEnvironment } from "./job-environment.ts";
import { type Dispatch, ENDING_MARK, type Ending, wireErrorOf } from "./protocol.ts";
import type { Access, Registry } from "./registry.ts";
import { ended, spawnTethered, workerCommand } from "./spawn.ts";

/** The one line that a job's process reads. */
export interface Order extends Access {
  prompt: string;
  maxOutputTokens: number;
}

/** Runs one job, once. It never throws, and returns only when the job's processes are gone. */
export async function runJob(job: Dispatch, registry: Registry, cancel: AbortSignal): Promise<Ending> {
  const { model, prompt, maxOutputTokens, timeoutMs } = job;
  const { promise: interrupted, resolve: interrupt } = Promise.withResolvers<Ending>();
  cancel.addEventListener("abort", () => interrupt({ state: "cancelled" }));
  const timer = setTimeout(() => interrupt(timedOut(timeoutMs)), timeoutMs);
  try {
    const access = await Promise.race([interrupted, registry.access(model)]);
    return "state" in access ? access : await runProcess({ ...access, prompt, maxOutputTokens }, interrupted);
  } catch (error) {
    return { state: "failed", error: wireErrorOf(error) };
  } finally {
    clearTimeout(timer);
  }
}

async function runProcess(order: Order, interrupted: Promise<Ending>): Promise<Ending> {
  const child = spawnTethered(workerCommand("job"), jobEnvironment(order.model.api, process.env));
  const closed = ended(child);
  const exited = new Promise<void>((resolve) => child.on("exit", () => resolve()));
  let reported: Ending | undefined;
  const reply = new Promise<void>((resolve) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      reported ??= endingIn(line);
      if (reported) resolve();
    });
  });
  child.stdin.write(`${JSON.stringify(order)}\n`);

  const interruption = await Promise.race([interrupted, reply, exited, closed.then(() => {})]);
  await killTree(child);
  const exit = await closed;
  // An answer that was paid for beats a cancellation that came with it.
  return reported ?? (interruption || died(exit));
}

function endingIn(line: string): Ending | undefined {
  try {
    return line.startsWith(ENDING_MARK) ? JSON.parse(line.slice(ENDING_MARK.length)) : undefined;
  } catch {
    // The process was killed in mid-line.
    return undefined;
  }
}

function timedOut(timeoutMs: number): Ending {
  const message = `The job was stopped at its limit of ${timeoutMs} ms.`;
  return {
    state: "failed",
    error: { code: "timeout", message, hint: "Start a new job with a longer timeout." },
  };
}

function died(exit: number | string | Error): Ending {
  if (exit instanceof Error) {
    const message = `The job's process could not start: ${messageOf(exit)}.`;
    return { state: "failed", error: { code: "spawn_failed", message } };
  }
  const message = `The job's process ended (${exit}) without an answer. The model may have been called.`;
  return { state: "outcome_unknown", error: { code: "outcome_unknown", message } };
}
