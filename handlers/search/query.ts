import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import { CATEGORIES } from "../shared/categories.ts";
import { DAY_MS, isoDay } from "../shared/dates.ts";
import { calendarDate, flag, listOf, oneOf, wholeNumber, words } from "../shared/fields.ts";
import { RECENCIES, type Recency, type SearchQuery } from "./provider.ts";
import { MAX_LISTED_PROVIDERS, ProviderName } from "./selection.ts";

const RECENCY_DAYS: Record<Recency, number> = { day: 1, week: 7, month: 31, year: 365 };

const DomainFilter = v.pipe(
  v.string("must hold host names"),
  v.transform(toDomainFilter),
  v.regex(/^-?[a-z\d_][a-z\d_.-]*$/, "must hold host names without paths, like nodejs.org or -pinterest.com"),
);

export const SearchInput = v.strictObject({
  query: v.optional(words(300, "What to search for")),
  queries: v.optional(listOf(words(300, "A query"), 8, "Search for each of these")),
  limit: v.optional(wholeNumber(1, 20, "How many results to return for each query"), 8),
  category: v.optional(oneOf(CATEGORIES, "Only this kind of page")),
  compact: flag("Leave out the snippets"),
  includeContent: flag("Read the top five results and add their best passages"),
  domains: v.optional(listOf(DomainFilter, 32, "Only these domains; -host leaves one out"), []),
  recency: v.optional(oneOf(RECENCIES, "Only pages from the last day, week, month or year")),
  yearFrom: v.optional(wholeNumber(1900, new Date().getUTCFullYear(), "Only pages from this year on")),
  startDate: v.optional(calendarDate("Only pages from this day on (YYYY-MM-DD)")),
  endDate: v.optional(calendarDate("Only pages up to this day (YYYY-MM-DD)")),
  provider: v.optional(
    v.pipe(
      v.union([v.string(), v.array(v.string())], "must name providers"),
      v.transform((given) => [given].flat().flatMap((names) => names.split(","))),
      listOf(ProviderName, MAX_LISTED_PROVIDERS, "Search exactly these providers, such as brave,exa"),
    ),
  ),
});

export type SearchInput = v.InferOutput<typeof SearchInput>;

export function queriesOf({ query, queries = [] }: SearchInput): string[] {
  const all = [...new Set(query === undefined ? queries : [query, ...queries])];
  if (all.length === 0) throw new Failure("invalid_input", "`query` is required.");
  return all;
}

export function toSearchQuery(text: string, input: SearchInput): SearchQuery {
  const starts = [
    input.startDate,
    input.yearFrom && `${input.yearFrom}-01-01`,
    input.recency && startOf(input.recency),
  ];
  const from = starts
    .filter((day) => typeof day === "string")
    .sort()
    .at(-1);
  if (from && input.endDate && input.endDate < from) {
    throw new Failure("invalid_input", `\`endDate\` is before the start of the period, ${from}.`);
  }
  return {
    text: text.toWellFormed(),
    category: input.category,
    limit: input.limit,
    includeDomains: input.domains.filter((domain) => !domain.startsWith("-")),
    excludeDomains: input.domains.filter((domain) => domain.startsWith("-")).map((domain) => domain.slice(1)),
    from,
    to: input.endDate,
    recency: from === undefined ? undefined : RECENCIES.find((recency) => startOf(recency) <= from),
  };
}

export function startOf(recency: Recency): string {
  return isoDay(Date.now() - RECENCY_DAYS[recency] * DAY_MS);
}

/** Accepts a host as people paste it: with a scheme, a wildcard, capitals or in its own script. */
function toDomainFilter(written: string): string {
  const [, sign = "", host = ""] =
    written.trim().match(/^(-?)(?:https?:\/\/)?(?:\*?\.|www\.)?([^/?#@]*)\/?$/i) ?? [];
  return sign + (URL.parse(`https://${host}`)?.hostname ?? "");
}
