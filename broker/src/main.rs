//! Northstar's job broker. `docs/broker-protocol.md` specifies all that it says and hears.

mod engine;
mod error;
mod home;
mod host;
mod http;
mod job;
mod journal;
mod options;

use std::process::ExitCode;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

use crate::engine::{Engine, Event, Handle};
use crate::error::Result;
use crate::home::Home;
use crate::host::ToHost;
use crate::journal::Journal;
use crate::options::Options;

const PROTOCOL: u32 = 1;
/// How long replies under way may take to leave, once the engine has stopped.
const DRAIN: Duration = Duration::from_millis(250);

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    // With stdout gone there is nobody left to tell.
    let _ = host::write(&ToHost::Error { error });
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let options = Options::parse(std::env::args_os().skip(1))?;
    let home = Home::claim(&options.root_dir, &options.project_id)?;
    let journal = Journal::open(&home.journal, options.max_journal_bytes)?;
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(serve(&options, &home, journal))
}

async fn serve(options: &Options, home: &Home, journal: Journal) -> Result<()> {
    let listener = home.listen()?;
    let (engine, events) = Handle::new();
    stop_on_signals(&engine)?;
    host::write(&ToHost::Ready {
        protocol: PROTOCOL,
        project_id: options.project_id.clone(),
        socket: home.socket.to_string_lossy().into_owned(),
        pid: std::process::id(),
    })?;

    let worker = Engine::new(journal, host::connect(engine.clone()), options.limits);
    let (close, closed) = oneshot::channel();
    let server = tokio::spawn(http::serve(listener, options.clone(), engine, closed));
    let outcome = tokio::task::spawn_blocking(move || worker.run(&events)).await;
    let _ = close.send(());
    let _ = tokio::time::timeout(DRAIN, server).await;
    outcome.map_err(std::io::Error::from)?
}

fn stop_on_signals(engine: &Handle) -> Result<()> {
    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()] {
        let mut signals = signal(kind)?;
        let engine = engine.clone();
        tokio::spawn(async move {
            signals.recv().await;
            engine.send(Event::Stop(Ok(())));
        });
    }
    Ok(())
}
