import * as v from "valibot";
import { sofyaService } from "../../shared/vendors/sofya.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Reply = v.object({
  results: v.array(
    v.object({ success: v.boolean(), title: MaybeText, content: MaybeText, error: MaybeText }),
  ),
});

export const sofya: Processor = {
  ...sofyaService,
  checked: "Notes on the vendor's MCP server; not run against it",

  request: ({ url }, { key }) => ({
    path: "/v1/fetch",
    headers: { authorization: `Bearer ${key}` },
    json: { urls: [url] },
  }),

  parse(reply) {
    const [page] = reply.json(Reply).results;
    if (!page?.success) throw pageFailure(page?.error);
    return toPage(page.title, page.content);
  },
};
