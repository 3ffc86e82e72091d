//! The journal's schema. Append a migration; never edit one.

use rusqlite::Connection;

use crate::error::{Error, Result};

/// `jobs.state` is null until the job ends. Receipts stay for good, and outputs until the retention passes.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY,
        request_id TEXT NOT NULL UNIQUE,
        client_id TEXT NOT NULL,
        fingerprint BLOB NOT NULL,
        model TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        state TEXT,
        settled_at INTEGER,
        error_code TEXT,
        error_message TEXT,
        error_hint TEXT
    ) STRICT;
    CREATE TABLE outputs (
        job_id INTEGER PRIMARY KEY REFERENCES jobs,
        saved_at INTEGER NOT NULL,
        tokens INTEGER,
        truncated INTEGER NOT NULL,
        output TEXT NOT NULL
    ) STRICT;
"];

/// The migrations that this journal lacks, each with the version that it leads to. Only reads.
pub fn pending(db: &Connection) -> Result<impl Iterator<Item = (u32, &'static str)> + use<>> {
    let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = MIGRATIONS.len();
    if version as usize > known {
        let message = format!("The job journal has version {version}, and this broker knows up to {known}.");
        return Err(Error::internal("journal_too_new", message)
            .hint("Update Northstar, then run: npm run build:local"));
    }
    Ok((1..).zip(MIGRATIONS.iter().copied()).skip(version as usize))
}

pub fn apply(db: &mut Connection, version: u32, sql: &str) -> Result<()> {
    let transaction = db.transaction()?;
    transaction.execute_batch(sql)?;
    transaction.pragma_update(None, "user_version", version)?;
    Ok(transaction.commit()?)
}
