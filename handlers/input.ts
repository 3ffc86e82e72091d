import * as v from "valibot";
import { Failure } from "../runtime/failure.ts";
import { nearest } from "./shared/suggest.ts";

export function parseInput<Input>(schema: v.GenericSchema<unknown, Input>, given: unknown): Input {
  const parsed = v.safeParse(schema, given, { abortPipeEarly: true });
  if (parsed.success) return parsed.output;
  const problems = new Set(parsed.issues.map((issue) => describe(issue, fieldNames(schema))));
  throw new Failure("invalid_input", [...problems].slice(0, 5).join(" "));
}

export function fieldNames(schema: v.GenericSchema): string[] {
  return "entries" in schema ? Object.keys(schema.entries as object) : [];
}

function describe(issue: v.BaseIssue<unknown>, known: string[]): string {
  const [step] = issue.path ?? [];
  if (!step) return issue.kind === "schema" ? "The input must be a JSON object." : issue.message;
  const field = String(step.key);
  if (!known.includes(field)) {
    const meant = nearest(field, known);
    const help = meant ? `Did you mean \`${meant}\`?` : `The fields are: ${known.join(", ") || "none"}.`;
    return `There is no field "${field}". ${help}`;
  }
  if (step.value === undefined) return `\`${field}\` is required.`;
  return `\`${field}\` ${issue.message}.`;
}
