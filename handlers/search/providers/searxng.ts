import * as v from "valibot";
import { httpUrl } from "../../../runtime/config/setting.ts";
import { Failure } from "../../../runtime/failure.ts";
import type { Category } from "../../shared/categories.ts";
import { type SearchProvider, withSiteOperators } from "../provider.ts";

const Reply = v.object({
  results: v.array(
    v.object({
      url: v.nullish(v.string()),
      title: v.nullish(v.string()),
      content: v.nullish(v.string()),
      publishedDate: v.nullish(v.string()),
    }),
  ),
  unresponsive_engines: v.optional(v.array(v.array(v.unknown())), []),
});

/** SearXNG reads `!name`, `:lang` and `<seconds` as choices of engine, language and timeout. */
const INSTANCE_SYNTAX = /(?<=^|\s)[!:<]\S+/g;

const TABS: Partial<Record<Category, string>> = {
  news: "news",
  research: "science",
  "research paper": "science",
  video: "videos",
};

export const searxng: SearchProvider = {
  name: "searxng",
  base: {
    name: "SEARXNG_BASE_URL",
    aliases: ["SEARXNG_URL"],
    paths: ["providers.searxng.instanceUrl"],
    description: "The URL of your SearXNG instance.",
    schema: httpUrl,
    sends: "queries to that instance and its engines",
  },
  budget: { mode: "unlimited" },
  checked: "Notes on the server's source",
  filters: { domains: true, dates: "recency", categories: Object.keys(TABS) as Category[] },

  request: (query) => ({
    path: "/search",
    query: {
      q: withSiteOperators(query).replace(INSTANCE_SYNTAX, '"$&"'),
      format: "json",
      time_range: query.recency,
      categories: query.category && TABS[query.category],
    },
  }),

  diagnose: ({ status }) =>
    status === 403
      ? new Failure("not_configured", "The instance refuses JSON requests (HTTP 403).", {
          hint: "Add json to search.formats in its settings.yml.",
        })
      : undefined,

  parse(reply) {
    const { results, unresponsive_engines: silent } = reply.json(Reply);
    if (results.length === 0 && silent.length > 0) {
      const engines = silent.map(([name, reason]) => `${name} (${reason})`).join(", ");
      throw new Failure("upstream_error", `It found nothing while engines were down: ${engines}.`);
    }
    return results.flatMap(({ url, title, content, publishedDate }) =>
      url ? { url, title, snippet: content, published: publishedDate } : [],
    );
  },
};
