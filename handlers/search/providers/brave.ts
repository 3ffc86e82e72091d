import * as v from "valibot";
import { apiKey } from "../../../runtime/config/setting.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";
import { isoDay } from "../../shared/dates.ts";
import { type SearchProvider, withSiteOperators } from "../provider.ts";

const Result = v.object({
  url: v.string(),
  title: v.nullish(v.string()),
  description: v.nullish(v.string()),
  page_age: v.nullish(v.string()),
});

// `web` is missing when nothing matched, so only `type` tells that from a foreign reply.
const Reply = v.union([
  v.object({ web: v.object({ results: v.array(Result) }) }),
  v.object({ type: v.literal("search"), web: v.nullish(v.never()) }),
]);

const Refusal = v.object({ error: v.object({ code: v.string() }) });

const REFUSAL_CODES: Record<string, string> = {
  SUBSCRIPTION_TOKEN_INVALID: "authentication_required",
  QUOTA_LIMITED: "quota_exceeded",
};

export const brave: SearchProvider = {
  name: "brave",
  base: "https://api.search.brave.com",
  key: apiKey("BRAVE_API_KEY", "Brave Search"),
  filters: { domains: true, dates: "range" },
  // The free plan's limit.
  pace: [{ intervalMs: 1000 }],
  coolDownMs: 2000,

  request: (query, { key }) => ({
    path: "/res/v1/web/search",
    headers: { "x-subscription-token": key },
    query: {
      q: withSiteOperators(query),
      count: query.limit,
      freshness:
        (query.from ?? query.to) && `${query.from ?? "1970-01-01"}to${query.to ?? isoDay(Date.now())}`,
      text_decorations: false,
    },
  }),

  diagnose(reply) {
    const code = REFUSAL_CODES[reply.match(Refusal)?.error.code ?? ""];
    return code ? replyFailure(reply, code) : undefined;
  },

  parse: (reply) =>
    (reply.json(Reply).web?.results ?? []).map(({ url, title, description, page_age }) => ({
      url,
      title,
      snippet: description,
      published: page_age,
    })),
};
