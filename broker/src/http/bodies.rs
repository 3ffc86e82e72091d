//! What clients may send, and its limits.

use std::ops::RangeInclusive;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::job::{Input, MAX_TEXT_BYTES, default};

/// Room for the longest prompt, with every byte escaped.
pub const MAX_BYTES: usize = 8 * MAX_TEXT_BYTES;

/// A JSON body that is within its limits.
pub struct Valid<T>(pub T);

pub trait Validate {
    fn validate(&self) -> Result<()>;
}

impl<T: DeserializeOwned + Validate, S: Send + Sync> FromRequest<S> for Valid<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes =
            Bytes::from_request(request, state).await.map_err(|rejection| match rejection.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => Error::new(
                    status,
                    "body_too_large",
                    format!("A body may have at most {MAX_BYTES} bytes."),
                ),
                _ => Error::invalid(rejection.body_text()),
            })?;
        let body: T = serde_json::from_slice(&bytes)
            .map_err(|error| Error::invalid(format!("The body is wrong: {error}.")))?;
        body.validate()?;
        Ok(Self(body))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Hello {
    pub client_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Lookup {
    pub request_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Wait {
    pub request_id: String,
    #[serde(default)]
    pub wait_ms: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Cancel {
    pub request_id: String,
    #[serde(default = "default::<2000>")]
    pub settlement_window_ms: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    #[serde(default = "default::<20>")]
    pub limit: u32,
    pub before: Option<i64>,
}

impl Validate for Input {
    fn validate(&self) -> Result<()> {
        id("requestId", &self.request_id)?;
        let named =
            self.model.split_once('/').is_some_and(|(provider, id)| !provider.is_empty() && !id.is_empty());
        if !named || self.model.len() > 256 {
            return Err(Error::invalid("`model` must be provider/id, in at most 256 bytes."));
        }
        if !(1..=MAX_TEXT_BYTES).contains(&self.prompt.len()) {
            return Err(Error::invalid(format!("`prompt` must have 1 to {MAX_TEXT_BYTES} bytes.")));
        }
        within("maxOutputTokens", self.max_output_tokens, 1..=16_384)?;
        within("timeoutMs", self.timeout_ms, 1..=600_000)
    }
}

impl Validate for Hello {
    fn validate(&self) -> Result<()> {
        id("clientId", &self.client_id)
    }
}

impl Validate for Lookup {
    fn validate(&self) -> Result<()> {
        id("requestId", &self.request_id)
    }
}

impl Validate for Wait {
    fn validate(&self) -> Result<()> {
        id("requestId", &self.request_id)?;
        within("waitMs", self.wait_ms, 0..=600_000)
    }
}

impl Validate for Cancel {
    fn validate(&self) -> Result<()> {
        id("requestId", &self.request_id)?;
        within("settlementWindowMs", self.settlement_window_ms, 1..=10_000)
    }
}

impl Validate for List {
    fn validate(&self) -> Result<()> {
        within("limit", self.limit, 1..=200)
    }
}

fn id(field: &str, value: &str) -> Result<()> {
    let plain = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if plain && (1..=128).contains(&value.len()) {
        return Ok(());
    }
    Err(Error::invalid(format!("`{field}` must be 1 to 128 letters, digits, dashes or underscores.")))
}

fn within(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(format!("`{field}` must be from {} to {}.", range.start(), range.end())))
}
