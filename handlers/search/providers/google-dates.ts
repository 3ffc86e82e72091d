import type { SearchQuery } from "../provider.ts";

/** The query's dates as Google's `tbs` parameter, which several vendors pass on. */
export function tbsOf({ from, to }: Pick<SearchQuery, "from" | "to">): string | undefined {
  if (!from && !to) return undefined;
  return ["cdr:1", from && `cd_min:${monthFirst(from)}`, to && `cd_max:${monthFirst(to)}`]
    .filter(Boolean)
    .join(",");
}

function monthFirst(isoDay: string): string {
  const [year, month, day] = isoDay.split("-");
  return `${month}/${day}/${year}`;
}
