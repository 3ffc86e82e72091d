import type { Ask } from "../ask.ts";
import { option } from "./local.ts";

export const SEARCH_SORTS = ["relevance", "hot", "top", "new", "comments"];
export const POST_SORTS = ["hot", "new", "top", "rising", "controversial"];
export const COMMENT_SORTS = ["best", "top", "new", "controversial", "old", "qa"];

/** Reddit applies a time range to these orders only. */
export function timeRangeFor(sort: string | undefined, ask: Ask): string | undefined {
  return sort === "top" || sort === "controversial" ? ask.take("timeRange") : undefined;
}

/* rdt and OpenCLI name their options alike. */

export function searchOptions(ask: Ask): string[] {
  return [
    ...option("subreddit", ask.subject("community")),
    ...option("sort", ask.choice("sort", SEARCH_SORTS)),
    ...option("time", ask.take("timeRange")),
  ];
}

export function postOrderOptions(ask: Ask): string[] {
  const sort = ask.choice("sort", POST_SORTS);
  return [...option("sort", sort), ...option("time", timeRangeFor(sort, ask))];
}
