import { defineSetting, integer } from "../../runtime/config/setting.ts";
import { Failure } from "../../runtime/failure.ts";
import { callProvider } from "../../runtime/providers/call.ts";
import type { Context } from "../command.ts";
import { combinedFailure } from "../shared/failures.ts";
import { type Listing, screenHits } from "./hits.ts";
import type { Hit, SearchProvider, SearchQuery } from "./provider.ts";
import type { Selection } from "./selection.ts";

export const PROVIDER_TIMEOUT_MS = defineSetting({
  name: "PI_SEARCH_WEB_PROVIDER_TIMEOUT_MS",
  description: "How long one search provider may take.",
  schema: integer(1000, 30_000, 12_000),
});

export interface Gathered {
  /** One list for each provider that answered, in the order of selection whoever was first. */
  lists: Listing[][];
  failures: Failure[];
}

/** Asks the wanted number of providers together, replacing each that fails with the next. Throws if none answers. */
export async function gather(query: SearchQuery, selection: Selection, context: Context): Promise<Gathered> {
  const timeoutMs = context.settings.get(PROVIDER_TIMEOUT_MS);
  const replies = new Map<SearchProvider, Hit[] | Failure>();
  const waiting = selection.candidates.values();

  const askUntilAnswered = async (): Promise<void> => {
    for (const provider of waiting) {
      context.progress(`Searching ${provider.name}`);
      const reply = await callProvider(provider, query, context, timeoutMs).catch(Failure.from);
      replies.set(provider, reply);
      if (!(reply instanceof Failure) || context.signal.aborted) return;
    }
  };
  await Promise.all(Array.from({ length: selection.wanted }, askUntilAnswered));
  context.signal.throwIfAborted();

  const gathered: Gathered = { lists: [], failures: [] };
  for (const provider of selection.candidates) {
    const reply = replies.get(provider);
    if (reply instanceof Failure) gathered.failures.push(reply);
    else if (reply) gathered.lists.push(screenHits(reply, provider, query, context.warn));
  }
  if (gathered.lists.length === 0) throw combinedFailure(gathered.failures, "all_providers_failed");
  return gathered;
}
