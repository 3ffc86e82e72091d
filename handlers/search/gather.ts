import { defineSetting, integer } from "../../runtime/config/setting.ts";
import { Failure } from "../../runtime/failure.ts";
import { callProvider } from "../../runtime/providers/call.ts";
import type { Context } from "../command.ts";
import { combinedFailure } from "../shared/failures.ts";
import { forProvider } from "./category.ts";
import { type Listing, screenHits } from "./hits.ts";
import type { SearchProvider, SearchQuery } from "./provider.ts";
import type { Selection } from "./selection.ts";

export const PROVIDER_TIMEOUT_MS = defineSetting({
  name: "PI_SEARCH_WEB_PROVIDER_TIMEOUT_MS",
  description: "How long one search provider may take. Unset, those that search through a model get longer.",
  schema: integer(1000, 30_000, 12_000),
});

export interface Gathered {
  /** One list for each provider that answered, in the order of selection whoever was first. */
  lists: Listing[][];
  failures: Failure[];
}

/** Asks the wanted number of providers together, replacing each that fails with the next. Throws if none answers. */
export async function gather(
  query: SearchQuery,
  { candidates, wanted, keyless }: Selection,
  context: Context,
): Promise<Gathered> {
  if (candidates.length === 0) {
    throw new Failure("not_configured", "Every search provider is switched off.", {
      hint: "Enable one under providers in tools.json.",
    });
  }
  const replies = new Map<SearchProvider, Listing[] | Failure>();
  const waiting = candidates.values();

  async function firstToAnswer(providers: Iterable<SearchProvider>): Promise<boolean> {
    for (const provider of providers) {
      const reply = await ask(provider, query, context).catch(Failure.from);
      replies.set(provider, reply);
      if (!(reply instanceof Failure) || context.signal.aborted) return true;
      if (provider.name === "duckduckgo" && reply.code === "rate_limited" && (await firstToAnswer(keyless)))
        return true;
    }
    return false;
  }
  await Promise.all(Array.from({ length: wanted }, () => firstToAnswer(waiting)));
  context.signal.throwIfAborted();

  const gathered: Gathered = { lists: [], failures: [] };
  for (const provider of [...candidates, ...keyless]) {
    const reply = replies.get(provider);
    if (reply instanceof Failure) gathered.failures.push(reply);
    else if (reply) gathered.lists.push(reply);
    if (Array.isArray(reply) && keyless.includes(provider))
      context.warn(
        "keyless_fallback",
        `The keyless tier of ${provider.name} answered in place of DuckDuckGo.`,
      );
  }
  if (gathered.lists.length === 0) throw combinedFailure(gathered.failures, "all_providers_failed");
  return gathered;
}

async function ask(provider: SearchProvider, asked: SearchQuery, context: Context): Promise<Listing[]> {
  const { settings, warn } = context;
  const query = forProvider(asked, provider, warn);
  const timeoutMs =
    (settings.find(PROVIDER_TIMEOUT_MS) ? undefined : provider.timeoutMs) ??
    settings.get(PROVIDER_TIMEOUT_MS);
  context.progress(`Searching ${provider.name}`);
  return screenHits(await callProvider(provider, query, context, timeoutMs), provider, query, warn);
}
