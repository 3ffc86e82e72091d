import * as v from "valibot";
import { calendarDate, listOf, oneOf, wholeNumber, words } from "../../shared/fields.ts";

export const MAX_QUERY_CHARS = 10_000;
export const MAX_CONTEXT_FILES = 20;

const path = (description: string): v.GenericSchema<string> => words(2048, description);
const domains = (description: string): v.GenericSchema<string[]> =>
  listOf(words(253, "A host"), 100, description);
const moment = (description: string): v.GenericSchema<string> =>
  v.pipe(
    v.union(
      [calendarDate(description), v.pipe(v.string(), v.isoTimestamp())],
      "must be a date like 2026-01-31",
    ),
    v.description(description),
  );

const SCHEMA_RULE = 'must be a JSON Schema whose type is "object" or "text"';
const OutputSchema = v.looseObject({ type: v.picklist(["object", "text"], SCHEMA_RULE) }, SCHEMA_RULE);

export const Input = v.strictObject({
  query: v.optional(words(MAX_QUERY_CHARS, "The question")),
  queryFile: v.optional(path("A text file that holds the question")),
  contextFiles: v.optional(
    listOf(path("A file"), MAX_CONTEXT_FILES, "Text files to send to Exa as background"),
  ),
  contextGlob: v.optional(path("The same by pattern, such as 'notes/*.md'")),
  researchMode: v.optional(oneOf(["lite", "standard", "full"], "15, 50 or 100 sources"), "standard"),
  type: v.optional(
    oneOf(["deep-lite", "deep", "deep-reasoning"], "Exa's search type, in place of the mode's"),
  ),
  systemPrompt: v.optional(words(20_000, "Instructions for Exa")),
  additionalQueries: v.optional(listOf(words(2000, "A query"), 5, "Another wording of the question")),
  numResults: v.optional(wholeNumber(1, 100, "Sources, in place of the mode's")),
  textMaxCharacters: v.optional(wholeNumber(1, 1_000_000, "Text to get of each source")),
  highlightsMaxCharacters: v.optional(wholeNumber(1, 100_000, "Excerpts to get of each source")),
  highlightNumSentences: v.optional(wholeNumber(1, 100, "Deprecated by Exa")),
  highlightsPerUrl: v.optional(wholeNumber(1, 100, "Deprecated by Exa")),
  summaryQuery: v.optional(words(2000, "Have Exa summarise each source for this, in the raw output")),
  maxAgeHours: v.optional(wholeNumber(-1, 87_600, "The oldest copy to accept: 0 always crawls, -1 never")),
  category: v.optional(words(40, "company, publication, news, personal site, financial report or people")),
  includeDomains: v.optional(domains("Only these hosts")),
  excludeDomains: v.optional(domains("Not these hosts")),
  startPublishedDate: v.optional(moment("Published on or after")),
  endPublishedDate: v.optional(moment("Published on or before")),
  outputSchema: v.optional(
    v.pipe(
      v.union([v.pipe(v.string(), v.parseJson(), OutputSchema), OutputSchema], SCHEMA_RULE),
      v.description("The shape of Exa's answer, as JSON Schema"),
    ),
  ),
  reportTitle: v.optional(words(200, "In place of the question")),
  reportFormat: v.optional(
    oneOf(["findings", "markdown", "json"], "markdown adds an excerpt of every source"),
    "findings",
  ),
  outputPath: v.optional(path("Save the report to this file")),
  rawOutputPath: v.optional(path("Save Exa's unchecked reply, with its sources, to this file")),
});
export type Input = v.InferOutput<typeof Input>;
