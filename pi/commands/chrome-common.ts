import { CompanionFolder, rememberedFamily } from "../../runtime/browser/companion/folder.ts";
import type { Grant } from "../../runtime/browser/companion/grant.ts";
import { launcherOf } from "../../runtime/browser/companion/launcher.ts";
import { FAMILY_NAMES, type Family } from "../../runtime/browser/find.ts";
import { loadSettings } from "../../runtime/config/load.ts";
import { placesOf } from "../../runtime/config/places.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import { Failure } from "../../runtime/failure.ts";

/** The folder of the family that is named, or else remembered, or else found on this machine. */
export async function chooseFolder(
  word: string | undefined,
  cwd: string,
): Promise<{ folder: CompanionFolder; settings: Settings }> {
  const settings = await loadSettings(cwd);
  const { stateDir } = placesOf(settings, cwd);
  const family = word
    ? familyNamed(word)
    : ((await rememberedFamily(stateDir)) ?? FAMILY_NAMES.find((name) => launcherOf(name, settings)));
  return { folder: new CompanionFolder(stateDir, family ?? "chrome"), settings };
}

function familyNamed(word: string): Family {
  const family = FAMILY_NAMES.find((name) => name === word.toLowerCase());
  if (family) return family;
  throw new Failure("invalid_input", `"${word}" is not a browser family.`, {
    hint: `Use one of: ${FAMILY_NAMES.join(", ")}.`,
  });
}

export function termOf({ expiresAt }: Grant): string {
  return Number.isFinite(expiresAt)
    ? `for the next ${Math.ceil((expiresAt - Date.now()) / 60_000)} min`
    : "until you revoke it or this session ends";
}
