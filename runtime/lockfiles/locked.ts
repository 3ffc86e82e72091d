import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { Authority } from "../authority.ts";
import { Failure } from "../failure.ts";
import { decodeText } from "../text.ts";
import { type Entry, foldersUp, type Reader } from "./entry.ts";
import { bun, deno, npm, pnpm, yarn } from "./javascript.ts";
import { bundler, cargo, composer, goMod, python, requirements } from "./others.ts";

const MAX_BYTES = 20_000_000;

export interface Locked {
  version: string;
  /** The lockfile's name, without its folder. */
  file: string;
}

const READERS: Record<string, Reader> = {
  "package-lock.json": npm,
  "pnpm-lock.yaml": pnpm,
  "yarn.lock": yarn,
  "bun.lock": bun,
  "deno.lock": deno,
  "Cargo.lock": cargo,
  "uv.lock": python,
  "poetry.lock": python,
  "requirements.txt": requirements,
  "go.mod": goMod,
  "Gemfile.lock": bundler,
  "composer.lock": composer,
};

/** Keeps out links, Git URLs and ranges, so that nothing but a version leaves the file. */
const VERSION = /^\d[\w.+!-]{0,63}$/;

/** The version that the nearest folder with lockfiles holds for one of `names`, given likeliest first. */
export async function lockedVersion(
  names: readonly string[],
  cwd: string,
  authority: Authority,
): Promise<Locked | undefined> {
  if (authority === "remote") return undefined;
  for (let folder = cwd; ; folder = dirname(folder)) {
    const present = Object.entries(READERS).filter(([file]) => existsSync(join(folder, file)));
    if (present.length > 0) {
      const lists = await Promise.all(present.map(([file, reader]) => entriesOf(file, reader, folder, cwd)));
      return choose(lists.flat(), names);
    }
    if (folder === dirname(folder)) return undefined;
  }
}

function choose(entries: (Entry & Locked)[], names: readonly string[]): Locked | undefined {
  const normal = (name: string): string => name.toLowerCase().replaceAll("_", "-");
  const wanted = names.map(normal);
  const rank = ({ name }: Entry): number => wanted.indexOf(normal(name));
  const [best] = entries
    .filter((entry) => rank(entry) >= 0 && VERSION.test(entry.version))
    .sort(
      (a, b) =>
        Number(b.direct) - Number(a.direct) ||
        rank(a) - rank(b) ||
        b.version.localeCompare(a.version, "en", { numeric: true }),
    );
  return best && { version: best.version, file: best.file };
}

async function entriesOf(
  file: string,
  reader: Reader,
  folder: string,
  cwd: string,
): Promise<(Entry & Locked)[]> {
  if (statSync(join(folder, file)).size > MAX_BYTES) {
    throw new Failure("too_large", `The project's ${file} is over ${MAX_BYTES / 1e6} MB.`, {
      hint: "Give `version`, which may be latest.",
    });
  }
  const read = async (path: string): Promise<string> => decodeText(await readFile(path));
  const workspace = relative(folder, cwd).replaceAll(sep, "/");
  const manifest = async (): Promise<string | undefined> => {
    const paths = foldersUp(workspace).map((each) => join(folder, each, "package.json"));
    const path = paths.find((each) => existsSync(each));
    return path && read(path);
  };
  try {
    const entries = await reader(await read(join(folder, file)), { workspace, manifest });
    return entries.map((entry) => ({ ...entry, file }));
  } catch (cause) {
    // A parser's message quotes the file, which the caller may have no right to read.
    throw new Failure("unreadable", `Can't read the project's ${file}, so the version in use is unknown.`, {
      hint: "Repair it (look for merge conflicts), or give `version`, which may be latest.",
      cause,
    });
  }
}
