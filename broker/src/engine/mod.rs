//! One thread owns the journal and every unfinished job, so no two decisions can race.
//!
//! It takes all the events that are waiting, commits what they add up to, and only then answers and
//! dispatches. Events that arrive during a commit share the next one.

mod admission;
mod handle;
mod queries;
mod settlement;

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

pub use self::admission::Started;
use self::admission::{Arrivals, Start};
pub use self::handle::Handle;
pub use self::queries::{Outcome, Page};
use crate::error::{Error, Result};
use crate::host::{Host, ToHost};
use crate::job::{Ending, Input, State, now_ms};
use crate::journal::Journal;
use crate::options::Limits;

const RETRY_EVERY: Duration = Duration::from_secs(1);
const PURGE_EVERY: Duration = Duration::from_secs(3600);
/// A flood of events must not put off the commit.
const MAX_BATCH: usize = 256;

pub enum Event {
    Start(Start),
    Checked { check_id: u64, refusal: Option<Error> },
    Settle(Ending),
    Call(Box<dyn FnOnce(&mut Engine) + Send>),
    Stop(Result<()>),
}

/// A committed job whose ending isn't on disk yet.
#[derive(Default)]
struct Live {
    dispatched: bool,
    cancel_requested: bool,
    ended: bool,
    /// Why its ending couldn't be saved.
    unsaved: Option<Error>,
    /// Woken by being dropped.
    watchers: Vec<oneshot::Sender<()>>,
}

impl Live {
    fn state(&self) -> State {
        if self.dispatched { State::Dispatched } else { State::Pending }
    }
}

pub struct Engine {
    journal: Journal,
    host: Host,
    limits: Limits,
    arrivals: Arrivals,
    live: HashMap<String, Live>,
    queue: VecDeque<Input>,
    running: usize,
    /// Endings for the next commit.
    endings: Vec<Ending>,
    /// Endings that the journal refused.
    unsaved: Vec<Ending>,
}

impl Engine {
    pub fn new(journal: Journal, host: Host, limits: Limits) -> Self {
        Self {
            journal,
            host,
            limits,
            arrivals: Arrivals::default(),
            live: HashMap::new(),
            queue: VecDeque::new(),
            running: 0,
            endings: Vec::new(),
            unsaved: Vec::new(),
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Result<()> {
        let (mut next_retry, mut next_purge) = (Instant::now(), Instant::now());
        loop {
            if is_due(&mut next_purge, PURGE_EVERY) {
                // Reads ignore expired outputs, so a purge that fails can wait for the next.
                let _ = self.journal.drop_outputs(self.retained_since());
            }
            let idle = self.arrivals.is_empty() && self.unsaved.is_empty();
            let wake = if idle { next_purge } else { next_retry };
            let first = events.recv_timeout(wake.saturating_duration_since(Instant::now()));
            for event in first.into_iter().chain(events.try_iter().take(MAX_BATCH)) {
                match event {
                    Event::Start(start) => self.receive(start),
                    Event::Checked { check_id, refusal } => self.checked(check_id, refusal),
                    Event::Settle(ending) => self.settle(ending),
                    Event::Call(call) => call(&mut self),
                    Event::Stop(outcome) => {
                        self.wind_up();
                        return outcome;
                    }
                }
            }
            if is_due(&mut next_retry, RETRY_EVERY) {
                self.expire_checks();
                self.endings.append(&mut self.unsaved);
            }
            self.commit_endings();
            self.commit_admissions();
            self.dispatch();
        }
    }

    fn dispatch(&mut self) {
        // No more model calls are paid for while their results couldn't be kept.
        while self.unsaved.is_empty()
            && self.running < self.limits.max_running
            && let Some(input) = self.queue.pop_front()
        {
            if let Some(live) = self.live.get_mut(&input.request_id) {
                live.dispatched = true;
                self.running += 1;
                self.host.send(ToHost::Dispatch(input));
            }
        }
    }

    fn retained_since(&self) -> i64 {
        now_ms().saturating_sub(self.limits.retention_ms)
    }
}

fn is_due(next: &mut Instant, interval: Duration) -> bool {
    let now = Instant::now();
    let due = now >= *next;
    if due {
        *next = now + interval;
    }
    due
}
