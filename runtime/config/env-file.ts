import { parseEnv } from "node:util";
import type { Warning } from "../result.ts";
import { type Entry, type Layer, layerOf } from "./settings.ts";

/** One assignment, whose quoted value may span lines, or else any single line. */
const STATEMENT =
  /^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*((?:"[^"]*"|'[^']*')(?=[ \t]*(?:#.*)?$)|.*).*$|^.+$/gm;

/** `parseEnv` knows no line numbers and passes over bad lines in silence, so it gets one statement at a time. */
export function parseEnvFile(file: string, content: string): Layer {
  const text = content.replace(/\r\n?/g, "\n");
  const entries: Entry[] = [];
  const warnings: Warning[] = [];
  for (const { 0: statement, 1: name, 2: written = "", index } of text.matchAll(STATEMENT)) {
    const source = `${file}:${text.slice(0, index).split("\n").length}`;
    const skip = (cause: string): void => {
      warnings.push({ code: "ignored_line", message: `${source} was ignored: ${cause}.` });
    };
    if (name === undefined) {
      if (!/^\s*(#|$)/.test(statement)) skip("expected NAME=value");
    } else if (/^(["'])(?![\s\S]*\1)/.test(written)) {
      skip(`the quote round the value of ${name} is not closed`);
    } else {
      entries.push({ name, value: parseEnv(`VALUE=${written}`).VALUE ?? "", source });
    }
  }
  return layerOf(entries, { file, warnings });
}
