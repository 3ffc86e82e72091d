import type { Library } from "./context7.ts";

/** Repository names that say nothing without their owner. */
const GENERIC = /^(core|cli|sdk|docs?|documentation|framework|client|server|api|ui|router|query|website)$/;

/** The package names that a library id may stand for, likeliest first. */
export function packageNames(libraryId: string): string[] {
  const [, owner = "", repo = ""] = libraryId.toLowerCase().split("/");
  const bare = (name: string): string =>
    name.replace(/[._-](dev|org|com|io|rs|py)$/, "").replace(/[.-]?js$/, "");
  const own = GENERIC.test(repo) ? [] : [repo, bare(repo)];
  const scoped = [`@${owner}/${repo}`, `${owner}/${repo}`, `github.com/${owner}/${repo}`];
  const owners = /^(core|docs?|documentation|framework)$/.test(repo) ? [owner, bare(owner)] : [];
  return [...new Set([...scoped, ...own, ...owners])];
}

/** Context7's best-ranked library that goes by `name`. */
export function libraryNamed(name: string, libraries: Library[]): Library | undefined {
  const wanted = name.toLowerCase();
  return libraries.find(
    ({ id, title }) => title.toLowerCase() === wanted || packageNames(id).includes(wanted),
  );
}

/** The version in a tag such as v15.1.8, v15_1_8 or pkg@1.2.3, unless the tag is of another package. */
export function versionOf(tag: string, names: readonly string[] = []): string | undefined {
  const [, owner, version] = /^(?:(.+?)[@_/-])??v?(\d+(?:[._]\d+)*(?:[-+a-z][\w.+-]*)?)$/i.exec(tag) ?? [];
  const squash = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
  if (owner && ![...names, "rel", "release"].some((name) => squash(name) === squash(owner))) return undefined;
  return version?.replaceAll("_", ".");
}

export function sameVersion(a: string | undefined, b: string | undefined): boolean {
  const short = (version: string): string => version.replace(/^(\d+(?:\.\d+)*?)(\.0)+$/, "$1");
  return a !== undefined && b !== undefined && short(a) === short(b);
}

/** The tag of `wanted`, or else the closest release of the same major version. */
export function closestTag(wanted: string, tags: string[], names: readonly string[]): string | undefined {
  const version = versionOf(wanted, names);
  const exact = tags.find((tag) => tag === wanted || sameVersion(versionOf(tag, names), version));
  if (exact || !version) return exact;
  const numbers = (text: string): number[] => text.split(".").map((part) => Number.parseInt(part, 10));
  const [major, minor = 0, patch = 0] = numbers(version);
  const near = tags.flatMap((tag) => {
    const release = versionOf(tag, names) ?? "";
    const [itsMajor, itsMinor = 0, itsPatch = 0] = numbers(release);
    if (!/^[\d.]+$/.test(release) || itsMajor !== major) return [];
    return { tag, minors: Math.abs(itsMinor - minor), patches: Math.abs(itsPatch - patch) };
  });
  return near.sort((a, b) => a.minors - b.minors || a.patches - b.patches)[0]?.tag;
}
