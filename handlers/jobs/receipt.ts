import * as v from "valibot";
import { hasEnded, type Job, State, WireError } from "../../runtime/broker/protocol.ts";
import type { Project } from "../../runtime/broker/settings.ts";
import { Failure } from "../../runtime/failure.ts";
import type { Reply, Step, Style } from "../command.ts";

export const Row = v.object({
  requestId: v.string(),
  state: State,
  model: v.string(),
  createdAt: v.string(),
  settledAt: v.optional(v.string()),
  cancelRequested: v.optional(v.boolean()),
  error: v.optional(WireError),
});

export function rowOf({ createdAt, settledAt, ...job }: Job): v.InferOutput<typeof Row> {
  const iso = (time: number): string => new Date(time).toISOString();
  return {
    ...job,
    createdAt: iso(createdAt),
    settledAt: settledAt === undefined ? undefined : iso(settledAt),
  };
}

/** One job. With no `state`, the project has no job of that id. */
export const Receipt = v.object({
  projectId: v.string(),
  rootDir: v.optional(v.string()),
  ...v.partial(Row).entries,
  requestId: v.string(),
});
export type Receipt = v.InferOutput<typeof Receipt>;

/** A job whose outcome is unknown fails every command that reports it. */
export function replyFor({ projectId, rootDir }: Project, job: Job): Reply<Receipt> {
  const data = { projectId, rootDir, ...rowOf(job) };
  if (job.state !== "outcome_unknown") return { data };
  const message = job.error?.message ?? "The job was interrupted. The model may have been called.";
  const hint =
    "It will never be run again. If a second call is acceptable, start a job with a new request id.";
  return { data, failure: new Failure("outcome_unknown", message, { hint }) };
}

/** Runs `ask`, and makes an unknown id `empty`. */
export async function orEmpty<Data extends Receipt>(
  { projectId, rootDir, requestId }: Project & { requestId: string },
  ask: () => Promise<Reply<Data>>,
): Promise<Reply<Data | Receipt>> {
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof Failure && error.code === "unknown_job")) throw error;
    return { data: { projectId, rootDir, requestId }, outcome: "empty" };
  }
}

export function renderReceipt(receipt: Receipt, style: Style): string {
  const { projectId, requestId, state, model, cancelRequested, error } = receipt;
  if (!state) return `Project ${projectId} has no job ${requestId}.`;
  const cancelling = cancelRequested && !hasEnded({ state }) ? " (cancelling)" : "";
  const reason = state === "failed" && error ? `\n${error.message}` : "";
  return `${style.bold(requestId)}  ${state}${cancelling}  ${style.dim(model ?? "")}${reason}`;
}

export function resultStep({ projectId, rootDir, requestId, state }: Receipt): Step[] {
  const input = { projectId, ...(rootDir && { rootDir }), requestId };
  if (state === "completed") return [{ label: "Read it", commandId: "jobs.result", input }];
  if (!state || hasEnded({ state })) return [];
  return [{ label: "Wait for it", commandId: "jobs.result", input: { ...input, wait: true } }];
}
