import { isoDay } from "../../shared/dates.ts";
import type { SearchQuery } from "../provider.ts";

/* A query's dates, in the forms that several vendors take. */

type Period = Pick<SearchQuery, "from" | "to">;

/** For a vendor that requires both ends, with `joint` between them. */
export function closedRange({ from, to }: Period, joint: string): string | undefined {
  return (from ?? to) && `${from ?? "1970-01-01"}${joint}${to ?? isoDay(Date.now())}`;
}

/** Google's `tbs` parameter. */
export function tbsOf({ from, to }: Period): string | undefined {
  if (!from && !to) return undefined;
  return ["cdr:1", from && `cd_min:${monthFirst(from)}`, to && `cd_max:${monthFirst(to)}`]
    .filter(Boolean)
    .join(",");
}

/** `2026-01-31` as `01/31/2026`. */
export function monthFirst(date: string): string {
  const [year, month, day] = date.split("-");
  return `${month}/${day}/${year}`;
}
