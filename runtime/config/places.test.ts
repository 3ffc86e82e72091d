import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../tests/support/app.ts";
import { STATE_DIR } from "./core.ts";
import { leadsTo, placesOf } from "./places.ts";
import { layerOf, Settings } from "./settings.ts";

test.each(["HOME", "USERPROFILE"])("an embedder's %s is the home, in place of the user's", (name) => {
  const value = scratch();
  const settings = new Settings([layerOf([{ name, value, source: "a test" }])]);
  expect(leadsTo(STATE_DIR, settings)).toBe(true);
  expect(placesOf(settings, "/").stateDir).toBe(join(value, ".pi-northstar"));
});

test("settings that name no folder lead to none", () => {
  expect(leadsTo(STATE_DIR, new Settings([]))).toBe(false);
});
