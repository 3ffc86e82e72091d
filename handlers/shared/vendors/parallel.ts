import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";

export const parallelService: Service = {
  name: "parallel",
  base: "https://api.parallel.ai",
  key: apiKey("PARALLEL_API_KEY", "Parallel"),
  budget: { mode: "managed" },
};
