//! Short-lived tokens, each with a sequence number that only goes up.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use crate::error::{Error, Result};

const MAX_SESSIONS: usize = 1024;

struct Session {
    client_id: String,
    opened: Instant,
    sequence: u64,
}

pub struct Sessions {
    ttl: Duration,
    open: HashMap<String, Session>,
}

impl Sessions {
    pub fn new(ttl: Duration) -> Self {
        Self { ttl, open: HashMap::new() }
    }

    /// Returns the new session's token.
    pub fn open(&mut self, client_id: String) -> Result<String> {
        if self.open.len() >= MAX_SESSIONS
            && let Some(oldest) = self.open.values().map(|session| session.opened).min()
        {
            self.open.retain(|_, session| session.opened > oldest && session.opened.elapsed() < self.ttl);
        }
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| {
            Error::internal("io_error", format!("The system gave no random bytes: {error}."))
        })?;
        let token = format!("{:032x}", u128::from_be_bytes(random));
        self.open.insert(token.clone(), Session { client_id, opened: Instant::now(), sequence: 0 });
        Ok(token)
    }

    /// Uses up the sequence number, and returns the session's client id.
    pub fn admit(&mut self, token: &str, sequence: Option<u64>) -> Result<String> {
        let Some(session) = self.open.get_mut(token).filter(|session| session.opened.elapsed() < self.ttl)
        else {
            let message = "The session's token is missing, unknown or expired.";
            return Err(Error::new(StatusCode::UNAUTHORIZED, "session_expired", message)
                .hint("Open a session with POST /v1/session."));
        };
        let sequence = sequence.ok_or_else(|| Error::invalid("X-Sequence must be a whole number."))?;
        if sequence <= session.sequence {
            let message = format!("X-Sequence is {sequence}, but must be over {}.", session.sequence);
            return Err(Error::new(StatusCode::CONFLICT, "replayed_sequence", message));
        }
        session.sequence = sequence;
        Ok(session.client_id.clone())
    }
}
