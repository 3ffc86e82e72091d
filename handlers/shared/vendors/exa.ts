import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";

export const exaService: Service = {
  name: "exa",
  base: "https://api.exa.ai",
  key: apiKey("EXA_API_KEY", "Exa"),
  budget: { mode: "hard", limit: 10, period: "month", unit: "usd", pool: "exa" },
};
