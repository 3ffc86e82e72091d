import * as v from "valibot";
import type { AgentRuns } from "../../runtime/agent-runs.ts";
import type { Step, Style } from "../command.ts";
import { oneLine, shorten } from "../shared/text.ts";
import { Bounds, DEPTHS, Usage } from "./bounds.ts";
import { describeUsage } from "./deliver.ts";
import { type RunRecord, STATES, stateOf } from "./record.ts";

export const Summary = v.object({
  jobId: v.string(),
  state: v.picklist(STATES),
  stage: v.string(),
  query: v.string(),
  depth: v.picklist(DEPTHS),
  startedAt: v.string(),
  used: Usage,
  bounds: Bounds,
});
export type Summary = v.InferOutput<typeof Summary>;

export function summaryOf(record: RunRecord, runs: AgentRuns): Summary {
  return v.parse(Summary, { ...record, state: stateOf(record, runs) });
}

export function renderSummary({ jobId, state, stage, query, used }: Summary, style: Style): string {
  return `${jobId} ${style.bold(state)}: ${shorten(oneLine(query), 100)}\n  ${style.dim(`${stage}; ${describeUsage(used)}`)}`;
}

export function stepsFor({ jobId, state }: Summary): Step[] {
  if (state === "interrupted") return [{ label: "Resume", commandId: "agent.run", input: { jobId } }];
  return state === "ready" ? [{ label: "Read it", commandId: "agent.result", input: { id: jobId } }] : [];
}
