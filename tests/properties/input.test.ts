import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import * as v from "valibot";
import { expect } from "vitest";
import { formatCommandLine, parseArguments } from "../../cli/arguments.ts";
import { fieldsOf } from "../../cli/fields.ts";
import { parseStep } from "../../handlers/browser/steps.ts";
import { clock, momentsOf } from "../../handlers/fetch/video/moments.ts";
import { parseAddress } from "../../handlers/github/address.ts";
import { decodeCursor, encodeCursor } from "../../handlers/shared/cursor.ts";
import { parseEnvFile } from "../../runtime/config/env-file.ts";
import { parseJsonFile } from "../../runtime/config/json-file.ts";
import { Failure } from "../../runtime/failure.ts";
import { anyText, property, soup, word } from "../support/property.ts";

/** Bad input may be refused, but only with a `Failure`. */
function expectNoCrash(parse: () => unknown) {
  try {
    parse();
  } catch (error) {
    expect(error).toBeInstanceOf(Failure);
  }
}

property(
  "an env value comes back with its line, however it is dressed",
  fc.record({
    values: fc.array(soup([...'a1 #="$\\é'], 12).map((text) => `x${text}x`)),
    prefix: fc.constantFrom("", "export ", "\t", "\u00a0"),
    equals: fc.constantFrom("=", " = "),
    quote: fc.constantFrom(
      (text: string) => `'${text}'`,
      (text: string) => `"${text.replaceAll('"', '\\"')}"`,
    ),
    suffix: fc.constantFrom("", " ", " # a note"),
    ending: fc.constantFrom("\n", "\r\n", "\r"),
  }),
  ({ values, prefix, equals, quote, suffix, ending }) => {
    const lines = values.map((value, index) => `${prefix}K${index}${equals}${quote(value)}${suffix}`);
    expect([...parseEnvFile("f", lines.join(ending)).entries.values()]).toEqual(
      values.map((value, index) => ({ name: `K${index}`, value, source: `f:${index + 1}` })),
    );
  },
);

property("an env line is used or reported, never dropped", soup([...`A="'\\ x:`, "export "], 8), (rest) => {
  const { entries, warnings = [] } = parseEnvFile("f", `A${rest}x`);
  expect(entries.size + warnings.length).toBe(1);
});

property(
  "a JSON file is read as JSON.parse reads it, or refused",
  fc.tuple(fc.dictionary(word, anyText), fc.nat(40)),
  ([value, cut]) => {
    const text = JSON.stringify(value, null, 1);
    expect(parseJsonFile("f", `// mine\r\n${text.replace(/"\n}$/, '",\n}')}`)).toEqual(value);
    expectNoCrash(() => parseJsonFile("f", text.slice(0, cut)));
  },
);

property(
  "a cursor holds its position, for its own query only",
  fc.tuple(fc.tuple(anyText, fc.nat()), word),
  ([position, query]) => {
    const cursor = encodeCursor(position, { query, limit: 1 });
    expect(decodeCursor(cursor, { limit: 1, query }, v.unknown())).toEqual(position);
    expect(() => decodeCursor(cursor, { query, limit: 2 }, v.unknown())).toThrow(Failure);
    expect(() => decodeCursor(cursor.slice(0, -2), { query, limit: 1 }, v.unknown())).toThrow(Failure);
  },
);

property("a time that is shown can be asked for", fc.nat(9_000_000), (hundredths) => {
  expect(momentsOf({ timestamp: clock(hundredths / 100) })).toEqual([hundredths / 100]);
});

property(
  "frames lie in order inside the video",
  fc.tuple(fc.nat(99), fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 12 })),
  ([start, length, frames]) => {
    const moments = momentsOf({ timestamp: `${start}-${start + length}`, frames }, 100);
    expect(moments).toEqual(moments.filter((at) => at >= start && at < 100).toSorted((a, b) => a - b));
    expect(moments[0]).toBe(start);
  },
);

property(
  "a GitHub URL never names a path that climbs out",
  soup(
    ["/", "/", "a", "..", ".", "%2e", "%2F", "%5C", "%", "?", ".git", "/blob/", "/releases/tag/", "o/r"],
    12,
  ),
  (path) => {
    const address = parseAddress(`https://github.com/${path}`) ?? { repo: "o/r" };
    expect(address.repo).toMatch(/^[\w.-]+\/[\w.-]+$/);
    expect(Object.values(address).flat().join("/")).not.toMatch(/(^|\/)\.\.?(\/|$)/);
  },
  500,
);

property(
  "a GitHub file's path comes back decoded",
  fc.array(
    anyText.map((text) => `x${text.replaceAll("/", "")}`),
    { minLength: 1 },
  ),
  (segments) => {
    const url = `https://github.com/o/r/blob/${segments.map(encodeURIComponent).join("/")}#L1`;
    expect(parseAddress(url)).toEqual({ repo: "o/r", kind: "contents", segments });
  },
);

const usage = {
  id: "some.verb",
  input: v.object({ query: v.string(), note: v.string(), limit: v.number(), fresh: v.boolean() }),
  cli: { positionals: ["query"] },
};
const argument = fc.oneof(anyText, soup(["-", "--", "a", "=", "note"], 3));

property(
  "a printed command line gives its input back through a real shell",
  fc.record({ query: argument, note: argument, limit: fc.integer(), fresh: fc.boolean() }),
  (input) => {
    const line = formatCommandLine(usage, input).replace(/^northstar some.verb/, String.raw`printf '%s\0'`);
    const words = execFileSync("sh", ["-c", line], { encoding: "utf8" }).split("\0").slice(0, -1);
    expect(parseArguments(words, fieldsOf(usage))).toEqual(input);
  },
  40,
);

property(
  "any arguments are parsed or refused",
  fc.array(soup(["--", "-", "no-", "note", "fresh", "limit", "=", "1"], 4)),
  (words) => expectNoCrash(() => parseArguments(words, fieldsOf(usage))),
);

property("a browser step means the same as words, a list and JSON", soup([..."ab '\\{é"], 9), (tail) => {
  const text = `x${tail}x`;
  const step = parseStep(["fill", "e1", text]);
  expect(Object.values(step.input)).toContain(text);
  expect(parseStep(`fill e1 "${text}"`)).toEqual(step);
  expect(parseStep(JSON.stringify({ action: "fill", ...step.input }))).toEqual(step);
});

property(
  "any browser step is parsed or refused",
  soup(["click ", "select ", "wait ", "e1 ", "--", "text ", "constructor ", "no-", '"', "{", "5 "], 6),
  (step) => expectNoCrash(() => parseStep(step)),
);
