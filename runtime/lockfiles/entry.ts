export interface Entry {
  name: string;
  version: string;
  /** The project itself asks for it. */
  direct: boolean;
}

export interface Place {
  /** The working directory relative to the lockfile, with `/`. Empty when they are the same. */
  workspace: string;
  /** The text of the nearest package.json, up to the lockfile's folder. */
  manifest(): Promise<string | undefined>;
}

export type Reader = (text: string, place: Place) => Entry[] | Promise<Entry[]>;

/** Splits `name@rest`, where a scoped name itself starts with `@`. */
export function splitAt(specifier: string): [name: string, rest: string] {
  const at = specifier.indexOf("@", 1);
  return at < 0 ? [specifier, ""] : [specifier.slice(0, at), specifier.slice(at + 1)];
}

/** The workspace and each folder above it, nearest first, ending with the root as "". */
export function foldersUp(workspace: string): string[] {
  const parts = workspace.split("/").filter(Boolean);
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join("/")), ""];
}
