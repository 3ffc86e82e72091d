import * as v from "valibot";
import { wholeNumber } from "../shared/fields.ts";

export const DEPTHS = ["balanced", "deep"] as const;
export type Depth = (typeof DEPTHS)[number];

export const Usage = v.object({ searches: v.number(), fetches: v.number(), modelCalls: v.number() });
export type Usage = v.InferOutput<typeof Usage>;

export const Bounds = v.object({ ...Usage.entries, rounds: v.number(), seconds: v.number() });
export type Bounds = v.InferOutput<typeof Bounds>;

interface Effort {
  bounds: Bounds;
  /** Rounds to make even if the question seems answered. */
  leastRounds: number;
  searchesPerRound: number;
  readsPerRound: number;
  /** The most that a model may write, and that is quoted without one. */
  claims: number;
  excerpts: number;
  evidenceChars: number;
  excerptReportChars: number;
}

export const EFFORT: Record<Depth, Effort> = {
  balanced: {
    bounds: { rounds: 3, searches: 4, fetches: 12, modelCalls: 8, seconds: 1800 },
    leastRounds: 1,
    searchesPerRound: 2,
    readsPerRound: 4,
    claims: 10,
    excerpts: 6,
    evidenceChars: 20_000,
    excerptReportChars: 6000,
  },
  deep: {
    bounds: { rounds: 6, searches: 12, fetches: 24, modelCalls: 16, seconds: 7200 },
    leastRounds: 2,
    searchesPerRound: 4,
    readsPerRound: 6,
    claims: 20,
    excerpts: 16,
    evidenceChars: 50_000,
    excerptReportChars: 16_000,
  },
};

function bound(
  name: keyof Bounds,
  least: number,
  what: string,
): v.OptionalSchema<v.GenericSchema<number>, undefined> {
  const most = EFFORT.deep.bounds[name];
  return v.optional(
    wholeNumber(least, most, `${what} (default ${EFFORT.balanced.bounds[name]}; deep ${most})`),
  );
}

export const BOUND_FIELDS = {
  maxRounds: bound("rounds", 1, "Rounds of searching and reading"),
  maxSearches: bound("searches", 0, "Searches; 0 uses only the library"),
  maxFetches: bound("fetches", 1, "Pages to read"),
  maxModelCalls: bound("modelCalls", 0, "Model calls; 0 uses no model"),
  maxSeconds: bound("seconds", 1, "Seconds to work for"),
};

export function boundsOf(
  depth: Depth,
  given: { [Field in keyof typeof BOUND_FIELDS]?: number | undefined },
): Bounds {
  const { bounds } = EFFORT[depth];
  return {
    rounds: given.maxRounds ?? bounds.rounds,
    searches: given.maxSearches ?? bounds.searches,
    fetches: given.maxFetches ?? bounds.fetches,
    modelCalls: given.maxModelCalls ?? bounds.modelCalls,
    seconds: given.maxSeconds ?? bounds.seconds,
  };
}
