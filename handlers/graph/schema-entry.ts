import * as v from "valibot";

export const MAX_ENTRIES = 300;

export const Entry = v.object({
  name: v.string(),
  kind: v.picklist(["type", "composite", "enum", "taxonomy", "field", "value", "statement"]),
  detail: v.optional(v.string()),
  deprecated: v.optional(v.boolean()),
});
export type Entry = v.InferOutput<typeof Entry>;

export interface SchemaRequest {
  view: "types" | "fields" | "search" | "describe";
  name?: string | undefined;
  query?: string | undefined;
  includeDeprecated: boolean;
}
