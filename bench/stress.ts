import { type StressReport, stressStore } from "../tests/support/store-crash.ts";
import { type Figure, scratchFolder } from "./measure.ts";

/** Each round starts on a new store, so that its creation and the budget's last credit are both raced again. */
const ROUNDS = Number(process.env.STRESS_ROUNDS ?? 5);
const SEED = Number(process.env.STRESS_SEED ?? 20_260_101);
const KILLS = 60;
const BUDGET = 200;

export default async function stress(): Promise<Figure[]> {
  const reports: StressReport[] = [];
  for (let round = 0; round < ROUNDS; round++)
    reports.push(await stressStore(scratchFolder(), { kills: KILLS, budget: BUDGET, seed: SEED + round }));
  const total = (of: (report: StressReport) => number): number =>
    reports.reduce((sum, report) => sum + of(report), 0);
  return [
    { measure: "kills among 16 processes", value: total(({ kills }) => kills) },
    { measure: "reads and searches acknowledged", value: total(({ acknowledged }) => acknowledged) },
    { measure: "  lost", value: total(({ faults }) => faults.lost.length), atMost: 0 },
    { measure: "integrity faults", value: total(({ faults }) => faults.damage.length), atMost: 0 },
    {
      measure: "unexpected errors and warnings",
      value: total(({ faults }) => faults.unexpected.length),
      atMost: 0,
    },
    {
      measure: "paid calls at the server",
      value: total(({ paidCalls }) => paidCalls),
      atMost: ROUNDS * BUDGET,
    },
    {
      measure: "  over a budget",
      value: total(({ paidCalls }) => Math.max(0, paidCalls - BUDGET)),
      atMost: 0,
    },
  ];
}
