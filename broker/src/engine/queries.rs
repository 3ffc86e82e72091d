//! Reads: the journal's rows, brought up to date with the jobs that are under way.

use axum::http::StatusCode;
use serde::Serialize;

use super::Engine;
use crate::error::{Error, Result};
use crate::job::{Job, Output, State};
use crate::journal::Record;

#[derive(Serialize)]
pub struct Outcome {
    job: Job,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Output>,
    stale: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    jobs: Vec<Job>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_before: Option<i64>,
}

pub struct Load {
    pub running: usize,
    pub queued: usize,
}

impl Engine {
    pub fn load(&self) -> Load {
        Load { running: self.running, queued: self.queue.len() }
    }

    pub fn status(&self, request_id: &str) -> Result<Job> {
        Ok(self.current(self.record(request_id)?.job))
    }

    /// Fails for a job that has ended but couldn't be saved.
    pub fn require_saved(&self, request_id: &str) -> Result<()> {
        self.live.get(request_id).and_then(|live| live.unsaved.clone()).map_or(Ok(()), Err)
    }

    pub fn outcome(&self, request_id: &str) -> Result<Outcome> {
        self.require_saved(request_id)?;
        let record = self.record(request_id)?;
        let result = self.journal.output(record.id, self.retained_since())?;
        let job = self.current(record.job);
        Ok(Outcome { stale: job.state == State::Completed && result.is_none(), job, result })
    }

    pub fn list(&self, before: Option<i64>, limit: u32) -> Result<Page> {
        let mut records = self.journal.newest(before.unwrap_or(i64::MAX), limit + 1)?;
        let more = records.len() > limit as usize;
        records.truncate(limit as usize);
        Ok(Page {
            next_before: records.last().filter(|_| more).map(|record| record.id),
            jobs: records.into_iter().map(|record| self.current(record.job)).collect(),
        })
    }

    pub(super) fn record(&self, request_id: &str) -> Result<Record> {
        self.journal.find(request_id)?.ok_or_else(|| {
            Error::new(
                StatusCode::NOT_FOUND,
                "unknown_job",
                format!("No job has the request id {request_id}."),
            )
        })
    }

    pub(super) fn current(&self, job: Job) -> Job {
        let Some(live) = self.live.get(&job.request_id) else { return job };
        Job {
            state: live.state(),
            cancel_requested: live.cancel_requested,
            error: live.unsaved.clone(),
            ..job
        }
    }
}
