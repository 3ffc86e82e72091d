import * as v from "valibot";
import { exaService } from "../../shared/vendors/exa.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Status = v.object({ status: v.string(), error: v.nullish(v.object({ tag: MaybeText })) });
const Reply = v.object({
  results: v.array(v.object({ title: MaybeText, text: MaybeText })),
  statuses: v.nullish(v.array(Status), []),
});

export const exa: Processor = {
  ...exaService,
  checked: "Request compared with exa-js 2.28",
  cost: () => 0.001,

  request: ({ url, fresh }, { key }) => ({
    path: "/contents",
    headers: { "x-api-key": key },
    json: { urls: [url], text: true, maxAgeHours: fresh ? 0 : undefined },
  }),

  parse(reply) {
    const {
      results: [page],
      statuses: [outcome],
    } = reply.json(Reply);
    if (!page || outcome?.status === "error") throw pageFailure(outcome?.error?.tag);
    return toPage(page.title, page.text);
  },
};
