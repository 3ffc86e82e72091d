import type { PdfPage } from "../../../runtime/pdf.ts";
import { isDecodable, NOT_TEXT } from "./characters.ts";
import { formatPages } from "./pages.ts";

export interface PdfWarning {
  code: string;
  message: string;
}

const SPARSE_BELOW = 20;

const FAULTS = {
  damaged_pages: "damaged or too dense to read in full, so text is missing.",
  undecodable_pages: "a font doesn't say which characters it draws, so some text is missing.",
  scanned_pages: "no text (scanned, a picture or blank).",
  sparse_pages: "very little text; any more is in pictures.",
};

export function pageWarnings(pages: PdfPage[]): PdfWarning[] {
  const faults = pages.map(faultOf);
  return Object.entries(FAULTS).flatMap(([code, text]) => {
    const numbers = pages.filter((_, index) => faults[index] === code).map((page) => page.number);
    if (numbers.length === 0) return [];
    return { code, message: `Page${numbers.length > 1 ? "s" : ""} ${formatPages(numbers)}: ${text}` };
  });
}

/** The pages whose picture may say more than their text. */
export function pagesForOcr(pages: PdfPage[]): number[] {
  return pages.filter((page) => !page.damaged && faultOf(page)).map(({ number }) => number);
}

function faultOf({ runs, damaged }: PdfPage): keyof typeof FAULTS | undefined {
  if (damaged) return "damaged_pages";
  if (runs.length === 0) return "scanned_pages";
  const text = runs.map((run) => run.text).join("");
  const length = text.replace(NOT_TEXT, "").length;
  if (text.includes("\uFFFD") || !runs.every(isDecodable) || length < text.length * 0.8)
    return "undecodable_pages";
  return length < SPARSE_BELOW ? "sparse_pages" : undefined;
}
