import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { passOn } from "../shared/nested.ts";
import { SearchResult } from "../shared/records.ts";
import type { Listing } from "./hits.ts";
import type { SearchInput } from "./query.ts";

export interface Search {
  listings: Listing[];
  outcome: "partial" | "degraded" | "success";
}

/** Categories that another domain searches better than the web does, with the filters that it takes. */
const DELEGATES: Partial<Record<string, { commandId: string; filters: readonly Filter[] }>> = {
  github: { commandId: "github.search_repos", filters: [] },
  research: { commandId: "research.search", filters: ["yearFrom"] },
};
const FILTERS = ["domains", "recency", "yearFrom", "startDate", "endDate"] as const;
type Filter = (typeof FILTERS)[number];

const Found = v.object({ results: v.array(SearchResult), private: v.optional(v.boolean()) });

/** Undefined when the web is to be searched, as it is whenever the operator names a provider. */
export async function delegatedSearch(
  query: string,
  input: SearchInput,
  context: Context,
): Promise<Search | undefined> {
  const delegate = input.provider ? undefined : DELEGATES[input.category ?? ""];
  if (!delegate) return undefined;
  const given = FILTERS.filter((name) => String(input[name] ?? "") !== "");
  for (const name of given.filter((name) => !delegate.filters.includes(name)))
    context.warn("filter_not_applied", `\`${name}\` doesn't apply to the category "${input.category}".`);
  const filters = Object.fromEntries(delegate.filters.map((name) => [name, input[name]]));

  const found = await context.call(delegate.commandId, { query, limit: input.limit, ...filters }, Found);
  passOn(found, context);
  if (found.error) throw new Failure(found.error.code, found.error.message, found.error);
  return {
    listings: (found.data?.results ?? []).map(({ url, title, snippet, published, providers }) => ({
      url: new URL(url),
      title,
      snippet,
      published,
      providers,
      private: found.data?.private,
    })),
    outcome: found.outcome === "partial" || found.outcome === "degraded" ? found.outcome : "success",
  };
}
