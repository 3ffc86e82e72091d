import { Library } from "./library.ts";
import { OutcomeLog } from "./outcomes.ts";
import { Pacing } from "./pacing.ts";
import { Snapshots } from "./snapshots.ts";
import { type Databases, Storage, type Warn } from "./storage.ts";

export interface StoreUsage {
  file: string;
  available: boolean;
  pages: number;
  bytes: number;
  maxBytes: number;
}

/** The store as one call sees it. */
export class Store {
  readonly snapshots: Snapshots;
  readonly library: Library;
  readonly outcomes: OutcomeLog;
  readonly pacing: Pacing;
  readonly #storage: Storage;

  constructor(databases: Databases, warn: Warn) {
    this.#storage = new Storage(databases, warn);
    this.snapshots = new Snapshots(this.#storage);
    this.library = new Library(this.#storage);
    this.outcomes = new OutcomeLog(this.#storage);
    this.pacing = new Pacing(this.#storage);
  }

  usage(): StoreUsage {
    const { databases } = this.#storage;
    const onDisk = this.#storage.read(
      (database) => {
        const { pages = 0 } =
          database.get<{ pages: number }>("SELECT count(*) AS pages FROM snapshots WHERE kind = 'page'") ??
          {};
        return { available: true, pages, bytes: database.usedBytes, maxBytes: database.maxBytes };
      },
      { diskOnly: true },
    );
    return { file: databases.file, available: false, pages: 0, bytes: 0, maxBytes: 0, ...onDisk };
  }
}
