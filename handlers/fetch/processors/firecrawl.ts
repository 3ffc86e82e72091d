import * as v from "valibot";
import { firecrawlService } from "../../shared/vendors/firecrawl.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Reply = v.object({
  data: v.object({
    markdown: MaybeText,
    metadata: v.object({
      // A page with several title tags gives a list.
      title: v.fallback(MaybeText, undefined),
      statusCode: v.nullish(v.number(), 200),
      error: MaybeText,
    }),
  }),
});

export const firecrawl: Processor = {
  ...firecrawlService,
  checked: "Request compared with @mendable/firecrawl-js 4.52",
  cost: () => 1,

  request: ({ url, fresh }, { key }) => ({
    path: "/v2/scrape",
    headers: { authorization: `Bearer ${key}` },
    json: { url, formats: ["markdown"], onlyMainContent: true, maxAge: fresh ? 0 : undefined },
  }),

  parse(reply) {
    const { markdown, metadata } = reply.json(Reply).data;
    if (metadata.statusCode >= 400) throw pageFailure(`the site answered HTTP ${metadata.statusCode}`);
    if (metadata.error) throw pageFailure(metadata.error);
    return toPage(metadata.title, markdown);
  },
};
