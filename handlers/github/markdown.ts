import { joinFacts } from "./listing.ts";
import type { ChangedFile } from "./wire.ts";

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function diffBlock(patch: string): string {
  const longest = (patch.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}diff\n${patch}\n${fence}`;
}

export function describeChanges(files: ChangedFile[]): string {
  return paragraphs(
    ...files.flatMap(({ filename, previous_filename: before, status, additions, deletions, patch }) => [
      `## ${filename}`,
      joinFacts([before ? `${status} from ${before}` : status, `+${additions} -${deletions}`]),
      patch ? diffBlock(patch) : "GitHub gives no diff for it: it is binary, too large or unchanged.",
    ]),
  );
}

/** GitHub leaves out a diff that is too large, while still counting its lines. */
export function lacksDiff({ patch, additions, deletions }: ChangedFile): boolean {
  return !patch && additions + deletions > 0;
}
