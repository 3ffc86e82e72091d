import * as v from "valibot";
import { tavilyService } from "../../shared/vendors/tavily.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Reply = v.object({
  results: v.array(v.object({ title: MaybeText, raw_content: MaybeText })),
  failed_results: v.nullish(v.array(v.object({ error: MaybeText })), []),
});

export const tavily: Processor = {
  ...tavilyService,
  checked: "Request compared with @tavily/core 0.7",
  cost: () => 1,

  request: ({ url }, { key }) => ({
    path: "/extract",
    headers: { authorization: `Bearer ${key}` },
    json: { urls: [url], format: "markdown" },
  }),

  parse(reply) {
    const {
      results: [page],
      failed_results: [failed],
    } = reply.json(Reply);
    if (!page || failed) throw pageFailure(failed?.error);
    return toPage(page.title, page.raw_content);
  },
};
