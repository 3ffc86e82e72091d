//! How other threads reach the engine.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use tokio::sync::oneshot;

use super::{Engine, Event, Start, Started};
use crate::error::{Error, Result};
use crate::job::Input;

#[derive(Clone)]
pub struct Handle(Sender<Event>);

impl Handle {
    pub fn new() -> (Self, Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        (Self(sender), events)
    }

    /// A stopped engine drops the event and its reply channel, which callers report as `stopping`.
    pub fn send(&self, event: Event) {
        let _ = self.0.send(event);
    }

    pub async fn start(&self, client_id: String, input: Input) -> Result<Started> {
        let (reply, answer) = oneshot::channel();
        self.send(Event::Start(Start { client_id, input, reply }));
        answer.await.map_err(|_| Error::stopping())?
    }

    /// Runs `call` on the engine's thread.
    pub async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.send(Event::Call(Box::new(|engine| drop(reply.send(call(engine))))));
        answer.await.map_err(|_| Error::stopping())?
    }

    /// Returns when the job has ended or the time is up.
    pub async fn wait(&self, request_id: String, ms: u32) -> Result<()> {
        let ended = self.call(move |engine| Ok(engine.watch(&request_id))).await?;
        let _ = tokio::time::timeout(Duration::from_millis(ms.into()), ended).await;
        Ok(())
    }
}
