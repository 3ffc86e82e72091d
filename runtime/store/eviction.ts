import type { Database } from "./database.ts";

/** Going a little under the cap keeps the sweep of `responses` rare. */
const LOW_WATER = 0.9;

/** Keeps the database under its cap by dropping the least recently used snapshots that nothing cites. */
export function evict(database: Database, sparedSince: number): void {
  if (database.usedBytes <= database.maxBytes) return;
  const dropOldest = `DELETE FROM snapshots WHERE serial =
    (SELECT serial FROM snapshot_use WHERE cited = 0 AND used_at < ? ORDER BY used_at LIMIT 1)`;
  while (database.usedBytes > database.maxBytes * LOW_WATER) {
    if (database.run(dropOldest, sparedSince) === 0) break;
  }
  dropEmptyResponses(database);
}

export function dropEmptyResponses(database: Database): void {
  database.run(
    `DELETE FROM responses WHERE NOT EXISTS
       (SELECT 1 FROM json_each(source_ids) AS source JOIN snapshots ON snapshots.id = source.value)`,
  );
}
