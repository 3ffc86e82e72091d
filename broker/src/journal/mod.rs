//! The durable record of jobs.
//!
//! A row without an ending reads as `outcome_unknown`, and the engine overlays the state of the jobs that
//! it still holds. So a restart has nothing to repair, and works on a full disk.

mod migrations;

use std::path::Path;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::error::{Error, Result};
use crate::job::{Ending, Input, Job, Output, State};

const PAGE_BYTES: u64 = 4096;

pub struct Journal(Connection);

pub struct Record {
    pub id: i64,
    pub client_id: String,
    pub fingerprint: [u8; 32],
    pub job: Job,
}

impl Journal {
    pub fn open(path: &Path, max_bytes: Option<u64>) -> Result<Self> {
        let mut db = Connection::open(path)?;
        // Closing must not write to a journal that we refuse.
        db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // As the only user we need no shared-memory file, which a full disk couldn't give us.
        db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        let pending = migrations::pending(&db)?;
        db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        // On macOS, only `fullfsync` reaches past the drive's cache.
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")?;
        for (version, sql) in pending {
            migrations::apply(&mut db, version, sql)?;
        }
        if let Some(bytes) = max_bytes {
            let pages = u32::try_from(bytes.div_ceil(PAGE_BYTES)).unwrap_or(u32::MAX - 1);
            db.pragma_update(None, "max_page_count", pages)?;
        }
        Ok(Self(db))
    }

    /// Records each client's input in one commit, or none of them.
    pub fn admit<'a>(&mut self, starts: impl Iterator<Item = (&'a str, &'a Input)>, now: i64) -> Result<()> {
        let transaction = self.0.transaction()?;
        let mut insert = transaction.prepare_cached(
            "INSERT INTO jobs (request_id, client_id, fingerprint, model, created_at) VALUES (?, ?, ?, ?, ?)",
        )?;
        for (client_id, input) in starts {
            insert.execute(params![input.request_id, client_id, input.fingerprint(), input.model, now])?;
        }
        drop(insert);
        Ok(transaction.commit()?)
    }

    /// Records the endings in one commit, or none of them.
    pub fn settle(&mut self, endings: &[Ending], now: i64) -> Result<()> {
        let transaction = self.0.transaction()?;
        for Ending { request_id, state, output, error } in endings {
            let error = error.as_ref();
            transaction.execute(
                "UPDATE jobs SET state = ?, settled_at = ?, error_code = ?, error_message = ?, error_hint = ?
                 WHERE request_id = ?",
                params![
                    stored_name(*state),
                    now,
                    error.map(|error| &error.code),
                    error.map(|error| &error.message),
                    error.and_then(|error| error.hint.as_ref()),
                    request_id
                ],
            )?;
            if let Some(Output { output, output_tokens, truncated }) = output {
                transaction.execute(
                    "INSERT INTO outputs SELECT id, ?, ?, ?, ? FROM jobs WHERE request_id = ?",
                    params![now, output_tokens, truncated, output, request_id],
                )?;
            }
        }
        Ok(transaction.commit()?)
    }

    pub fn find(&self, request_id: &str) -> Result<Option<Record>> {
        let mut select = self.0.prepare_cached("SELECT * FROM jobs WHERE request_id = ?")?;
        Ok(select.query_row([request_id], record).optional()?)
    }

    pub fn newest(&self, before_id: i64, limit: u32) -> Result<Vec<Record>> {
        let mut select = self.0.prepare("SELECT * FROM jobs WHERE id < ? ORDER BY id DESC LIMIT ?")?;
        Ok(select.query_map(params![before_id, limit], record)?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn output(&self, job_id: i64, saved_since: i64) -> Result<Option<Output>> {
        let output = self.0.query_row(
            "SELECT output, tokens, truncated FROM outputs WHERE job_id = ? AND saved_at >= ?",
            [job_id, saved_since],
            |row| Ok(Output { output: row.get(0)?, output_tokens: row.get(1)?, truncated: row.get(2)? }),
        );
        Ok(output.optional()?)
    }

    pub fn drop_outputs(&self, saved_before: i64) -> Result<()> {
        self.0.execute("DELETE FROM outputs WHERE saved_at < ?", [saved_before])?;
        Ok(())
    }
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    let error = match row.get::<_, Option<String>>("error_code")? {
        Some(code) => {
            Some(Error::of_job(&code, row.get::<_, String>("error_message")?, row.get("error_hint")?))
        }
        None => None,
    };
    Ok(Record {
        id: row.get("id")?,
        client_id: row.get("client_id")?,
        fingerprint: row.get("fingerprint")?,
        job: Job {
            request_id: row.get("request_id")?,
            model: row.get("model")?,
            state: row.get::<_, Option<State>>("state")?.unwrap_or(State::OutcomeUnknown),
            created_at: row.get("created_at")?,
            settled_at: row.get("settled_at")?,
            cancel_requested: false,
            error,
        },
    })
}

const ENDINGS: [(State, &str); 4] = [
    (State::Completed, "completed"),
    (State::Failed, "failed"),
    (State::Cancelled, "cancelled"),
    (State::OutcomeUnknown, "outcome_unknown"),
];

fn stored_name(ending: State) -> Option<&'static str> {
    ENDINGS.iter().find(|(state, _)| *state == ending).map(|&(_, name)| name)
}

impl FromSql for State {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let stored = value.as_str()?;
        ENDINGS
            .iter()
            .find(|(_, name)| *name == stored)
            .map(|&(state, _)| state)
            .ok_or(FromSqlError::InvalidType)
    }
}
