import type { Context, ProviderUse } from "../command.ts";
import { loadAllCommands } from "../domains.ts";

/** Every outside service once, with the first command that declares it. */
export async function allProviders(context: Context): Promise<(ProviderUse & { commandId: string })[]> {
  const uses = (await loadAllCommands()).flatMap(({ id, providers }) =>
    (providers?.(context) ?? []).map((use) => ({ ...use, commandId: id })),
  );
  return uses.filter(
    ({ service }, index) => uses.findIndex((other) => other.service.name === service.name) === index,
  );
}
