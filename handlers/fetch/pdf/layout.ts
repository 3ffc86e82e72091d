import type { PdfPage } from "../../../runtime/pdf.ts";
import { isDecodable } from "./warnings.ts";

export async function layOut(pages: PdfPage[], _signal: AbortSignal): Promise<string[]> {
  return pages.map(({ runs }) =>
    runs
      .filter(isDecodable)
      .map((run) => run.text)
      .join(" "),
  );
}
