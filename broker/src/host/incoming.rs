//! Turns a line from the host into an event.

use serde::Deserialize;
use serde::de::{self, Deserializer, Error as _};

use crate::engine::Event;
use crate::error::Error;
use crate::job::{Ending, MAX_TEXT_BYTES, Output, State};

/// Errors are kept for good, unlike outputs.
const MAX_ERROR_BYTES: usize = 2048;

/// Flat, because a tagged enum would buffer its strings before `Text` could mend them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    r#type: String,
    check_id: Option<u64>,
    request_id: Option<String>,
    state: Option<State>,
    result: Option<HostResult>,
    error: Option<HostError>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HostResult {
    output: Text,
    output_tokens: Option<u32>,
    #[serde(default)]
    truncated: bool,
}

#[derive(Deserialize)]
struct HostError {
    code: String,
    message: Text,
    hint: Option<Text>,
}

pub fn parse(line: &[u8]) -> serde_json::Result<Event> {
    let line: Line = serde_json::from_slice(line)?;
    let error = line.error.map(|HostError { code, message, hint }| {
        Error::of_job(&code, message.cut(MAX_ERROR_BYTES), hint.map(|hint| hint.cut(MAX_ERROR_BYTES)))
    });
    let output = line.result.map(|result| Output {
        truncated: result.truncated || result.output.0.len() > MAX_TEXT_BYTES,
        output: result.output.cut(MAX_TEXT_BYTES),
        output_tokens: result.output_tokens,
    });
    match (line.r#type.as_str(), line.check_id, line.request_id, line.state) {
        ("checked", Some(check_id), ..) => Ok(Event::Checked { check_id, refusal: error }),
        ("settle", _, Some(request_id), Some(state @ State::Completed)) if output.is_some() => {
            Ok(Event::Settle(Ending { request_id, state, output, error: None }))
        }
        (
            "settle",
            _,
            Some(request_id),
            Some(state @ (State::Failed | State::Cancelled | State::OutcomeUnknown)),
        ) => Ok(Event::Settle(Ending { request_id, state, output: None, error })),
        _ => Err(serde_json::Error::custom("it is neither a whole `checked` nor a whole `settle`")),
    }
}

/// Text from a model. JavaScript can write half a surrogate pair, which must not stop the broker.
struct Text(String);

impl Text {
    fn cut(mut self, max_bytes: usize) -> String {
        let end = (0..=max_bytes).rev().find(|&end| self.0.is_char_boundary(end));
        self.0.truncate(end.unwrap_or_default());
        self.0
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Lossy)
    }
}

struct Lossy;

impl de::Visitor<'_> for Lossy {
    type Value = Text;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
    }
}
