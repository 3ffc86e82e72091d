import * as v from "valibot";
import { type Entry, foldersUp, type Reader, splitAt } from "./entry.ts";

const mapOf = <Value>(value: v.GenericSchema<unknown, Value>) => v.optional(v.record(v.string(), value), {});
const Versioned = v.object({ version: v.optional(v.string(), "") });

/** Every kind of dependency that a manifest or a workspace lists. */
function dependenciesOf<Value>(owner: unknown, value: v.GenericSchema<unknown, Value>): [string, Value][] {
  const group = mapOf(value);
  const Groups = v.object({ dependencies: group, devDependencies: group, optionalDependencies: group });
  return Object.values(v.parse(Groups, owner ?? {})).flatMap((each) => Object.entries(each));
}

async function parseYaml(text: string): Promise<unknown> {
  const { parseAllDocuments } = await import("yaml");
  // pnpm may put a document about its own install first. Failsafe keeps a version like 1.10 a string.
  const document = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  return document?.toJS() ?? {};
}

const NpmLock = v.object({ packages: v.optional(v.record(v.string(), Versioned)) });

export const npm: Reader = (text, { workspace }) => {
  const lock: unknown = JSON.parse(text);
  const { packages } = v.parse(NpmLock, lock);
  if (!packages) {
    return dependenciesOf(lock, Versioned).map(([name, { version }]) => ({ name, version, direct: true }));
  }
  const visible = foldersUp(workspace).map((folder) => (folder ? `${folder}/` : ""));
  return Object.entries(packages).flatMap(([path, { version }]) => {
    const [, parent = "", name] = /^(.*)node_modules\/(.+)$/.exec(path) ?? [];
    if (!name) return [];
    // The copy that an import from the working directory would get.
    const direct = parent === visible.find((folder) => `${folder}node_modules/${name}` in packages);
    return { name, version, direct };
  });
};

const PnpmLock = v.object({ importers: mapOf(v.unknown()), packages: mapOf(v.unknown()) });
const PnpmVersion = v.union([
  v.string(),
  v.pipe(
    Versioned,
    v.transform(({ version }) => version),
  ),
]);

export const pnpm: Reader = async (text, { workspace }) => {
  const lock = await parseYaml(text);
  const { importers, packages } = v.parse(PnpmLock, lock);
  const importer = foldersUp(workspace).map((folder) => importers[folder || "."]);
  const withoutPeers = (version: string): string => version.replace(/[(_].*/, "");
  const direct = dependenciesOf(importer.find(Boolean) ?? lock, PnpmVersion).map(([name, version]) => ({
    name,
    version: withoutPeers(version),
    direct: true,
  }));
  const all = Object.keys(packages).map((key) => {
    const [, name = "", version = ""] = /^\/?((?:@[^/]+\/)?[^/@]+)[/@](.+)$/.exec(key) ?? [];
    return { name, version: withoutPeers(version), direct: false };
  });
  return [...direct, ...all];
};

export const yarn: Reader = async (text, { manifest }) => {
  const blocks = /^__metadata:/m.test(text)
    ? Object.entries(v.parse(mapOf(Versioned), await parseYaml(text)))
    : [...text.matchAll(/^([^\s#].*):\r?\n(?: {2}.*\r?\n)*? {2}version "(.+)"/gm)].map(
        ([, header = "", version = ""]) => [header.replaceAll('"', ""), { version }] as const,
      );
  const ranges = new Map(dependenciesOf(JSON.parse((await manifest()) ?? "{}"), v.string()));
  return blocks.flatMap(([header, { version }]) =>
    header.split(", ").flatMap((specifier) => {
      const [name, range] = splitAt(specifier);
      if (/^(workspace|link|portal):/.test(range)) return [];
      return { name, version, direct: ranges.get(name) === range.replace(/^npm:/, "") };
    }),
  );
};

const BunLock = v.object({
  workspaces: mapOf(v.object({ name: v.optional(v.string()) })),
  packages: mapOf(v.tuple([v.string()])),
});

export const bun: Reader = async (text, { workspace }) => {
  const { parse } = await import("jsonc-parser");
  const errors: Parameters<typeof parse>[1] = [];
  const lock: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new SyntaxError("Not JSONC");
  const { workspaces, packages } = v.parse(BunLock, lock);
  const owner = foldersUp(workspace)
    .map((folder) => workspaces[folder])
    .find(Boolean)?.name;
  return Object.entries(packages).map(([key, [specifier]]) => {
    const [name, version] = splitAt(specifier);
    const own = `${owner}/${name}`;
    return { name, version, direct: key === (own in packages ? own : name) };
  });
};

const DenoPackages = v.object({
  specifiers: mapOf(v.string()),
  npm: mapOf(v.unknown()),
  jsr: mapOf(v.unknown()),
});
const DenoLock = v.object({ ...DenoPackages.entries, packages: v.optional(DenoPackages) });

export const deno: Reader = (text) => {
  const lock = v.parse(DenoLock, JSON.parse(text));
  const { specifiers, npm, jsr } = lock.packages ?? lock;
  const split = (specifier: string) => splitAt(specifier.replace(/^(npm|jsr):/, ""));
  const entry = (name: string, version: string, direct: boolean): Entry => ({
    name,
    version: version.replace(/_.*/, ""),
    direct,
  });
  return [
    ...Object.entries(specifiers).map(([asked, got]) =>
      entry(split(asked)[0], lock.packages ? split(got)[1] : got, true),
    ),
    ...Object.keys({ ...npm, ...jsr }).map((key) => entry(...split(key), false)),
  ];
};
