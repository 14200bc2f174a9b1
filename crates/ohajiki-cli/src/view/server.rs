//! The page, and a socket for each tab that shows it.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use ohajiki_formats::system_clock;
use ohajiki_view::{Reply, Session};
use tokio::sync::Semaphore;

use super::watch::Offers;

const MAX_TABS: usize = 16;
const MAX_MESSAGE_BYTES: usize = 128 << 20;

/// The page runs only its own scripts, reaches only this server, and cannot be framed by another site.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                      img-src data:; connect-src 'self'; frame-ancestors 'none'";

struct Shared {
    offers: Offers,
    tabs: Semaphore,
}

/// Serves the viewer until the program is ended.
pub fn serve(listener: TcpListener, offers: Offers) -> io::Result<()> {
    let shared = Shared { offers, tabs: Semaphore::new(MAX_TABS) };
    let router = Router::new()
        .route("/", get(page))
        .route("/socket", get(upgrade))
        .layer(middleware::from_fn(guard))
        .with_state(Arc::new(shared));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // Each reply is awaited before the next request, so waiting to fill a packet would only add delay.
    let at_once = |stream: &mut tokio::net::TcpStream| drop(stream.set_nodelay(true));
    runtime.block_on(async {
        axum::serve(
            axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, at_once),
            router,
        )
        .await
    })
}

async fn guard(request: Request, next: Next) -> Response {
    if is_own(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "The viewer answers only its own page: open the address that it printed.\n")
        .into_response()
}

/// A foreign Host is a site that has pointed its name at this machine, and a foreign Origin is another site's script.
///
/// Any port will do in the Host, so that the viewer works through an ssh tunnel.
fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok())
    else {
        return false;
    };
    let is_local =
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.host().eq_ignore_ascii_case(name));
    is_local && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

async fn page() -> impl IntoResponse {
    (
        [(header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-store")],
        Html(ohajiki_view::page(&[("transport", include_str!("../../web/transport.js"))], "")),
    )
}

async fn upgrade(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |mut socket| {
            let reason = match shared.tabs.try_acquire() {
                Ok(_seat) => converse(&mut socket, shared.offers.clone())
                    .await
                    .unwrap_or_else(|error| format!("The line to the program broke ({error}).")),
                Err(_) => {
                    format!("The viewer serves {MAX_TABS} tabs at most: close one.")
                }
            };
            // A close frame holds 123 bytes of text. If it cannot be sent, nobody is there to read it.
            let reason = reason[..reason.floor_char_boundary(123)].into();
            let _ = socket.send(Message::Close(Some(CloseFrame { code: close_code::ERROR, reason }))).await;
        },
    )
}

/// Answers one tab until it closes, and gives the last words. No work is done that it has not asked for.
async fn converse(socket: &mut WebSocket, mut offers: Offers) -> Result<String, axum::Error> {
    let mut session = Session::new(system_clock);
    offers.mark_changed();
    loop {
        let message = tokio::select! {
            message = socket.recv() => match message.transpose()? {
                Some(Message::Text(request)) => {
                    let work = tokio::task::spawn_blocking(move || (session.answer(&request), session));
                    let reply;
                    (reply, session) = work.await.map_err(axum::Error::new)?;
                    match reply {
                        Reply::Frame(packet) => Message::binary(packet),
                        Reply::Json(text) => Message::text(text),
                    }
                }
                Some(_) => continue,
                None => return Ok(String::new()),
            },
            Ok(()) = offers.changed() => Message::text(&*offers.borrow_and_update()),
        };
        socket.send(message).await?;
    }
}
