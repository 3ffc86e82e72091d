import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { SnapshotDraft } from "../../runtime/store/snapshots.ts";
import type { Context } from "../command.ts";
import { ReadDocuments } from "./document.ts";
import type { ListItem } from "./records.ts";
import { oneLine, stripControls } from "./text.ts";

/** A text that came from a service's API. */
export const ApiDocument = v.object({
  url: v.pipe(v.string(), v.description("Its address for a person")),
  title: v.string(),
  author: v.optional(v.string()),
  published: v.optional(v.string()),
  content: v.string(),
  contentType: v.optional(v.pipe(v.string(), v.description("text/markdown by default"))),
  partial: v.optional(v.boolean()),
  private: v.optional(v.boolean()),
});
export type ApiDocument = v.InferOutput<typeof ApiDocument>;

export function draftOf(
  { url, title, content, contentType = "text/markdown", partial, ...details }: ApiDocument,
  variant: string,
): SnapshotDraft {
  const status = partial ? "partial" : "complete";
  return {
    ...details,
    kind: "page",
    url,
    finalUrl: url,
    variant,
    title: oneLine(title),
    contentType,
    status,
    content: stripControls(content),
  };
}

/** Stores a document as evidence, and returns its start as `fetch.read` would. */
export async function keepDocument(
  document: ApiDocument,
  variant: string,
  context: Context,
  maxChars?: number,
): Promise<ReadDocuments> {
  const { responseId } = context.store.snapshots.save([draftOf(document, variant)]);
  const { data, error } = await context.call("fetch.read", { responseId, maxChars }, ReadDocuments);
  if (data) return data;
  throw new Failure(error?.code ?? "stale", error?.message ?? "The document has just been evicted.");
}

interface Keeping<Item> {
  /** Who gave each record. */
  providers(item: Item): string[];
  /** All of a record as text, such as an abstract or a post. Without it only the snippet is kept, which is no evidence. */
  textOf?(item: Item): string | undefined;
  private?: boolean;
}

/** Stores a list's records, and gives each the id that it can be read again by. */
export function keepRecords<Item extends ListItem>(
  items: Item[],
  keeping: Keeping<Item>,
  { store }: Context,
): { responseId: string; results: (Item & { sourceId: string; providers: string[] })[] } {
  const drafts = items.map((item): SnapshotDraft => {
    const { url, title, published, snippet = "" } = item;
    const text = keeping.textOf?.(item);
    const draft = draftOf(
      { url, title, published, content: text || snippet, partial: !text, private: keeping.private },
      "record",
    );
    return text ? draft : { ...draft, kind: "hit" };
  });
  const { responseId, snapshots } = store.snapshots.save(drafts);
  return {
    responseId,
    results: items.map((item, index) => ({
      ...item,
      sourceId: snapshots[index]?.sourceId ?? "",
      providers: keeping.providers(item),
    })),
  };
}
