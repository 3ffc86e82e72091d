/** What pdf.js tells of a font that it has loaded. */
export interface Font {
  name?: string;
  composite?: boolean;
  widths?: Record<number, number>;
}

export interface Glyph {
  originalCharCode: number;
  unicode: string;
}

export interface Face {
  bold: boolean;
  monospaced: boolean;
  /** Puts right what pdf.js gets wrong about text in this font. */
  mend: (text: string) => string;
}

const BOLD = /bold|black|heavy|demi|-medi$|(cm|sf|ec)(ss)?[bs]x/i;
const MONOSPACED =
  /mono(?!type)|courier|consol|menlo|monaco|typewriter|code(pro|-)|nimbusmon|(cm|sf|ec|tx)[is]?tt/i;
const TEX_SYMBOLS = /^(CMB?SY|LMMathSymbols)/;
const RTL_WORD = /[\u0590-\u06FF]{3,}/g;
const EVERYDAY = /[a-z\u3000-\u30FF\u4E00-\u9FFF\uAC00-\uD7A3\uFF00-\uFFEF]/g;

/** `glyphs` are those that the page draws in this font. */
export function faceOf(font: Font, glyphs: Glyph[]): Face {
  const name = font.name?.replace(/^[A-Z]{6}\+/, "") ?? "";
  const widths = Object.values(font.widths ?? {}).filter(Boolean);
  const evenWidths = !font.composite && widths.length > 20 && new Set(widths).size === 1;
  return {
    bold: BOLD.test(name),
    monospaced: MONOSPACED.test(name) || evenWidths,
    mend: font.composite ? menderOf(glyphs) : TEX_SYMBOLS.test(name) ? mendTexSymbols : String,
  };
}

/** TeX draws ≠ and ↦ in two pieces, whose first comes out as a digit. */
function mendTexSymbols(text: string): string {
  return text.replaceAll("6", "\u0338").replaceAll("7→", "↦");
}

/** Marks unmapped glyphs, and turns round a right-to-left word that is drawn with a single glyph. */
function menderOf(glyphs: Glyph[]): Face["mend"] {
  const unmapped = unmappedCharacters(glyphs);
  const words = new Set(glyphs.flatMap((glyph) => glyph.unicode.match(RTL_WORD) ?? []));
  return (text) =>
    text
      .replace(/[^ ]/g, (character) => (unmapped.has(character) ? "\uFFFD" : character))
      .replace(RTL_WORD, (word) => {
        const reversed = [...word].reverse().join("");
        return words.has(reversed) ? reversed : word;
      });
}

/**
 * With no map, pdf.js passes a glyph's number off as its character. Some fonts really do number their
 * glyphs by Unicode, and pdf.js doesn't say which it was, so the result is kept only if it looks like text.
 */
function unmappedCharacters(glyphs: Glyph[]): Set<string> {
  const echoes = glyphs.filter((glyph) => glyph.unicode === String.fromCharCode(glyph.originalCharCode));
  const text = echoes.map((glyph) => glyph.unicode).join("");
  const characters = new Set(text.split(""));
  const coincidence = characters.size < 3 && echoes.length < glyphs.length;
  const everyday = (text.match(EVERYDAY)?.length ?? 0) > text.length / 2;
  const plausible = !/[\p{Cc}\p{Cn}]/u.test(text) && (everyday || text.includes(" "));
  return coincidence || plausible ? new Set() : characters;
}
