import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure, messageOf } from "../failure.ts";
import { packageRoot } from "../package.ts";
import { ENV_PATH, MAPPING_PATH, STATE_DIR } from "./core.ts";
import type { OptionalSetting } from "./setting.ts";
import { type Layer, layerOf, Settings } from "./settings.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** With `env` given, the only files read are those that it names. */
export async function loadSettings(cwd: string, env?: Environment): Promise<Settings> {
  const layers = [environmentLayer(env ?? process.env)];
  const settings = new Settings(layers);

  const envFile = namedFile(ENV_PATH, settings, cwd);
  if (envFile) layers.push(await readEnvFile(envFile));
  if (!env) {
    const packageEnv = fileURLToPath(new URL(".env", packageRoot));
    if (!envFile && existsSync(packageEnv)) layers.push(await readEnvFile(packageEnv));
    const stateEnv = join(stateDir(settings, cwd), ".env");
    if (stateEnv !== envFile && existsSync(stateEnv)) layers.push(await readEnvFile(stateEnv));
  }

  const mappingFile = namedFile(MAPPING_PATH, settings, cwd);
  if (mappingFile) {
    const { parseMapping } = await import("./mapping.ts");
    layers.push(parseMapping(mappingFile, await readSettingsFile(mappingFile)));
  }
  return settings;
}

export function stateDir(settings: Settings, cwd: string): string {
  return resolvePath(settings.get(STATE_DIR), settings, cwd);
}

/** Expands `~`, which no shell does for a path inside a file. */
export function resolvePath(path: string, settings: Settings, cwd: string): string {
  const home = (): string => settings.find({ name: "HOME" })?.value ?? homedir();
  return resolve(cwd, path.replace(/^~(?=$|[\\/])/, home));
}

export async function readSettingsFile(file: string): Promise<string> {
  const { decodeText } = await import("../text.ts");
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new Failure("invalid_setting", `Can't read ${file}: ${messageOf(error)}.`, {
      hint: "Check that it is a file that you may read.",
    });
  }
}

function environmentLayer(env: Environment): Layer {
  return layerOf(
    Object.entries(env).map(([name, value = ""]) => ({ name, value, source: "the environment" })),
  );
}

async function readEnvFile(file: string): Promise<Layer> {
  const { parseEnvFile } = await import("./env-file.ts");
  return parseEnvFile(file, await readSettingsFile(file));
}

function namedFile(setting: OptionalSetting, settings: Settings, cwd: string): string | undefined {
  const entry = settings.find(setting);
  if (!entry) return undefined;
  const file = resolvePath(entry.value, settings, cwd);
  if (existsSync(file)) return file;
  throw new Failure(
    "invalid_setting",
    `${entry.name} (from ${entry.source}) names ${file}, which does not exist.`,
    {
      hint: `Correct the path or remove ${entry.name}.`,
    },
  );
}
