import { domains } from "./domains.ts";

/** Every way to name a command on the command line, each command's shortest first. */
export const COMMAND_LINES: ReadonlyMap<string, string> = new Map([
  ...domains.flatMap(({ name, shortcuts = {} }) =>
    Object.entries(shortcuts).map(([word, verb]) => [word, `${name}.${verb}`] as const),
  ),
  // Not `search web`, which has to search for "web".
  ...domains
    .filter(({ name, shortcuts = {} }) => !(name in shortcuts))
    .flatMap(({ name, commands }) =>
      Object.keys(commands).map(
        (verb) => [`${name} ${verb.replaceAll("_", "-")}`, `${name}.${verb}`] as const,
      ),
    ),
]);

export function commandWords(commandId: string): string {
  return [...COMMAND_LINES].find(([, id]) => id === commandId)?.[0] ?? commandId;
}
