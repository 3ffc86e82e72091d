import { missingSettings, settingsOf } from "../../runtime/providers/provider.ts";
import type { SnapshotDraft } from "../../runtime/store/snapshots.ts";
import { type Capability, type Context, defineCommand, type Reply, type Style } from "../command.ts";
import { renderPassage } from "../shared/document.ts";
import { renderListItem, type SearchResult, SearchResults } from "../shared/records.ts";
import { withContent } from "./content.ts";
import { type Gathered, gather, PROVIDER_TIMEOUT_MS } from "./gather.ts";
import { fuseListings, type Listing } from "./hits.ts";
import { searchProviders } from "./providers/index.ts";
import { SearchInput, toSearchQuery } from "./query.ts";
import { selectProviders, WEB_BACKENDS } from "./selection.ts";

export default defineCommand({
  id: "search.web",
  summary: "Search the web with several providers at once and fuse their results",
  input: SearchInput,
  output: SearchResults,
  cli: { positionals: ["query"] },
  examples: [
    { label: "Search", input: { query: "node sqlite backup api" } },
    {
      label: "One site, lately",
      input: { query: "permission model", domains: ["nodejs.org"], recency: "year" },
    },
  ],
  settings: [WEB_BACKENDS, PROVIDER_TIMEOUT_MS, ...searchProviders.flatMap(settingsOf)],

  async run(input, context) {
    const selection = selectProviders(context.settings, input.provider);
    const gathered = await gather(toSearchQuery(input), selection, context);
    const found = save(fuseListings(gathered.lists).slice(0, input.limit), context);
    const data = input.includeContent ? await withContent(found, input.query, context) : found;
    return { data, outcome: outcomeOf(gathered, selection.wanted, data) };
  },

  render({ results, responseId }, style) {
    if (results.length === 0) return "No results.";
    const providers = new Set(results.flatMap((result) => result.providers));
    const footer = style.dim(`From ${[...providers].join(", ")}. Saved as ${responseId}.`);
    return [...results.map((result, index) => renderResult(result, index, style)), footer].join("\n");
  },

  nextSteps: ({ results }) =>
    results.length > 0 ? [{ label: "Read one", commandId: "fetch.read", input: { urls: ["URL"] } }] : [],

  capabilities,
});

function renderResult({ passages = [], status, ...item }: SearchResult, index: number, style: Style): string {
  const listed = renderListItem(passages.length > 0 ? { ...item, snippet: undefined } : item, index, style);
  const unread = status && status !== "complete" ? [`   ${style.bad(status)}`] : [];
  return [listed, ...unread, ...passages.map((passage) => `${renderPassage(passage, style)}\n`)].join("\n");
}

function save(listings: Listing[], { store }: Context): SearchResults {
  const drafts = listings.map(
    ({ url, title, snippet = "", published }): SnapshotDraft => ({
      kind: "hit",
      url: url.href,
      finalUrl: url.href,
      variant: "",
      title,
      published,
      contentType: "text/plain",
      status: "partial",
      content: snippet,
    }),
  );
  const { responseId, snapshots } = store.snapshots.save(drafts);
  const results = snapshots.map(({ sourceId, title, url, content, published }, index) => ({
    sourceId,
    title,
    url,
    snippet: content || undefined,
    published,
    providers: listings[index]?.providers ?? [],
  }));
  return { responseId, results };
}

function outcomeOf(
  { lists, failures }: Gathered,
  wanted: number,
  data: SearchResults,
): Reply<never>["outcome"] {
  if (lists.length < wanted || data.results.some(({ status = "complete" }) => status !== "complete"))
    return "partial";
  if (failures.length > 0) return "degraded";
  return data.results.length > 0 ? "success" : "empty";
}

function capabilities({ settings }: Context): Capability[] {
  const { candidates, wanted } = selectProviders(settings);
  return searchProviders.map((provider) => {
    const name = `search with ${provider.name}`;
    const missing = missingSettings(provider, settings).map((setting) => setting.name);
    if (missing.length > 0) return { name, available: false, detail: `set ${missing.join(" and ")}` };
    const place = candidates.indexOf(provider);
    if (place < 0) return { name, available: false, detail: `add it to ${WEB_BACKENDS.name}` };
    return { name, available: true, detail: place < wanted ? "in use" : "stands in when another fails" };
  });
}
