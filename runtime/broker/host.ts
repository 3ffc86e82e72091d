import { createInterface } from "node:readline";
import * as v from "valibot";
import { loadSettings } from "../config/load.ts";
import { placesOf } from "../config/places.ts";
import { Failure } from "../failure.ts";
import { findBinary, HOW_TO_BUILD } from "./binary.ts";
import { assertUnix } from "./client.ts";
import { BrokerLine, failureOf, type HostLine } from "./protocol.ts";
import { Registry } from "./registry.ts";
import { Runner } from "./runner.ts";
import { MAX_RUNNING, type Project, RETENTION_SECONDS, rootOf } from "./settings.ts";
import { ended, spawnTethered } from "./spawn.ts";

export interface Hosting extends Project {
  cwd: string;
  /** The folder of Pi's package, when Pi starts the host. */
  piDir?: string | undefined;
}

/** Runs the broker and its jobs until `stopped` resolves or the broker ends. No job outlives this. */
export async function hostBroker(
  hosting: Hosting,
  stopped: Promise<void>,
  onReady: (socket: string) => void,
): Promise<void> {
  assertUnix();
  const { projectId, cwd, piDir } = hosting;
  const settings = await loadSettings(cwd);
  const command = [
    findBinary(settings, cwd),
    `--project-id=${projectId}`,
    `--root-dir=${rootOf(hosting, settings, cwd)}`,
    `--max-running=${settings.get(MAX_RUNNING)}`,
    `--retention-ms=${settings.get(RETENTION_SECONDS) * 1000}`,
  ];
  const registry = await Registry.load(placesOf(settings, cwd).agentDir, piDir);

  const broker = spawnTethered(command, {}, "inherit");
  const runner = new Runner(registry, (line: HostLine) => broker.stdin.write(`${JSON.stringify(line)}\n`));
  let failure: Failure | undefined;
  createInterface({ input: broker.stdout }).on("line", (text) => {
    const parsed = v.safeParse(BrokerLine, text);
    if (!parsed.success) {
      failure ??= new Failure("broker_protocol", "The broker speaks another protocol.", {
        hint: HOW_TO_BUILD,
      });
      broker.stdin.end();
    } else if (parsed.output.type === "ready") onReady(parsed.output.socket);
    else if (parsed.output.type === "error") failure ??= failureOf(parsed.output.error);
    else runner.handle(parsed.output);
  });
  void stopped.then(() => broker.stdin.end());

  const exit = await ended(broker);
  await runner.endAll();
  if (failure) throw failure;
  if (exit instanceof Error) {
    throw new Failure("not_configured", `The broker could not start: ${exit.message}.`, {
      hint: HOW_TO_BUILD,
    });
  }
  if (exit !== 0) {
    throw new Failure("broker_unavailable", `The broker ended unexpectedly (${exit}).`, {
      hint: "Start it again. Acknowledged jobs are on disk, and unfinished ones will show as outcome_unknown.",
    });
  }
}
