import * as v from "valibot";

export const ProviderState = v.object({
  name: v.string(),
  commandId: v.string(),
  inUse: v.boolean(),
  needs: v.pipe(v.array(v.string()), v.description("Settings that it lacks")),
  keyName: v.optional(v.string()),
  keySource: v.optional(v.string()),
  budget: v.string(),
  coolingFor: v.optional(v.string()),
  calls: v.optional(
    v.pipe(v.number(), v.description("The rates below are of these, the latest 100 at most")),
  ),
  successRate: v.optional(v.number()),
  meanMs: v.optional(v.number()),
});
export type ProviderState = v.InferOutput<typeof ProviderState>;
