import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";

export const firecrawlService: Service = {
  name: "firecrawl",
  base: "https://api.firecrawl.dev",
  key: apiKey("FIRECRAWL_API_KEY", "Firecrawl"),
  budget: { mode: "hard", limit: 1000, period: "month", unit: "credit" },
};
