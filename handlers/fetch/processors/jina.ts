import * as v from "valibot";
import { jinaService } from "../../shared/vendors/jina.ts";
import { MaybeText, type Processor, pageFailure, toPage } from "./processor.ts";

const Reply = v.object({ data: v.object({ title: MaybeText, content: v.string(), warning: MaybeText }) });

/** Its other warnings, such as of a cached copy, come with the page. */
const FAILED = /Target URL returned error|CAPTCHA/i;

export const jina: Processor = {
  ...jinaService,
  base: "https://r.jina.ai",
  keyOptional: true,
  checked: "Notes on the vendor's source; not run against it",

  request: ({ url, fresh }, { key }) => ({
    path: `/${url}`,
    headers: { authorization: key ? `Bearer ${key}` : undefined, "x-no-cache": fresh ? "true" : undefined },
  }),

  parse(reply) {
    const { title, content, warning } = reply.json(Reply).data;
    if (warning && FAILED.test(warning)) throw pageFailure(warning);
    return toPage(title, content);
  },
};
