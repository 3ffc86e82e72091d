import type { Generated, Snapshot } from "../../runtime/store/snapshots.ts";
import type { Context } from "../command.ts";
import { characterStart } from "../shared/text.ts";

/** The share of a read that the source's own text keeps, if it needs it. */
const CONTENT_SHARE = 0.25;

/** As much of a snapshot's generated text as fits in a read of `maxChars`. */
export function generatedWithin(
  { url, content, generated = [] }: Snapshot,
  maxChars: number,
  { warn }: Context,
): Generated[] {
  let room = maxChars - Math.min(content.length, Math.ceil(maxChars * CONTENT_SHARE));
  const shortened: string[] = [];
  const shown = generated.flatMap((part) => {
    const text = part.text.length <= room ? part.text : part.text.slice(0, characterStart(part.text, room));
    room = text === part.text ? room - text.length : 0;
    if (text === part.text) return part;
    shortened.push(part.of ?? `the ${part.kind}`);
    return text ? { ...part, text, cut: true } : [];
  });
  if (shortened.length > 0)
    warn(
      "generated_cut",
      `${url}: Generated text did not fit in full: ${shortened.join(", ")}. Raise \`maxChars\`, or read less at a time.`,
    );
  return shown;
}
