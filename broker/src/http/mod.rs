//! The routes that clients call.

mod bodies;
mod listener;
mod sessions;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::UnixListener;
use tokio::sync::{Mutex, oneshot};

use self::bodies::{Cancel, Hello, List, Lookup, Valid, Wait};
use self::listener::OwnerOnly;
use self::sessions::Sessions;
use crate::engine::{Handle, Outcome, Page, Started};
use crate::error::{Error, Result};
use crate::job::Input;
use crate::options::Options;

struct Broker {
    options: Options,
    engine: Handle,
    sessions: Mutex<Sessions>,
}

type Shared = State<Arc<Broker>>;

pub async fn serve(
    socket: UnixListener,
    options: Options,
    engine: Handle,
    closed: oneshot::Receiver<()>,
) -> std::io::Result<()> {
    let sessions = Mutex::new(Sessions::new(options.token_ttl));
    let router = Router::new()
        .route("/v1/health", get(health))
        .route("/v1/session", post(session))
        .route("/v1/jobs/start", post(start))
        .route("/v1/jobs/status", post(status))
        .route("/v1/jobs/result", post(result))
        .route("/v1/jobs/cancel", post(cancel))
        .route("/v1/jobs/list", post(list))
        .fallback(unknown_route)
        .method_not_allowed_fallback(unknown_route)
        .layer(DefaultBodyLimit::max(bodies::MAX_BYTES))
        .with_state(Arc::new(Broker { options, engine, sessions }));
    let listener = OwnerOnly { socket, uid: rustix::process::geteuid().as_raw() };
    axum::serve(listener, router).with_graceful_shutdown(async { closed.await.unwrap_or_default() }).await
}

/// The client id of a request whose token and sequence number were accepted.
struct Client(String);

impl FromRequestParts<Arc<Broker>> for Client {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, broker: &Arc<Broker>) -> Result<Self> {
        let header = |name| parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let token = header("authorization").strip_prefix("Bearer ").unwrap_or_default();
        let sequence = header("x-sequence").parse().ok();
        broker.sessions.lock().await.admit(token, sequence).map(Self)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self }))).into_response()
    }
}

async fn health(broker: Shared) -> Result<Json<Value>> {
    let load = broker.engine.call(|engine| Ok(engine.load())).await?;
    Ok(Json(json!({
        "protocol": crate::PROTOCOL,
        "projectId": broker.options.project_id,
        "pid": std::process::id(),
        "running": load.running,
        "queued": load.queued,
    })))
}

async fn session(broker: Shared, Valid(hello): Valid<Hello>) -> Result<Json<Value>> {
    let token = broker.sessions.lock().await.open(hello.client_id)?;
    Ok(Json(json!({ "token": token, "expiresInMs": broker.options.token_ttl.as_millis() })))
}

async fn start(
    broker: Shared,
    Client(client_id): Client,
    Valid(input): Valid<Input>,
) -> Result<Json<Started>> {
    broker.engine.start(client_id, input).await.map(Json)
}

async fn status(broker: Shared, _: Client, Valid(body): Valid<Lookup>) -> Result<Json<Value>> {
    let job = broker.engine.call(move |engine| engine.status(&body.request_id)).await?;
    Ok(Json(json!({ "job": job })))
}

async fn result(broker: Shared, _: Client, Valid(body): Valid<Wait>) -> Result<Json<Outcome>> {
    broker.engine.wait(body.request_id.clone(), body.wait_ms).await?;
    broker.engine.call(move |engine| engine.outcome(&body.request_id)).await.map(Json)
}

async fn cancel(
    broker: Shared,
    Client(client_id): Client,
    Valid(body): Valid<Cancel>,
) -> Result<Json<Value>> {
    let request_id = body.request_id.clone();
    broker.engine.call(move |engine| engine.cancel(&client_id, request_id)).await?;
    broker.engine.wait(body.request_id.clone(), body.settlement_window_ms).await?;
    let job = broker.engine.call(move |engine| {
        engine.require_saved(&body.request_id)?;
        engine.status(&body.request_id)
    });
    Ok(Json(json!({ "job": job.await? })))
}

async fn list(broker: Shared, _: Client, Valid(body): Valid<List>) -> Result<Json<Page>> {
    broker.engine.call(move |engine| engine.list(body.before, body.limit)).await.map(Json)
}

async fn unknown_route() -> Error {
    Error::new(StatusCode::NOT_FOUND, "unknown_route", "The broker has no such route.")
        .hint("After updating Northstar, run npm run build:local and restart the broker.")
}
