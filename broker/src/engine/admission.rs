//! From a client's start to a committed job: look for its id, have the host check its model, commit.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use serde::Serialize;
use tokio::sync::oneshot;

use super::{Engine, Live};
use crate::error::{Error, Result};
use crate::host::ToHost;
use crate::job::{Input, Job, State, now_ms};

const CHECK_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Start {
    pub client_id: String,
    pub input: Input,
    pub reply: oneshot::Sender<Result<Started>>,
}

#[derive(Serialize)]
pub struct Started {
    job: Job,
    duplicate: bool,
}

/// Starts that have no receipt yet.
#[derive(Default)]
pub struct Arrivals {
    last_check_id: u64,
    checking: BTreeMap<u64, (Start, Instant)>,
    approved: Vec<Start>,
    /// For each arriving request id, later starts of that id. They are received anew once it is decided.
    followers: HashMap<String, Vec<Start>>,
}

impl Arrivals {
    pub fn is_empty(&self) -> bool {
        self.followers.is_empty()
    }
}

impl Engine {
    pub(super) fn receive(&mut self, start: Start) {
        if let Some(followers) = self.arrivals.followers.get_mut(&start.input.request_id) {
            followers.retain(|follower| !follower.reply.is_closed());
            return followers.push(start);
        }
        if let Some(answer) = self.answer_at_once(&start.input).transpose() {
            return drop(start.reply.send(answer));
        }
        let arrivals = &mut self.arrivals;
        arrivals.last_check_id += 1;
        self.host.send(ToHost::Check { check_id: arrivals.last_check_id, model: start.input.model.clone() });
        arrivals.followers.insert(start.input.request_id.clone(), Vec::new());
        arrivals.checking.insert(arrivals.last_check_id, (start, Instant::now()));
    }

    /// Nothing, for a new job that there is room for.
    fn answer_at_once(&self, input: &Input) -> Result<Option<Started>> {
        if let Some(record) = self.journal.find(&input.request_id)? {
            if record.fingerprint != input.fingerprint() {
                let message =
                    format!("The request id {} belongs to a job with other input.", input.request_id);
                return Err(
                    Error::new(StatusCode::CONFLICT, "conflict", message).hint("Use a new request id.")
                );
            }
            return Ok(Some(Started { job: self.current(record.job), duplicate: true }));
        }
        let held = self.live.len() + self.arrivals.followers.len();
        if held >= self.limits.max_running.saturating_add(self.limits.max_queued) {
            let message = format!("The broker already holds {held} unfinished jobs, which is its limit.");
            return Err(Error::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", message)
                .hint("Wait for a job to end, or cancel one."));
        }
        Ok(None)
    }

    pub(super) fn checked(&mut self, check_id: u64, refusal: Option<Error>) {
        let Some((start, _)) = self.arrivals.checking.remove(&check_id) else { return };
        match refusal {
            Some(error) => self.refuse(start, error),
            None => self.arrivals.approved.push(start),
        }
    }

    pub(super) fn expire_checks(&mut self) {
        while let Some((&check_id, (_, asked))) = self.arrivals.checking.first_key_value()
            && asked.elapsed() >= CHECK_TIMEOUT
        {
            let message = "The broker's host didn't answer, so the job wasn't started.";
            let error = Error::new(StatusCode::SERVICE_UNAVAILABLE, "host_unavailable", message);
            self.checked(check_id, Some(error.hint("Try again, or restart the broker.")));
        }
    }

    pub(super) fn commit_admissions(&mut self) {
        let starts = std::mem::take(&mut self.arrivals.approved);
        if starts.is_empty() {
            return;
        }
        let now = now_ms();
        let committed = self.journal.admit(starts.iter().map(|start| (&*start.client_id, &start.input)), now);
        for start in starts {
            match &committed {
                Ok(()) => self.accept(start, now),
                Err(error) => self.refuse(start, error.clone()),
            }
        }
    }

    fn accept(&mut self, Start { input, reply, .. }: Start, created_at: i64) {
        let request_id = input.request_id.clone();
        let job = Job {
            request_id: request_id.clone(),
            model: input.model.clone(),
            state: State::Pending,
            created_at,
            settled_at: None,
            cancel_requested: false,
            error: None,
        };
        self.live.insert(request_id.clone(), Live::default());
        self.queue.push_back(input);
        // A client that has gone gets this receipt when it asks again.
        let _ = reply.send(Ok(Started { job, duplicate: false }));
        self.release_followers(&request_id);
    }

    fn refuse(&mut self, start: Start, error: Error) {
        let _ = start.reply.send(Err(error));
        self.release_followers(&start.input.request_id);
    }

    fn release_followers(&mut self, request_id: &str) {
        for follower in self.arrivals.followers.remove(request_id).unwrap_or_default() {
            self.receive(follower);
        }
    }
}
