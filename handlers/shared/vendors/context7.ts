import { apiKey } from "../../../runtime/config/setting.ts";
import type { Service } from "../../../runtime/providers/provider.ts";
import { replyFailure } from "../../../runtime/providers/reply.ts";

export const context7: Service = {
  name: "context7",
  base: "https://context7.com",
  key: apiKey("CONTEXT7_API_KEY", "Context7"),
  keyOptional: true,
  budget: { mode: "hard", limit: 1000, period: "month", unit: "request", pool: "context7" },
  checked: "@upstash/context7-sdk 0.3.1",
  diagnose: (reply) =>
    reply.status === 202
      ? replyFailure(reply, "not_ready").with({
          retryable: true,
          hint: "Context7 is still indexing this library. Try again in a few minutes.",
        })
      : undefined,
};
