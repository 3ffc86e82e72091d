import * as v from "valibot";
import { jinaService } from "../../shared/vendors/jina.ts";
import type { SearchProvider } from "../provider.ts";

const Reply = v.object({
  data: v.array(
    v.object({
      url: v.string(),
      title: v.nullish(v.string()),
      description: v.nullish(v.string()),
      date: v.nullish(v.string()),
    }),
  ),
});

const NoResults = v.object({ message: v.pipe(v.string(), v.startsWith("No search results")) });

export const jina: SearchProvider = {
  ...jinaService,
  checked: "Vendor's docs",
  filters: { domains: true, dates: false },

  request: (query, { key }) => ({
    path: "/",
    // Reading every hit would be slow, and billed.
    headers: { authorization: `Bearer ${key}`, "x-respond-with": "no-content" },
    query: { q: query.text, count: Math.min(query.limit, 20), site: query.includeDomains },
  }),

  accepts: (reply) => reply.match(NoResults) !== undefined,

  parse: (reply) =>
    reply.match(NoResults)
      ? []
      : reply.json(Reply).data.map(({ url, title, description, date }) => ({
          url,
          title,
          snippet: description,
          published: date,
        })),
};
