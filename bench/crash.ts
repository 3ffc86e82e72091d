import { existsSync } from "node:fs";
import { BUILT_BINARY } from "../runtime/broker/binary.ts";
import { crashRounds } from "../tests/support/broker-crash.ts";
import { type Figure, scratchFolder } from "./measure.ts";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 200);
const SEED = Number(process.env.CRASH_SEED ?? 20_260_101);

export default async function crash(): Promise<Figure[] | string> {
  if (!existsSync(BUILT_BINARY)) return "the broker is not built (npm run build:local)";
  const { acknowledged, modelCalls, states, faults } = await crashRounds(scratchFolder(), ROUNDS, SEED);
  return [
    { measure: "kills of the broker or host", value: ROUNDS },
    { measure: "jobs acknowledged", value: acknowledged },
    ...Object.entries(states).map(([state, value]) => ({ measure: `  ${state}`, value })),
    { measure: "model calls", value: modelCalls, atLeast: 1 },
    { measure: "acknowledged jobs or outputs lost", value: faults.lost.length, atMost: 0 },
    { measure: "model calls made twice", value: faults.calledTwice.length, atMost: 0 },
    { measure: "endings that later changed", value: faults.changed.length, atMost: 0 },
    { measure: "processes left alive", value: faults.survivors.length, atMost: 0 },
  ];
}
