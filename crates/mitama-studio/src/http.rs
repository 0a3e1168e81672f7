//! The routes, and the headers that every answer has.

use crate::calls;
use crate::guard::Guard;
use crate::session::Session;
use crate::{STACK_BYTES, page};
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use mitama_reader::Answer;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;

/// Far above the longest entry or route.
/// A replacement in every line of a game comes to about 40 MiB.
const MAX_BODY: usize = 128 << 20;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    // With `no-referrer`, the page's own requests would have `null` for their origin.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

const REFUSAL: &str = "Open the whole address that the studio printed when it started.\n";

pub(crate) fn serve(listener: TcpListener, guard: Guard, session: Session) -> io::Result<()> {
    let session = Arc::new(session);
    let routes = Router::new()
        .route("/{secret}", get(async |uri: Uri| Redirect::temporary(&format!("{}/", uri.path()))))
        .route("/{secret}/", get(async || file("index.html")))
        .route("/{secret}/page/{*name}", get(async |Path((_, name)): Named| file(&name)))
        .route("/{secret}/call/{name}", post(call))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(Arc::new(guard), protect))
        .with_state(session.clone());
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    runtime.spawn_blocking(move || session.warm_up());
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// The secret, and a name after it.
type Named = Path<(String, String)>;

async fn protect(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let response = match guard.admits(request.uri().path(), request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    (HEADERS, response).into_response()
}

fn file(name: &str) -> Response {
    match page::file(name) {
        Some((mime, text)) => ([(CONTENT_TYPE, mime)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn call(
    State(session): State<Arc<Session>>,
    Path((_, name)): Named,
    body: Bytes,
) -> Response {
    let answer = move || {
        let own = calls::answer(&session, &name, &body);
        let answer = own.or_else(|| mitama_reader::answer(&*session, &name, &body));
        answer.ok_or("the studio has no such call")?
    };
    match tokio::task::spawn_blocking(answer).await {
        Ok(Ok(Answer { mime, bytes, loop_start })) => {
            let loop_start = [("x-loop-start", loop_start.to_string())];
            ([(CONTENT_TYPE, mime)], loop_start, bytes).into_response()
        }
        Ok(Err(failure)) => (StatusCode::UNPROCESSABLE_ENTITY, failure.to_string()).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}
