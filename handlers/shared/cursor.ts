import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import { fromBase64, toBase64 } from "./text.ts";

/** A position that counts the records already given. */
export const Offset = v.pipe(v.number(), v.integer(), v.minValue(0));

/** An opaque token for `position` that is good only with the same `query`. */
export function encodeCursor(position: unknown, query: object): string {
  const json = new TextEncoder().encode(JSON.stringify(position));
  return fingerprint(query) + toBase64(json).replace(/=+$/, "");
}

export function decodeCursor<Position>(
  cursor: string | undefined,
  query: object,
  schema: v.GenericSchema<unknown, Position>,
): Position | undefined {
  if (cursor === undefined) return undefined;
  const prefix = fingerprint(query);
  try {
    const bytes = fromBase64(cursor.slice(prefix.length));
    if (cursor.startsWith(prefix)) return v.parse(schema, JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    // A damaged cursor gets the same answer as a foreign one.
  }
  throw new Failure("cursor_mismatch", "`cursor` does not come from a call with these arguments.", {
    hint: "Repeat the earlier arguments exactly, or leave the cursor out.",
  });
}

function fingerprint(query: object): string {
  const fields = Object.entries(query)
    .filter(([, value]) => value !== undefined)
    .sort();
  let hash = 0;
  for (const character of JSON.stringify(fields)) hash = (hash * 131 + character.charCodeAt(0)) % 60_466_169;
  return hash.toString(36).padStart(5, "0");
}
