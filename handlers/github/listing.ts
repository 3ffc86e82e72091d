import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { Command, Context, Reply, Step, Style } from "../command.ts";
import { decodeCursor, encodeCursor } from "../shared/cursor.ts";
import { ReadDocument, ReadDocuments } from "../shared/document.ts";
import { type ApiDocument, draftOf, keepRecords } from "../shared/keep.ts";
import { ListItem, renderListItem } from "../shared/records.ts";
import { renderDocuments } from "../shared/render-documents.ts";
import { groupDigits, joinFacts, type Part } from "../shared/text.ts";
import { settings } from "./api.ts";

/* The one shape that every command returns: records, and a document where one thing was asked for. */

const PRIVATE_NOTE = "Private content: it is not stored, and its ids end with this process.";

export type Facts = Part[];
export type Item<Fields extends v.ObjectEntries> = ListItem &
  v.InferOutput<v.ObjectSchema<Fields, undefined>>;

const Envelope = v.object({
  responseId: v.string(),
  documents: v.optional(v.array(ReadDocument)),
  total: v.optional(v.pipe(v.number(), v.description("How many there are on all pages"))),
  note: v.optional(v.pipe(v.string(), v.description("What the list is, where that is not plain"))),
  private: v.optional(v.boolean()),
  nextCursor: v.optional(v.string()),
  nextInput: v.optional(v.pipe(v.record(v.string(), v.unknown()), v.description("The input that goes on"))),
});
const Kept = v.object({ ...ListItem.entries, sourceId: v.string(), providers: v.array(v.string()) });

export type Listing<Record> = v.InferOutput<typeof Envelope> & { results: Record[] };

/** The parts of a command that follow from its records' `fields`. */
export function listing<Fields extends v.ObjectEntries>(
  fields: Fields,
  factsOf: (item: Item<Fields>) => Facts,
  none: string,
): <Id extends Command["id"]>(
  id: Id,
) => Pick<Command<unknown, Listing<Item<Fields>>>, "id" | "output" | "settings" | "render" | "nextSteps"> {
  const output: v.GenericSchema = v.object({
    ...Envelope.entries,
    results: v.array(v.object({ ...Kept.entries, ...fields })),
  });
  const renderItem = (item: Item<Fields>, index: number, style: Style): string =>
    [renderListItem(item, index, style), joinFacts(factsOf(item))].filter(Boolean).join("\n   ");
  return (id) => ({
    id,
    output: output as v.GenericSchema<unknown, Listing<Item<Fields>>>,
    settings,
    render({ responseId, results, documents, total, note, nextCursor, ...data }, style) {
      const items = results.map((item, index) => renderItem(item, index, style)).join("\n");
      const extent = total !== undefined && `${results.length} of ${groupDigits(total)}`;
      const body = documents
        ? [renderDocuments({ responseId, documents }, style)]
        : items
          ? [items, style.dim(joinFacts([extent, responseId]))]
          : [nextCursor ? "None on this page, but there are more pages." : none];
      return [data.private && style.bad(PRIVATE_NOTE), note, ...body].filter(Boolean).join("\n");
    },
    nextSteps: (data) => stepsAfter(id, data),
  });
}

function stepsAfter(commandId: string, data: Listing<unknown>): Step[] {
  const { responseId, nextInput, nextCursor } = data;
  const offset = data.private ? undefined : data.documents?.[0]?.nextOffset;
  return [
    ...(offset === undefined
      ? []
      : [{ label: "Go on", commandId: "fetch.read", input: { responseId, offset } }]),
    ...(nextInput ? [{ label: nextCursor ? "Next page" : "Go on", commandId, input: nextInput }] : []),
  ];
}

interface Window {
  maxChars?: number | undefined;
  offset?: number | undefined;
}

export interface Page {
  number: number;
  query: { page: number; per_page: number };
  /** What names the page after this one. */
  next: { nextCursor: string; nextInput: Record<string, unknown> };
}

export function pageOf(input: Window & { limit: number; cursor?: string | undefined }): Page {
  const { cursor, offset, maxChars, ...query } = input;
  const number = decodeCursor(cursor, query, v.pipe(v.number(), v.integer(), v.minValue(1))) ?? 1;
  const nextCursor = encodeCursor(number + 1, query);
  return {
    number,
    query: { page: number, per_page: query.limit },
    next: { nextCursor, nextInput: { ...query, cursor: nextCursor } },
  };
}

/** Stores records as evidence. Each one's `text` is all of it, and is stored but not returned. */
export function listReply<Record extends ListItem>(
  entries: { item: Record; text?: string }[],
  about: Omit<Listing<Record>, "responseId" | "results">,
  context: Context,
): Reply<Listing<Record>> {
  const texts = new Map(entries.map(({ item, text }) => [item, text]));
  const kept = keepRecords(
    [...texts.keys()],
    { providers: () => ["github"], textOf: (item) => texts.get(item), private: about.private === true },
    context,
  );
  return {
    data: { ...kept, ...about, private: about.private || undefined },
    outcome: entries.length > 0 || about.nextCursor ? "success" : "empty",
  };
}

/** Stores one document as evidence, and returns the part that `input` asks for, with its records. */
export async function documentReply<Record extends ListItem>(
  { document, items }: { document: ApiDocument; items: Record[] },
  input: Window,
  context: Context,
): Promise<Reply<Listing<Record>>> {
  const read = await keepWindow(document, input, context);
  const { sourceId = "", nextOffset } = read.documents[0] ?? {};
  return {
    data: {
      ...read,
      results: items.map((item) => ({ ...item, sourceId, providers: ["github"] })),
      private: document.private || undefined,
      // A later process can't find it by its id, so it has to ask GitHub again.
      ...(document.private && nextOffset !== undefined && { nextInput: { ...input, offset: nextOffset } }),
    },
    outcome: document.partial ? "partial" : "success",
  };
}

export async function keepWindow(
  document: ApiDocument,
  { maxChars, offset }: Window,
  context: Context,
): Promise<ReadDocuments> {
  // In the title, the mark goes wherever the text is shown again.
  const title = document.private ? `[private] ${document.title}` : document.title;
  const { responseId } = context.store.snapshots.save([draftOf({ ...document, title }, "github")]);
  const { data, error, warnings } = await context.call(
    "fetch.read",
    { responseId, maxChars, offset },
    ReadDocuments,
  );
  for (const { code, message } of warnings) context.warn(code, message);
  if (data) return data;
  throw new Failure(error?.code ?? "stale", error?.message ?? "The document has just been evicted.");
}
