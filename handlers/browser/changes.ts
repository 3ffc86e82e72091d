import { characterStart } from "../shared/text.ts";

/** How much unchanged text stays on each side of a change within a line. */
const CONTEXT_CHARS = 50;

/** The lines that went (`-`) and came (`+`), in page order. A line that moved is both. */
export function changes(before: readonly string[], after: readonly string[]): string[] {
  const found: string[] = [];
  let [nextOld, nextNew] = [0, 0];
  for (const [old, fresh] of [...anchors(before, after), [before.length, after.length] as const]) {
    for (const line of hunk(before.slice(nextOld, old), after.slice(nextNew, fresh))) found.push(line);
    [nextOld, nextNew] = [old + 1, fresh + 1];
  }
  return found;
}

type Pair = readonly [old: number, fresh: number];

/** Patience diff: the longest run, in order on both sides, of the lines that each side has once. */
function anchors(before: readonly string[], after: readonly string[]): Pair[] {
  const inBefore = Map.groupBy(before.keys(), (index) => before[index]);
  const inAfter = Map.groupBy(after.keys(), (index) => after[index]);
  type Run = { pair: Pair; earlier: Run | undefined };
  const best: Run[] = [];
  for (const [fresh, line] of after.entries()) {
    const [old, repeat] = inBefore.get(line) ?? [];
    if (old === undefined || repeat !== undefined || inAfter.get(line)?.length !== 1) continue;
    const length = best.findLastIndex(({ pair }) => pair[0] < old) + 1;
    best[length] = { pair: [old, fresh], earlier: best[length - 1] };
  }
  const pairs: Pair[] = [];
  for (let run = best.at(-1); run; run = run.earlier) pairs.push(run.pair);
  return pairs.reverse();
}

function hunk(before: string[], after: string[]): string[] {
  const [head, tail] = sharedEnds(before, after);
  let gone = before.slice(head, before.length - tail);
  let come = after.slice(head, after.length - tail);
  if (gone.length === 1 && come.length === 1) {
    const ends = sharedEnds(gone.join(), come.join());
    [gone, come] = [[aroundChange(gone.join(), ends)], [aroundChange(come.join(), ends)]];
  }
  return [...gone.map((line) => `- ${line.trim()}`), ...come.map((line) => `+ ${line.trim()}`)];
}

function sharedEnds(a: ArrayLike<string>, b: ArrayLike<string>): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Keeps the line's start too, which holds its ref. */
function aroundChange(line: string, [head, tail]: [number, number]): string {
  const cut = (from: number, to: number): string =>
    line.slice(characterStart(line, from), characterStart(line, to));
  const end = line.length - tail + CONTEXT_CHARS;
  const kept =
    head > 2 * CONTEXT_CHARS ? `${cut(0, CONTEXT_CHARS)}…${cut(head - CONTEXT_CHARS, end)}` : cut(0, end);
  return end < line.length ? `${kept}…` : kept;
}
