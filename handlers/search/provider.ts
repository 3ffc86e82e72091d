import type { Provider } from "../../runtime/providers/provider.ts";
import type { Category } from "../shared/categories.ts";

export const RECENCIES = ["day", "week", "month", "year"] as const;
export type Recency = (typeof RECENCIES)[number];

export interface SearchQuery {
  text: string;
  limit: number;
  includeDomains: string[];
  excludeDomains: string[];
  /** `YYYY-MM-DD`, both ends included. */
  from?: string | undefined;
  to?: string | undefined;
  /** The shortest period up to now that covers `from`, for vendors that take no dates. */
  recency?: Recency | undefined;
  category?: Category | undefined;
}

/** A result as its vendor gave it. Cleaning, filtering and ranking come later. */
export interface Hit {
  url: string;
  title?: string | null | undefined;
  snippet?: string | null | undefined;
  published?: string | null | undefined;
}

export interface SearchProvider extends Provider<SearchQuery, Hit[]> {
  /** What the vendor filters by. The rest is applied to its results. */
  filters: { domains: boolean; dates: "range" | "recency" | false; categories?: readonly Category[] };
  /** Its default deadline, where the usual one is too short, as when a model does the searching. */
  timeoutMs?: number;
}

/** The query with its domain filters as `site:` operators. Domains were validated as bare host names. */
export function withSiteOperators({ text, includeDomains, excludeDomains }: SearchQuery): string {
  const included = includeDomains.map((domain) => `site:${domain}`).join(" OR ");
  const excluded = excludeDomains.map((domain) => `-site:${domain}`);
  return [text, includeDomains.length > 1 ? `(${included})` : included, ...excluded]
    .filter(Boolean)
    .join(" ");
}

/** An empty list as `undefined`, which JSON leaves out. */
export function ifAny<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
