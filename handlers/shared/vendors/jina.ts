import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";

export const jinaService: Service = {
  name: "jina",
  base: "https://s.jina.ai",
  key: apiKey("JINA_API_KEY", "Jina"),
  budget: { mode: "managed" },
};
