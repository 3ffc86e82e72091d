//! JSON lines to and from the host, on stdout and stdin.

mod incoming;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;

use serde::Serialize;

use crate::engine::{Event, Handle};
use crate::error::{Error, Result};
use crate::job::Input;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ToHost {
    Ready { protocol: u32, project_id: String, socket: String, pid: u32 },
    Error { error: Error },
    Check { check_id: u64, model: String },
    Dispatch(Input),
    Cancel { request_id: String },
}

pub struct Host(mpsc::Sender<ToHost>);

impl Host {
    pub fn send(&self, message: ToHost) {
        // The writer ends only after it has told the engine to stop.
        let _ = self.0.send(message);
    }
}

/// Each direction has a thread, so that a busy host never holds up the engine.
pub fn connect(engine: Handle) -> Host {
    let (sender, outbox) = mpsc::channel();
    let reader = engine.clone();
    thread::spawn(move || reader.send(Event::Stop(read(&reader))));
    thread::spawn(move || {
        if outbox.iter().try_for_each(|message| write(&message)).is_err() {
            engine.send(Event::Stop(Ok(())));
        }
    });
    Host(sender)
}

pub fn write(message: &ToHost) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

fn read(engine: &Handle) -> Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        // A read error or an unfinished line means that the host died.
        if stdin.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
            return Ok(());
        }
        engine.send(incoming::parse(&line).map_err(|error| {
            Error::internal("host_protocol", format!("The broker can't read a line from its host: {error}."))
                .hint("Rebuild the broker: npm run build:local")
        })?);
    }
}
