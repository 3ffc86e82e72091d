import { Failure } from "../../runtime/failure.ts";

const WORD = /[\p{L}\p{N}\p{M}]+(?:[-.'’][\p{L}\p{N}\p{M}]+)*/gu;

/**
 * A query's words and "quoted phrases", with nothing left that a search engine takes for syntax.
 * Lower case disarms AND, OR and NOT.
 */
export function literalTerms(query: string): string[] {
  return [...query.toLowerCase().matchAll(/"([^"]*)"|[^\s"]+/g)].flatMap(([token, phrase]) => {
    const words = token.match(WORD) ?? [];
    return phrase && words.length > 1 ? `"${words.join(" ")}"` : words;
  });
}

export function assertHasWords(query: string): void {
  if (literalTerms(query).length > 0) return;
  throw new Failure("invalid_input", "`query` has no words to search for.", {
    hint: "Give at least one word or number.",
  });
}
