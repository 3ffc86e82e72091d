import * as fc from "fast-check";
import { test } from "vitest";

/** `FUZZ=50` makes each property run 50 times as long, from seed 50. */
const FUZZ = Number(process.env.FUZZ ?? 1);

export function property<Value>(
  name: string,
  arbitrary: fc.Arbitrary<Value>,
  check: (value: Value) => void | Promise<void>,
  runs = 100,
) {
  const holds = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
  test(name, () => fc.assert(holds, { seed: FUZZ, numRuns: runs * FUZZ }), 60_000 * FUZZ);
}

/** Text made of a format's own pieces, which reaches far more of a parser than random characters do. */
export function soup(pieces: string[], maxLength = 40) {
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });
}

export const word = fc.stringMatching(/^[a-z]{3,8}$/);
export const anyText = fc.oneof(
  fc.string(),
  fc.string({ unit: "grapheme" }),
  soup([..."\\\"'`{}[]()<>&#$%*_~|=-!:. a1é😀"], 15),
);
