import type { ErrorInfo } from "../../runtime/failure.ts";
import { type Context, defineCommand, type Reply, type Step } from "../command.ts";
import { mapConcurrently } from "../shared/concurrency.ts";
import { type ReadDocument, ReadDocuments } from "../shared/document.ts";
import { combinedFailure } from "../shared/failures.ts";
import { mapStrings } from "../shared/text.ts";
import { FETCH_TIMEOUT_MS } from "./body.ts";
import { toDocument } from "./document.ts";
import { assertCoherent, ReadInput, targetsOf } from "./input.ts";
import { CACHE_SECONDS, readLive } from "./live.ts";
import { renderDocuments } from "./render.ts";
import { readStored } from "./stored.ts";

const READS_AT_ONCE = 5;

export default defineCommand({
  id: "fetch.read",
  summary: "Read pages, PDFs and files as Markdown, or come back to an earlier result",
  input: ReadInput,
  output: ReadDocuments,
  cli: { positionals: ["urls"], hidden: ["url"] },
  examples: [
    { label: "Read a page", input: { urls: ["https://nodejs.org/api/sqlite.html"] } },
    { label: "One section of it", input: { urls: ["https://nodejs.org/api/sqlite.html#class-session"] } },
    { label: "Part of a local PDF", input: { urls: ["./paper.pdf"], pages: "3-5" } },
    { label: "Go on, with no network", input: { responseId: "r_1f0c9a7be214", offset: 30_000 } },
    { label: "Look inside it", input: { responseId: "r_1f0c9a7be214", findText: "busy timeout" } },
  ],
  settings: [CACHE_SECONDS, FETCH_TIMEOUT_MS],

  async run(input, context) {
    assertCoherent(input);
    const data = input.responseId
      ? fromStore(input.responseId, input, context)
      : await fromSources(input, context);
    return conclude(data, context);
  },

  render: renderDocuments,
  nextSteps,

  capabilities: () => [
    { name: "read pages, text, JSON, PDFs and image metadata", available: true, detail: "built in" },
  ],
});

function fromStore(responseId: string, input: ReadInput, context: Context): ReadDocuments {
  const snapshots = readStored(responseId, input.sourceIds, context);
  return { responseId, documents: snapshots.map((snapshot) => toDocument(snapshot, input, context)) };
}

async function fromSources(input: ReadInput, context: Context): Promise<ReadDocuments> {
  const readings = await mapConcurrently(targetsOf(input), READS_AT_ONCE, (target) =>
    readLive(target, input, context),
  );
  const { responseId, snapshots } = context.store.snapshots.save(readings.map(({ snapshot }) => snapshot));
  const documents = snapshots.map((snapshot, index) => {
    const { cached, failure, fragment } = readings[index] ?? {};
    const error = failure && mapStrings(failure.info, (text) => context.settings.redact(text));
    return { ...toDocument(snapshot, input, context, fragment), cached, error };
  });
  return { responseId, documents };
}

function conclude(data: ReadDocuments, { warn, warnings }: Context): Reply<ReadDocuments> {
  const { documents } = data;
  const errors = documents.flatMap(errorOf);
  if (errors.length === documents.length)
    return { data, failure: combinedFailure(errors, "all_reads_failed") };
  for (const { code, message, hint = "" } of errors) warn(code, `${message} ${hint}`.trim());
  if (
    documents.some(({ status }) => status !== "complete") ||
    warnings.some(({ code }) => code === "stale")
  ) {
    return { data, outcome: "partial" };
  }
  return { data, outcome: documents.every(({ passages }) => passages?.length === 0) ? "empty" : "success" };
}

function errorOf({ url, status, error }: ReadDocument): ErrorInfo[] {
  if (status === "complete" || status === "partial") return [];
  const cause = error ?? { code: status, message: "It could not be read.", retryable: false };
  return [{ ...cause, message: `${url}: ${cause.message}` }];
}

function nextSteps({ responseId, documents }: ReadDocuments): Step[] {
  return documents.flatMap(({ sourceId, nextOffset, passages, error }) => {
    if (nextOffset === undefined || error) return [];
    const input = { responseId, ...(documents.length > 1 && { sourceIds: [sourceId] }), offset: nextOffset };
    return {
      label: passages ? "More matches (repeat the text to find)" : "Go on",
      commandId: "fetch.read",
      input,
    };
  });
}
