//! How jobs end: settled by the host, cancelled, or left in the queue at a stop.

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::Engine;
use crate::error::{Error, Result};
use crate::host::ToHost;
use crate::job::{Ending, State, now_ms};

impl Engine {
    pub(super) fn settle(&mut self, ending: Ending) {
        if self.live.get(&ending.request_id).is_some_and(|live| live.dispatched && !live.ended) {
            self.running -= 1;
            self.end(ending);
        }
    }

    pub fn cancel(&mut self, client_id: &str, request_id: String) -> Result<()> {
        if self.record(&request_id)?.client_id != client_id {
            let message = format!("Another client started the job {request_id}, and only it can cancel it.");
            return Err(Error::new(StatusCode::FORBIDDEN, "not_owner", message));
        }
        let Some(live) = self.live.get_mut(&request_id).filter(|live| !live.ended && !live.cancel_requested)
        else {
            return Ok(());
        };
        live.cancel_requested = true;
        if live.dispatched {
            self.host.send(ToHost::Cancel { request_id });
        } else {
            self.queue.retain(|input| input.request_id != request_id);
            self.end(Ending { request_id, state: State::Cancelled, output: None, error: None });
        }
        Ok(())
    }

    /// Resolves once the job's ending is on disk, or has failed to get there.
    pub(super) fn watch(&mut self, request_id: &str) -> oneshot::Receiver<()> {
        let (watcher, ended) = oneshot::channel();
        if let Some(live) = self.live.get_mut(request_id).filter(|live| live.unsaved.is_none()) {
            live.watchers.retain(|watcher| !watcher.is_closed());
            live.watchers.push(watcher);
        }
        ended
    }

    /// Queued jobs are known not to have run, which says more than `outcome_unknown` would.
    pub(super) fn wind_up(&mut self) {
        while let Some(input) = self.queue.pop_front() {
            let message = "The broker stopped while this job was queued. The model wasn't called.";
            let hint = "Start it again with a new request id.".to_owned();
            let error = Some(Error::of_job("broker_stopped", message, Some(hint)));
            self.end(Ending { request_id: input.request_id, state: State::Cancelled, output: None, error });
        }
        self.endings.append(&mut self.unsaved);
        self.commit_endings();
    }

    fn end(&mut self, ending: Ending) {
        if let Some(live) = self.live.get_mut(&ending.request_id) {
            live.ended = true;
            self.endings.push(ending);
        }
    }

    pub(super) fn commit_endings(&mut self) {
        let endings = std::mem::take(&mut self.endings);
        if endings.len() > 1 && self.save(&endings).is_ok() {
            return;
        }
        // One by one, so that an output too large for the space left holds back no other.
        for ending in endings {
            if let Err(error) = self.save(std::slice::from_ref(&ending)) {
                self.hold(ending, error);
            }
        }
    }

    fn save(&mut self, endings: &[Ending]) -> Result<()> {
        self.journal.settle(endings, now_ms())?;
        for ending in endings {
            self.live.remove(&ending.request_id);
        }
        Ok(())
    }

    fn hold(&mut self, ending: Ending, mut error: Error) {
        error.message += " The job has ended, but its outcome is only in memory.";
        if let Some(live) = self.live.get_mut(&ending.request_id) {
            live.unsaved =
                Some(error.hint("Keep the broker running while you fix that. It retries each second."));
            live.watchers.clear();
        }
        self.unsaved.push(ending);
    }
}
