import { Failure } from "../../../runtime/failure.ts";
import { decodeText } from "../../../runtime/text.ts";
import type { Context } from "../../command.ts";
import type { ExaQuestion } from "./exa.ts";
import { type Input, MAX_CONTEXT_FILES, MAX_QUERY_CHARS } from "./input.ts";

const MAX_CONTEXT_BYTES = 100_000;

const MODES = {
  lite: {
    type: "deep-lite",
    numResults: 15,
    textMaxCharacters: 10_000,
    timeoutSeconds: 300,
    highlightsMaxCharacters: 600,
    highlightNumSentences: 3,
    highlightsPerUrl: 1,
  },
  standard: {
    type: "deep-reasoning",
    numResults: 50,
    textMaxCharacters: 16_000,
    timeoutSeconds: 600,
    highlightsMaxCharacters: 900,
    highlightNumSentences: 4,
    highlightsPerUrl: 2,
  },
  full: {
    type: "deep-reasoning",
    numResults: 100,
    textMaxCharacters: 24_000,
    timeoutSeconds: 1800,
    highlightsMaxCharacters: 1200,
    highlightNumSentences: 5,
    highlightsPerUrl: 3,
  },
};

const sentences = (description: string): object => ({
  type: "array",
  items: { type: "string" },
  description,
});

/** Exa cites by field, so one fact to a field gives each its own sources. */
const DEFAULT_SCHEMA = {
  type: "object",
  properties: {
    answer: { type: "string", description: "The answer, in a few sentences" },
    findings: sentences("One fact each, with numbers and quotations exactly as the source has them"),
    caveats: sentences("Where the sources disagree, and what they leave open"),
  },
  required: ["answer", "findings"],
};

/** What to ask Exa: the call's own values, over the operator's, over the mode's. */
export async function questionOf(
  input: Input,
  context: Context,
): Promise<ExaQuestion & { timeoutSeconds: number }> {
  const { modeDefaults, outputSchema } = context.settings.tools.deepResearch ?? {};
  const { queryFile, contextFiles = [], contextGlob, researchMode } = input;
  if (context.authority !== "operator" && (queryFile || contextFiles.length > 0 || contextGlob)) {
    throw new Failure("forbidden", "Only the command line and the library may send local files to Exa.", {
      hint: "Put the question in `query`, and any background in `systemPrompt`.",
    });
  }
  const query = await queryOf(input, context);
  const instructions = [input.systemPrompt ?? [], await backgroundOf(input, context)].flat();
  return Object.assign(
    { ...MODES[researchMode], outputSchema: outputSchema ?? DEFAULT_SCHEMA },
    modeDefaults?.[researchMode],
    Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)),
    { query, systemPrompt: instructions.join("\n\n") || undefined },
  );
}

async function queryOf({ query, queryFile }: Input, context: Context): Promise<string> {
  if (query && !queryFile) return query;
  if (query || !queryFile) throw new Failure("invalid_input", "Give either `query` or `queryFile`.");
  const text = (await readText(queryFile, context)).trim();
  if (text !== "" && text.length <= MAX_QUERY_CHARS) return text;
  throw new Failure("invalid_input", `${queryFile} must hold 1 to ${MAX_QUERY_CHARS} characters.`);
}

async function backgroundOf({ contextFiles = [], contextGlob }: Input, context: Context): Promise<string[]> {
  const matches = contextGlob ? await context.files.matching(contextGlob, MAX_CONTEXT_FILES + 1) : [];
  if (contextGlob && matches.length === 0) throw new Failure("not_found", `No file matches ${contextGlob}.`);
  const paths = [...new Set([...contextFiles, ...matches])];
  const tooMuch = (limit: string): Failure =>
    new Failure("too_large", `The context has more than ${limit}.`, { hint: "Name fewer files." });
  if (paths.length > MAX_CONTEXT_FILES) throw tooMuch(`${MAX_CONTEXT_FILES} files`);
  const texts = await Promise.all(paths.map((path) => readText(path, context)));
  if (new Blob(texts).size > MAX_CONTEXT_BYTES) throw tooMuch(`${MAX_CONTEXT_BYTES} bytes`);
  return texts.map((text, index) => `Background, from ${paths[index]?.split(/[\\/]/).at(-1)}:\n${text}`);
}

async function readText(path: string, { files }: Context): Promise<string> {
  const text = decodeText((await files.read(path, MAX_CONTEXT_BYTES)).bytes, "utf-8");
  if (!text.includes("\0")) return text;
  throw new Failure("unreadable", `${path} is not a text file.`, { hint: "Name only text files." });
}
