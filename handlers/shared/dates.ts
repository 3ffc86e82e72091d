export const DAY_MS = 86_400_000;

export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

const ISO_DAY = /^\d{4}-\d{2}-\d{2}/;
const WRITTEN_DAY = /\b(\d{1,2} [a-z]{3,9}\.?,?|[a-z]{3,9}\.? \d{1,2},?) \d{4}\b/i;
const MONTH_NAME = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i;

/** The `YYYY-MM-DD` that `text` states. Prose such as "3 days ago" and ambiguous forms give nothing. */
export function statedDay(text: string | null | undefined): string | undefined {
  const written = text?.match(WRITTEN_DAY)?.[0];
  const day =
    text?.trim().match(ISO_DAY)?.[0] ?? (written && MONTH_NAME.test(written) ? `${written} UTC` : "");
  const time = Date.parse(day);
  return Number.isNaN(time) ? undefined : isoDay(time);
}
