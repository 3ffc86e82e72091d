import { scoredWords } from "../../bench/corpus.ts";

const RUN_LENGTHS = [40, 16, 8, 5, 3];
const NEIGHBOURHOOD = 4;

/**
 * For each block, the share of its words that the labelled text holds. Runs of words are matched longest first and
 * each labelled word is used once, so a heading is told from its copy in a table of contents.
 */
export function labelBlocks(blocks: string[][], labelledText: string): Float32Array {
  const page = blocks.flat();
  const truth: (string | undefined)[] = scoredWords(labelledText);
  const matched = new Uint8Array(page.length);
  const places = Map.groupBy(truth.keys(), (place) => truth[place]);

  function claim(start: number, least: number, most = Infinity): void {
    for (const place of places.get(page[start]) ?? []) {
      let run = 0;
      while (
        run < most &&
        start + run < page.length &&
        !matched[start + run] &&
        truth[place + run] === page[start + run]
      )
        run++;
      if (run < least) continue;
      matched.fill(1, start, start + run);
      truth.fill(undefined, place, place + run);
      return;
    }
  }

  for (const least of RUN_LENGTHS) for (const start of page.keys()) if (!matched[start]) claim(start, least);

  const starts = [0];
  for (const { length } of blocks) starts.push((starts.at(-1) ?? 0) + length);
  const shares = (): Float32Array =>
    Float32Array.from(blocks, ({ length }, block) => {
      const start = starts[block] ?? 0;
      return matched.subarray(start, start + length).reduce((sum, flag) => sum + flag, 0) / (length || 1);
    });
  // A word or two is matched only near content, since it could be anywhere by chance.
  const firm = shares();
  for (const [block, { length }] of blocks.entries()) {
    const near = firm.subarray(Math.max(0, block - NEIGHBOURHOOD), block + NEIGHBOURHOOD + 1);
    if (length > 0 && length < 3 && near.some((share) => share > 0.5))
      claim(starts[block] ?? 0, length, length);
  }
  return shares();
}
