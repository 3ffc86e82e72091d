/**
 * Reciprocal rank fusion. Returns each distinct item's occurrences, best item first.
 * Ties go to the earlier list, so the order depends only on the order of `lists`.
 */
export function fuseRanks<Item>(
  lists: readonly (readonly Item[])[],
  identify: (item: Item) => string,
  k = 60,
): [Item, ...Item[]][] {
  const groups = new Map<string, { score: number; occurrences: [Item, ...Item[]] }>();
  for (const list of lists) {
    const seen = new Set<string>();
    for (const item of list) {
      const identity = identify(item);
      if (seen.has(identity)) continue;
      const score = 1 / (k + seen.add(identity).size);
      const group = groups.get(identity);
      if (group) {
        group.score += score;
        group.occurrences.push(item);
      } else {
        groups.set(identity, { score, occurrences: [item] });
      }
    }
  }
  return [...groups.values()].sort((a, b) => b.score - a.score).map(({ occurrences }) => occurrences);
}
