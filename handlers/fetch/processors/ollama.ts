import * as v from "valibot";
import { ollamaEndpoint, ollamaService } from "../../shared/vendors/ollama.ts";
import { MaybeText, type Processor, toPage } from "./processor.ts";

const Reply = v.object({ title: MaybeText, content: v.string() });

export const ollama: Processor = {
  ...ollamaService,
  checked: "Cloud request read from ollama 0.6; the daemon's is from notes on its source",

  request: ({ url }, account) => ({ ...ollamaEndpoint("web_fetch", account), json: { url } }),

  parse(reply) {
    const { title, content } = reply.json(Reply);
    return toPage(title, content);
  },
};
