import { expect, test } from "vitest";
import { savePreferences } from "../../runtime/preferences.ts";
import { scratch, testApp } from "../../tests/support/app.ts";

test("a model that /northstar saved is checked, as one from the environment is", async () => {
  const stateDir = scratch();
  const { call } = testApp({ env: { HOME: stateDir, PI_SEARCH_STATE_DIR: stateDir } });
  const model = async () => (await call("meta.doctor", {})).data.checks.find(({ name }) => name === "model");
  expect(await model()).toMatchObject({ state: "absent" });
  await savePreferences(stateDir, { modelId: "no/such" });
  expect(await model()).toMatchObject({ state: "broken", detail: expect.stringContaining("no/such") });
});
