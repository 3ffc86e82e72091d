import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { Context, Style } from "../command.ts";
import { count, joinFacts } from "../shared/text.ts";
import { pageUrl, webUrl } from "../shared/url.ts";

export const Entry = v.object({
  sourceId: v.string(),
  title: v.string(),
  url: v.string(),
  variant: v.pipe(v.string(), v.description("How it was read, such as full; empty for the usual way")),
  fetchedAt: v.string(),
  cited: v.pipe(v.boolean(), v.description("Never evicted or pruned")),
  superseded: v.pipe(v.boolean(), v.description("The page has since changed")),
});
export type Entry = v.InferOutput<typeof Entry>;

export const Removal = v.object({ results: v.array(Entry), removed: v.boolean() });

/** The snapshot with this id, or every version of this URL, newest first. */
export function entriesNamed(name: string, context: Context): [Entry, ...Entry[]] {
  const url = webUrl(name) ?? webUrl(`https://${name}`);
  const { library } = context.store;
  const filter = /^s_\w+$/.test(name)
    ? { sourceId: name }
    : { url: url && !name.startsWith("file:") ? pageUrl(url) : name };
  const [first, ...rest] = library.list(filter);
  if (first) return [first, ...rest];
  assertStoreWorks(context);
  throw new Failure("not_found", `The library has no page ${name}.`, {
    hint: '"northstar evidence list" shows ids and URLs.',
  });
}

/** A library that can't be opened must not look empty. */
export function assertStoreWorks({ warnings }: Context): void {
  if (warnings.some(({ code }) => code === "store_unavailable")) {
    throw new Failure("store_unavailable", "The library can't be opened.", {
      hint: "The warning gives the cause.",
    });
  }
}

export function renderEntry(
  { sourceId, title, url, variant, fetchedAt, cited, superseded }: Entry,
  style: Style,
): string {
  const notes = [
    sourceId,
    fetchedAt.slice(0, 16).replace("T", " "),
    variant,
    cited && "cited",
    superseded && "older version",
  ];
  return [title && style.bold(title), style.link(url), style.dim(joinFacts(notes))]
    .filter(Boolean)
    .join("\n");
}

export function renderRemoval({ results, removed }: v.InferOutput<typeof Removal>, style: Style): string {
  const lines = results.slice(0, 20).map(({ sourceId, url }) => `${style.dim(sourceId)} ${url}`);
  return [...lines, `${removed ? "Removed" : "Would remove"} ${count(results.length, "snapshot")}.`].join(
    "\n",
  );
}
