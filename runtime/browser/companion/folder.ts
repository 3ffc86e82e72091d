import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as v from "valibot";
import { type BridgeAddress, PAIRING_FILE } from "../../../chrome/protocol.ts";
import type { Settings } from "../../config/settings.ts";
import { Failure, messageOf } from "../../failure.ts";
import { packageRoot } from "../../package.ts";
import { FAMILY_NAMES, type Family } from "../find.ts";
import { BRIDGE_PORT, PAIRING_SECRET } from "./settings.ts";

const Pairing = v.object({ secret: v.pipe(v.string(), v.nonEmpty()), extensionId: v.optional(v.string()) });
type Pairing = v.InferOutput<typeof Pairing>;

const Choice = v.object({ family: v.picklist(FAMILY_NAMES) });
const choiceFile = (stateDir: string): string => join(stateDir, "chrome-companion", "family.json");

/** The family that `/chrome-install` last prepared. */
export async function rememberedFamily(stateDir: string): Promise<Family | undefined> {
  return (await readJson(choiceFile(stateDir), Choice))?.family;
}

/**
 * The unpacked extension for one browser family. Its path never changes, since a browser derives the
 * extension's id from it. Each family has its own secret, so a grant reaches only the browser that it names.
 */
export class CompanionFolder {
  readonly family: Family;
  readonly path: string;
  readonly #stateDir: string;

  constructor(stateDir: string, family: Family) {
    this.family = family;
    this.path = join(stateDir, "chrome-companion", family);
    this.#stateDir = stateDir;
  }

  /** Copies the extension and forgets any earlier pairing. */
  async install(settings: Settings): Promise<void> {
    try {
      await mkdir(this.path, { recursive: true, mode: 0o700 });
      await cp(new URL("dist/chrome", packageRoot), this.path, { recursive: true });
      await this.savePairing({ secret: randomBytes(32).toString("base64url") });
      await writeJson(choiceFile(this.#stateDir), { family: this.family });
    } catch (error) {
      throw new Failure("invalid_setting", `Can't prepare ${this.path}: ${messageOf(error)}.`, {
        hint: "Check that PI_SEARCH_STATE_DIR is a folder that you may write to.",
      });
    }
    await this.publishAddress(settings);
  }

  async version(): Promise<string | undefined> {
    return (await readJson(join(this.path, "manifest.json"), v.object({ version: v.string() })))?.version;
  }

  async pairing(): Promise<Pairing> {
    const pairing = await readJson(`${this.path}.json`, Pairing);
    if (pairing && (await this.version())) return pairing;
    throw new Failure("not_configured", `The companion is not installed for ${this.family}.`, {
      hint: `Run /chrome-install ${this.family}.`,
    });
  }

  savePairing(pairing: Pairing): Promise<void> {
    return writeJson(`${this.path}.json`, pairing);
  }

  /** The extension reads this at each attempt, so a changed port or secret needs no reload. */
  async publishAddress(settings: Settings): Promise<BridgeAddress> {
    const { secret } = await this.pairing();
    const address = { port: settings.get(BRIDGE_PORT), secret: settings.get(PAIRING_SECRET) ?? secret };
    await writeJson(join(this.path, PAIRING_FILE), address);
    return address;
  }
}

/** A damaged file counts as missing, since installing again mends both. */
async function readJson<Value>(
  file: string,
  schema: v.GenericSchema<unknown, Value>,
): Promise<Value | undefined> {
  if (!existsSync(file)) return undefined;
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), await readFile(file, "utf8"));
  return parsed.success ? parsed.output : undefined;
}

function writeJson(file: string, value: object): Promise<void> {
  return writeFile(file, `${JSON.stringify(value)}\n`, { mode: 0o600 });
}
