import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { columns, oneLine } from "../../handlers/shared/text.ts";
import type { Note, Row } from "./tab.ts";

const MAX_CELL_CHARS = 500;

/** Aligned lines that fit. Cells may hold remote text. */
export function table(rows: Row["cells"][], width: number, theme: Theme): string[] {
  const paint = (cell: string | Note): string =>
    typeof cell === "string"
      ? oneLine(cell.slice(0, MAX_CELL_CHARS))
      : theme.fg(cell.tone, oneLine(cell.text));
  return columns(rows.map((cells) => cells.map(paint)))
    .split("\n")
    .map((line) => truncateToWidth(line, width, "…"));
}

export function paragraph({ text, tone }: Note, width: number, theme: Theme): string[] {
  return wrapTextWithAnsi(oneLine(text), width).map((line) => theme.fg(tone, line));
}

/** Exactly `height` lines, so that the screen doesn't jump. */
export function toHeight(lines: string[], height: number): string[] {
  return Array.from({ length: height }, (_, index) => lines[index] ?? "");
}
