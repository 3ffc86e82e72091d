//! What a job is, from its input to its ending.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::Error;

/// The limit for a prompt, and for an output.
pub const MAX_TEXT_BYTES: usize = 262_144;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Input {
    pub request_id: String,
    pub model: String,
    pub prompt: String,
    #[serde(default = "default::<1024>")]
    pub max_output_tokens: u32,
    #[serde(default = "default::<120_000>")]
    pub timeout_ms: u32,
}

pub const fn default<const VALUE: u32>() -> u32 {
    VALUE
}

impl Input {
    /// Journals keep this, so its recipe must never change.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::new()
            .chain_update(self.max_output_tokens.to_be_bytes())
            .chain_update(self.timeout_ms.to_be_bytes())
            .chain_update((self.model.len() as u64).to_be_bytes())
            .chain_update(&self.model)
            .chain_update(&self.prompt)
            .finalize()
            .into()
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Pending,
    Dispatched,
    Completed,
    Failed,
    Cancelled,
    OutcomeUnknown,
}

/// The receipt that clients see.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub request_id: String,
    pub model: String,
    pub state: State,
    pub created_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled_at: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cancel_requested: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u32>,
    pub truncated: bool,
}

pub struct Ending {
    pub request_id: String,
    pub state: State,
    pub output: Option<Output>,
    pub error: Option<Error>,
}

pub fn now_ms() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    i64::try_from(elapsed.as_millis()).unwrap_or(i64::MAX)
}
