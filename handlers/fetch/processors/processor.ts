import * as v from "valibot";
import { Failure } from "../../../runtime/failure.ts";
import type { Provider } from "../../../runtime/providers/provider.ts";
import { oneLine, shorten } from "../../shared/text.ts";

export interface PageRequest {
  url: string;
  /** The cache was declined, so the vendor's is too, where it has a switch for that. */
  fresh?: boolean | undefined;
}

export interface ProcessedPage {
  title: string | undefined;
  markdown: string;
}

/** A vendor that reads a page on its own machines. */
export type Processor = Provider<PageRequest, ProcessedPage>;

export const MaybeText = v.nullish(v.string());

const MAX_CAUSE_CHARS = 200;

/** The fault is the page's, so the vendor is neither asked again nor cooled down. */
export function pageFailure(cause: string | null | undefined): Failure {
  const detail = shorten(oneLine(cause || "no reason was given"), MAX_CAUSE_CHARS);
  return new Failure("unreadable", `It could not read the page: ${detail}`, { retryable: false });
}

export function toPage(title: string | null | undefined, markdown: string | null | undefined): ProcessedPage {
  if (!markdown?.trim()) throw pageFailure("it returned no text");
  return { title: title ?? undefined, markdown };
}
