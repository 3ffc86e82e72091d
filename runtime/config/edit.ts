import * as fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";
import { Failure } from "../failure.ts";
import { replaceFile } from "../replace-file.ts";
import { expireSettings } from "../runtime.ts";
import { decodeText } from "../text.ts";
import { isJsonObject, type JsonObject, parseJsonFile } from "./json-file.ts";
import type { Places } from "./places.ts";
import { guardedPaths } from "./tools-file.ts";
import { approve, isApproved } from "./trust.ts";

export type Scope = "global" | "project";

/** A value of `undefined` removes the key. */
export type Change = readonly [path: readonly string[], value: unknown];

export function toolsFileOf(places: Places, scope: Scope): string {
  return scope === "global" ? places.globalTools : places.projectTools;
}

/** What one file says, before any merging. */
export function writtenValue(file: string, path: readonly string[]): unknown {
  return valueAt(parseJsonFile(file, decodeText(bytesOf(file))), path);
}

/** A project's file is approved afterwards only if all that it held before was already in effect. */
export function editToolsFile(places: Places, scope: Scope, changes: readonly Change[]): void {
  const file = toolsFileOf(places, scope);
  const before = bytesOf(file);
  const text = decodeText(before);
  const guarded = guardedPaths(parseJsonFile(file, text)).map((path) => path.join("."));
  const trusted = scope === "global" || guarded.length === 0 || isApproved(places.stateDir, file, text);
  if (!trusted && changes.some((change) => guardedPaths(objectOf(change)).length > 0)) {
    throw new Failure("forbidden", `Not saved: the project's file sets ${guarded.join(", ")} unapproved.`, {
      hint: 'Review it with "/tools trust", or use the global scope.',
    });
  }
  const after = edited(file, before, changes);
  const newText = decodeText(after);
  const json = parseJsonFile(file, newText);
  // First, or an unwritable state folder would leave the new text saved but out of effect.
  if (scope === "project" && trusted && guardedPaths(json).length > 0)
    approve(places.stateDir, file, newText);
  replaceFile(file, after, { isPrivate: holdsKey(json) });
  expireSettings();
}

function edited(file: string, bytes: Buffer, changes: readonly Change[]): Buffer {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  const whole = bytes.toString(encoding);
  const refuse = (cause: string): Failure =>
    new Failure("invalid_setting", `${file} was left alone: ${cause}.`, { hint: "Correct it in an editor." });
  if (!Buffer.from(whole, encoding).equals(bytes)) throw refuse("it is not UTF-8");

  const bom = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = whole.slice(bom.length) || "{}\n";
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  for (const [path, value] of changes) {
    const holds = (): boolean => isDeepStrictEqual(valueAt(parseJsonFile(file, text), path), value);
    if (holds()) continue;
    try {
      // At the top, a new key can't come between an older one and the comment after it.
      const options = { formattingOptions, getInsertionIndex: () => 0 };
      text = applyEdits(
        text,
        value === undefined ? removal(text, path) : modify(text, [...path], value, options),
      );
    } catch {
      throw refuse(`what holds ${path.join(".")} is not an object`);
    }
    if (!holds()) throw refuse(`part of ${path.join(".")} is written twice`);
  }
  return Buffer.from(bom + text, encoding);
}

/** Takes out a property and its comma only. `modify` would take the comments round it too. */
function removal(text: string, path: readonly string[]): Edit[] {
  const root = parseTree(text);
  const property = root && findNodeAtLocation(root, [...path])?.parent;
  if (!property) return [];
  const commaAfter = (node: Node | undefined): Edit | undefined => {
    if (!node) return undefined;
    const scanner = createScanner(text, true);
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    const offset = scanner.getTokenOffset();
    return text[offset] === "," ? { offset, length: 1, content: "" } : undefined;
  };
  const comma = commaAfter(property) ?? commaAfter(property.parent?.children?.at(-2));
  return [{ offset: property.offset, length: property.length, content: "" }, ...(comma ? [comma] : [])];
}

function bytesOf(file: string): Buffer {
  return fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
}

function valueAt(json: JsonObject, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (isJsonObject(value) ? value[key] : undefined), json);
}

function objectOf([[key = "", ...rest], value]: Change): JsonObject {
  return { [key]: rest.length > 0 ? objectOf([rest, value]) : value };
}

function holdsKey(json: JsonObject): boolean {
  return Object.entries(json).some(([key, value]) =>
    isJsonObject(value) ? holdsKey(value) : /apiKey$/i.test(key),
  );
}
