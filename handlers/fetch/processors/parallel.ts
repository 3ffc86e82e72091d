import * as v from "valibot";
import { parallelService } from "../../shared/vendors/parallel.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Reply = v.object({
  results: v.array(v.object({ title: MaybeText, full_content: MaybeText })),
  errors: v.nullish(v.array(v.object({ error_type: MaybeText })), []),
});

export const parallel: Processor = {
  ...parallelService,
  checked: "Request compared with parallel-web 1.3",

  request: ({ url }, { key }) => ({
    path: "/v1/extract",
    headers: { "x-api-key": key },
    json: { urls: [url], advanced_settings: { full_content: true } },
  }),

  parse(reply) {
    const {
      results: [page],
      errors: [failed],
    } = reply.json(Reply);
    if (!page || failed) throw pageFailure(failed?.error_type);
    return toPage(page.title, page.full_content);
  },
};
