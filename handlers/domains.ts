import agent from "./agent/index.ts";
import browser from "./browser/index.ts";
import type { Command, Domain } from "./command.ts";
import desktop from "./desktop/index.ts";
import docs from "./docs/index.ts";
import evidence from "./evidence/index.ts";
import fetchDomain from "./fetch/index.ts";
import github from "./github/index.ts";
import graph from "./graph/index.ts";
import jobs from "./jobs/index.ts";
import kg from "./kg/index.ts";
import media from "./media/index.ts";
import meta from "./meta/index.ts";
import research from "./research/index.ts";
import search from "./search/index.ts";
import social from "./social/index.ts";

export const domains: readonly Domain[] = [
  search,
  fetchDomain,
  docs,
  evidence,
  github,
  research,
  social,
  media,
  kg,
  graph,
  browser,
  desktop,
  agent,
  jobs,
  meta,
];

const loaders = new Map<string, Domain["commands"][string]>(
  domains.flatMap(({ name, commands }) =>
    Object.entries(commands).map(([verb, load]) => [`${name}.${verb}`, load] as const),
  ),
);

export const commandIds: readonly string[] = [...loaders.keys()];

export async function loadCommand(id: string): Promise<Command | undefined> {
  return (await loaders.get(id)?.())?.default;
}

export function loadAllCommands(): Promise<Command[]> {
  return Promise.all([...loaders.values()].map(async (load) => (await load()).default));
}

/** For an id that came from this table, where a miss is a bug. */
export async function requireCommand(id: string): Promise<Command> {
  const command = await loadCommand(id);
  if (!command) throw new Error(`No command has the id ${id}.`);
  return command;
}
