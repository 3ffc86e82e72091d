import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";

export const sofyaService: Service = {
  name: "sofya",
  base: "https://sofya.co",
  key: apiKey("SOFYA_API_KEY", "Sofya"),
  budget: { mode: "managed" },
};
