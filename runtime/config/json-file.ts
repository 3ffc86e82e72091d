import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { Failure } from "../failure.ts";

const MAX_DEPTH = 64;

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A settings file as people write it: comments and trailing commas are fine, and so is an empty file. */
export function parseJsonFile(file: string, text: string): JsonObject {
  assertShallow(file, text);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split(/\r\n?|\n/).length;
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new Failure("invalid_setting", `${file}:${line} is not valid JSON: ${cause.toLowerCase()}.`, {
      hint: /escape|unicode/i.test(cause)
        ? "In a path, write each backslash twice, or use / instead."
        : "Correct that line. Names and text go in straight double quotes.",
    });
  }
  if (isJsonObject(value)) return value;
  throw new Failure("invalid_setting", `${file} must hold one JSON object.`, {
    hint: "Put { } round its settings.",
  });
}

/** The parser recurses, and so does all that reads its result. */
function assertShallow(file: string, text: string): void {
  const check = (
    _offset: number,
    _length: number,
    line: number,
    _column: number,
    path: () => unknown[],
  ): void => {
    if (path().length < MAX_DEPTH) return;
    throw new Failure("invalid_setting", `${file}:${line + 1} is nested more than ${MAX_DEPTH} deep.`, {
      hint: "Look for brackets that are not closed.",
    });
  };
  visit(text, { onObjectBegin: check, onArrayBegin: check });
}
