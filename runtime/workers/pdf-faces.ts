import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { type Face, type Font, faceOf, type Glyph } from "./pdf-fonts.ts";

export type Document = Awaited<ReturnType<typeof getDocumentProxy>>;
export type Page = Awaited<ReturnType<Document["getPage"]>>;

/** The faces of a page's fonts, by pdf.js's id for each. */
export async function facesOn(page: Page, ids: Set<string>): Promise<Map<string, Face>> {
  const loaded = (id: string): Font | undefined =>
    page.commonObjs.has(id) ? page.commonObjs.get(id) : undefined;
  // Only drawing a page reveals its fonts and glyphs. That is slow, so it's skipped where neither is needed.
  const mustDraw = [...ids].some((id) => !loaded(id) || loaded(id)?.composite);
  const glyphs = mustDraw ? await drawnGlyphs(page) : undefined;
  return new Map([...ids].map((id) => [id, faceOf(loaded(id) ?? {}, glyphs?.get(id) ?? [])]));
}

async function drawnGlyphs(page: Page): Promise<Map<string, Glyph[]>> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  const glyphs = new Map<string, Glyph[]>();
  const saved: string[] = [];
  let font = "";
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.setFont) font = argsArray[index][0];
    else if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(font);
    else if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) font = saved.pop() ?? font;
    else if (operator === OPS.showText) {
      const drawn = glyphs.get(font) ?? [];
      for (const glyph of argsArray[index][0] as (Glyph | number)[])
        if (typeof glyph === "object") drawn.push(glyph);
      glyphs.set(font, drawn);
    }
  }
  // A font arrives a moment after the drawing that uses it.
  await new Promise((later) => setTimeout(later));
  return glyphs;
}
