import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { parseJsonFile } from "./config/json-file.ts";
import { readSettingsFile } from "./config/load.ts";
import { Failure } from "./failure.ts";
import { ModelName } from "./model.ts";
import { replaceFile } from "./replace-file.ts";

const Preferences = v.looseObject({
  modelId: v.nullish(ModelName),
  agentEnabled: v.nullish(v.boolean("must be true or false")),
});

/** What `/northstar` saves. */
export type Preferences = v.InferOutput<typeof Preferences>;

export function preferencesFile(stateDir: string): string {
  return join(stateDir, "config.json");
}

export async function readPreferences(stateDir: string): Promise<Preferences> {
  const file = preferencesFile(stateDir);
  if (!existsSync(file)) return {};
  const parsed = v.safeParse(Preferences, parseJsonFile(file, await readSettingsFile(file)));
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new Failure("invalid_setting", `${v.getDotPath(issue)} in ${file} ${issue.message}.`, {
    hint: "Correct or remove it there.",
  });
}

/** Replaces the file in one step. `undefined` removes a key, and keys that aren't named stay. */
export async function savePreferences(stateDir: string, change: Preferences): Promise<void> {
  const text = `${JSON.stringify({ ...(await readPreferences(stateDir)), ...change }, null, 2)}\n`;
  replaceFile(preferencesFile(stateDir), text, { isPrivate: true });
}
