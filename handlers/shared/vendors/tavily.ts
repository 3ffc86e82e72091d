import * as v from "valibot";
import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";

const KeylessLimit = v.object({
  error: v.object({ code: v.string(), retry_after_seconds: v.nullish(v.number()) }),
});

export const tavilyService: Service = {
  name: "tavily",
  base: "https://api.tavily.com",
  key: apiKey("TAVILY_API_KEY", "Tavily"),
  budget: { mode: "hard", limit: 1000, period: "month", unit: "credit" },

  diagnose(reply) {
    const limit = reply.match(KeylessLimit)?.error;
    if (limit) {
      return replyFailure(reply, "rate_limited").with({
        hint: "Set TAVILY_API_KEY for a higher limit.",
        retryAfterMs: limit.retry_after_seconds ? limit.retry_after_seconds * 1000 : undefined,
      });
    }
    return [432, 433].includes(reply.status) ? replyFailure(reply, "quota_exceeded") : undefined;
  },
};
