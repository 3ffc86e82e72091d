import * as v from "valibot";
import { type SearchProvider, withSiteOperators } from "../provider.ts";
import { braveAccount } from "./brave-account.ts";
import { closedRange } from "./dates.ts";

const Reply = v.object({
  grounding: v.object({
    generic: v.array(
      v.object({ url: v.string(), title: v.nullish(v.string()), snippets: v.nullish(v.array(v.string())) }),
    ),
  }),
  sources: v.nullish(v.record(v.string(), v.object({ age: v.nullish(v.array(v.string())) }))),
});

export const braveLlm: SearchProvider = {
  ...braveAccount,
  name: "brave-llm",

  request: (query, { key, options }) => ({
    path: "/res/v1/llm/context",
    headers: { "x-subscription-token": key },
    query: {
      q: withSiteOperators(query),
      maximum_number_of_urls: Math.min(query.limit, 50),
      maximum_number_of_tokens: options.tokenBudget ?? 4096,
      freshness: closedRange(query, "to"),
    },
  }),

  parse(reply) {
    const { grounding, sources } = reply.json(Reply);
    return grounding.generic.map(({ url, title, snippets }) => ({
      url,
      title,
      snippet: snippets?.join(" … "),
      // `age` spells one date in several ways.
      published: sources?.[url]?.age?.find((age) => /^\d{4}-\d\d-\d\d/.test(age)),
    }));
  },
};
