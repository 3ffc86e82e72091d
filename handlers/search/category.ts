import type { Context } from "../command.ts";
import type { Category } from "../shared/categories.ts";
import type { SearchProvider, SearchQuery } from "./provider.ts";

const SITES: Partial<Record<Category, string[]>> = {
  github: ["github.com"],
  tweet: ["x.com", "twitter.com"],
  video: ["youtube.com", "vimeo.com", "bilibili.com"],
};

/** The query as this provider should get it: a category that it lacks becomes a filter that it has, or a warning. */
export function forProvider(
  query: SearchQuery,
  { name, filters }: SearchProvider,
  warn: Context["warn"],
): SearchQuery {
  const { category, ...plain } = query;
  if (!category || filters.categories?.includes(category)) return query;
  const sites = SITES[category];
  if (sites && plain.includeDomains.length === 0) return { ...plain, includeDomains: sites };
  if (category === "pdf") return { ...plain, text: `${plain.text} filetype:pdf` };
  warn(
    "filter_not_applied",
    `${name} can't search by the category "${category}", so its results are of any kind.`,
  );
  return plain;
}
