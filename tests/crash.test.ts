import { expect, test } from "vitest";
import { scratch } from "./support/app.ts";
import { needsBinary } from "./support/broker-binary.ts";
import { crashRounds } from "./support/broker-crash.ts";

needsBinary();

test("killing the broker or its host loses no acknowledged job and repeats no model call", async () => {
  const { acknowledged, modelCalls, states, faults } = await crashRounds(scratch(), 6, 987_654_321);
  expect(faults).toEqual({ lost: [], calledTwice: [], changed: [], survivors: [] });
  expect(acknowledged).toBeGreaterThan(6);
  expect(modelCalls).toBeGreaterThan(0);
  expect(states.outcome_unknown).toBeGreaterThan(0);
}, 180_000);
