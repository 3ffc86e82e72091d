import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";

/** "NSTR": tells our file from another program's SQLite database. */
const APPLICATION_ID = 0x4e535452;
const BUSY_TIMEOUT_MS = 5000;

export interface DatabaseOptions {
  migrations: readonly string[];
  maxBytes?: number;
  /** `FULL` also survives a power cut, at the cost of a disk sync for each commit. */
  synchronous?: "NORMAL" | "FULL";
}

/** One migrated SQLite connection, with its statements cached. */
export class Database {
  readonly maxBytes: number;
  readonly #migrations: readonly string[];
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Throws, leaving the file as it was, if it isn't a store that this version understands. */
  constructor(file: string, { migrations, maxBytes = Infinity, synchronous = "NORMAL" }: DatabaseOptions) {
    this.#migrations = migrations;
    this.maxBytes = maxBytes;
    if (file !== ":memory:") createOwnerOnly(file);
    this.#connection = new DatabaseSync(file);
    try {
      this.#connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA foreign_keys = ON`);
      if (this.#pendingMigrations().length > 0) this.#migrate();
      this.#connection.exec(`PRAGMA synchronous = ${synchronous}`);
    } catch (error) {
      this.#connection.close();
      throw error;
    }
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  /** Takes the write lock first, so that what `work` reads is still true when it writes. */
  transaction<Value>(work: () => Value): Value {
    this.#connection.exec("BEGIN IMMEDIATE");
    try {
      const value = work();
      this.#connection.exec("COMMIT");
      return value;
    } catch (error) {
      if (this.#connection.isTransaction) this.#connection.exec("ROLLBACK");
      throw error;
    }
  }

  get usedBytes(): number {
    return (this.#pragma("page_count") - this.#pragma("freelist_count")) * this.#pragma("page_size");
  }

  close(): void {
    this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #pragma(name: string): number {
    return this.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
  }

  #pendingMigrations(): readonly string[] {
    // One statement, so that another process's first migration is seen whole or not at all.
    const {
      owner = 0,
      version = 0,
      objects = 0,
    } = this.get<{ owner: number; version: number; objects: number }>(
      `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
         FROM pragma_application_id, pragma_user_version`,
    ) ?? {};
    if (objects > 0 && owner !== APPLICATION_ID) throw new Error("it is another program's database");
    if (version > this.#migrations.length) throw new Error("a newer version of Northstar wrote it");
    return this.#migrations.slice(version);
  }

  #migrate(): void {
    this.#switchToWal();
    this.transaction(() => {
      for (const migration of this.#pendingMigrations()) this.#connection.exec(migration);
      this.#connection.exec(
        `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${this.#migrations.length}`,
      );
    });
  }

  /** SQLite skips the busy timeout here when two processes meet on a new file. */
  #switchToWal(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#connection.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (!String(error).includes("locked") || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }
}

function createOwnerOnly(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    // Only when new: closing any handle on a file drops this process's SQLite locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
