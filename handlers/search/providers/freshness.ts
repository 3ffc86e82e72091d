import { isoDay } from "../../shared/dates.ts";
import type { SearchQuery } from "../provider.ts";

/** The query's dates as `FROMtoTO`, in which both ends are required. */
export function freshnessOf({ from, to }: SearchQuery): string | undefined {
  return (from ?? to) && `${from ?? "1970-01-01"}to${to ?? isoDay(Date.now())}`;
}
