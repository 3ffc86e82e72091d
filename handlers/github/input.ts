import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { oneOf, wholeNumber, words } from "../shared/fields.ts";

export const REPO_NAME = /^\w[\w-]{0,38}\/(?!\.\.?$)[\w.-]{1,100}$/;

export const repo: v.GenericSchema<string> = v.pipe(
  v.string("must be text"),
  v.trim(),
  v.regex(REPO_NAME, "must be OWNER/REPO, as in nodejs/node"),
  v.description("OWNER/REPO"),
);

/** Text that becomes part of a URL's path, where a dot segment would name another endpoint. */
export function pathText(description: string): v.GenericSchema<string> {
  return v.pipe(
    words(200, description),
    v.check((text) => !/(^|\/)\.\.?(\/|$)/.test(text), "must not have . or .. as a part"),
    v.description(description),
  );
}

export const ref = v.optional(pathText("A branch, tag or commit (default: the default branch)"));
export const state = v.optional(oneOf(["open", "closed", "all"], "Which to list (default: open)"));
export const workflow = v.optional(pathText("A workflow's id or file name, such as ci.yml"));
export const cursor = v.optional(words(200, "From the previous page"));
export const PAGE = { limit: v.optional(wholeNumber(1, 50, "Results on a page"), 20), cursor };

export const WINDOW = {
  maxChars: v.optional(wholeNumber(1, 50_000, "Characters of a document to return")),
  offset: v.optional(wholeNumber(0, 100_000_000, "Where in a document to start")),
};

export const SEARCH = {
  query: words(256, "Words, with any of GitHub's qualifiers"),
  language: v.optional(
    v.pipe(
      words(50, "A language"),
      v.regex(/^[^"\\]+$/, "must be a language's name"),
      v.description("Only this language"),
    ),
  ),
  ...PAGE,
};

export function identifier(description: string): v.OptionalSchema<v.GenericSchema<number>, undefined> {
  return v.optional(wholeNumber(1, Number.MAX_SAFE_INTEGER, description));
}

export function encodePath(path: string): string {
  return path.toWellFormed().split("/").filter(Boolean).map(encodeURIComponent).join("/");
}

export function encodePart(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

export function warnIgnored(filters: Record<string, unknown>, chosen: string, { warn }: Context): void {
  for (const [name, value] of Object.entries(filters)) {
    if (value !== undefined)
      warn("ignored_argument", `\`${name}\` was ignored: it does not apply with \`${chosen}\`.`);
  }
}

export function invalid(message: string, hint: string): Failure {
  return new Failure("invalid_input", message, { hint });
}
