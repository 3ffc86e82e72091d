import { getDocumentProxy } from "unpdf";
import type { PageSelection, PdfPage, PdfText, TextRun } from "../pdf.ts";
import { PackedCMaps } from "./pdf-cmaps.ts";

type Document = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Document["getPage"]>>;
type Content = Awaited<ReturnType<Page["getTextContent"]>>;
type Item = Extract<Content["items"][number], { str: string }>;
type Face = Pick<TextRun, "bold" | "monospaced" | "unmapped">;

/** What pdf.js tells of a font that it has loaded. */
interface Font {
  name?: string;
  composite?: boolean;
  toUnicode?: { firstChar?: number };
}

const BOLD = /bold|black|heavy|demi|-medi$|(cm|sf|ec)(ss)?[bs]x/i;
const MONOSPACED =
  /mono(?!type)|courier|consol|menlo|monaco|typewriter|code(?!c|\d)|nimbusmon|(cm|sf|ec|tx)[is]?tt/i;
/** Bounds what the host has to lay out on its own thread. A dense page has about 2,000. */
const MAX_RUNS_A_PAGE = 20_000;

export async function extractText(bytes: Uint8Array, { ranges, limit }: PageSelection): Promise<PdfText> {
  const document = await getDocumentProxy(bytes, {
    verbosity: 0,
    BinaryDataFactory: PackedCMaps,
    cMapPacked: true,
    useWorkerFetch: false,
    useSystemFonts: true,
    disableFontFace: true,
    fontExtraProperties: true,
    maxImageSize: 0,
  });
  const faces = new Map<string, Face>();
  const pages: PdfPage[] = [];
  for (let number = 1; number <= document.numPages && pages.length < limit; number++) {
    if (!ranges.some(({ first, last }) => first <= number && number <= last)) continue;
    pages.push(await readPage(document, number, faces).catch(() => ({ number, runs: [], damaged: true })));
  }
  const metadata = await document.getMetadata().catch(() => undefined);
  const field = (name: string): string | undefined => {
    const info = metadata?.info ?? {};
    const value: unknown = info instanceof Map ? info.get(name) : Reflect.get(info, name);
    return (typeof value === "string" && value.replace(/[\s\p{Cc}]+/gu, " ").trim()) || undefined;
  };
  return {
    pageCount: document.numPages,
    title: field("Title"),
    author: field("Author"),
    created: field("CreationDate"),
    pages,
  };
}

async function readPage(document: Document, number: number, faces: Map<string, Face>): Promise<PdfPage> {
  const page = await document.getPage(number);
  const content = await page.getTextContent();
  const items = content.items.filter((item): item is Item => "str" in item && item.str.trim() !== "");
  // Only drawing a page reveals its fonts, and that is slow, so it's done just for pages that bring a new one.
  if (items.some((item) => !faces.has(item.fontName))) await page.getOperatorList({ annotationMode: 0 });
  const runs: TextRun[] = [];
  for (const item of items.slice(0, MAX_RUNS_A_PAGE)) {
    const style = content.styles[item.fontName];
    const face = faces.get(item.fontName) ?? (await faceOf(page, item.fontName, style?.fontFamily));
    faces.set(item.fontName, face);
    runs.push({ text: item.str, ...place(item, style?.vertical === true), ...face });
  }
  page.cleanup();
  return {
    number,
    runs: runs.filter(({ x, y, width, size }) => size > 0 && Number.isFinite(x + y + width + size)),
    damaged: items.length > MAX_RUNS_A_PAGE,
  };
}

async function faceOf(page: Page, id: string, family: string | undefined): Promise<Face> {
  // A font arrives a moment after the drawing that uses it.
  if (!page.commonObjs.has(id)) await new Promise((later) => setTimeout(later));
  const font: Font = page.commonObjs.has(id) ? page.commonObjs.get(id) : {};
  const name = font.name?.replace(/^[A-Z]{6}\+/, "") ?? "";
  return {
    bold: BOLD.test(name),
    monospaced: MONOSPACED.test(name) || (family === "monospace" && !font.composite),
    // With nothing better, pdf.js passes glyph numbers off as characters, through a map that is a bare range.
    unmapped: font.composite === true && font.toUnicode?.firstChar !== undefined,
  };
}

function place(item: Item, vertical: boolean): Pick<TextRun, "x" | "y" | "width" | "size" | "turn"> {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform as number[];
  const turn = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (vertical ? 3 : 4)) % 4;
  const cos = Math.round(Math.cos((turn * Math.PI) / 2));
  const sin = Math.round(Math.sin((turn * Math.PI) / 2));
  return {
    x: x * cos + y * sin,
    y: x * sin - y * cos,
    width: Math.abs(vertical ? item.height : item.width),
    size: Math.hypot(c, d),
    turn,
  };
}
