//! Accepting connections, and what answers on them.

mod api;
mod pages;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use orogen_http::{Guard, HostNames};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::time;

pub(crate) use self::api::describe_world;
use crate::fault::Fault;
use crate::host::Host;

/// Left alone, the system would let megabytes pile up for each client that does not read.
const SEND_BUFFER_BYTES: u32 = 128 << 10;
/// The most that a request's headers may take, in bytes and in time.
const HEADER_BYTES: usize = 32 << 10;
const HEADER_TIME: Duration = Duration::from_secs(10);
/// After this long a connection takes no more requests, and after as long again it is cut.
const CONNECTION_TIME: Duration = Duration::from_secs(60);

/// Connections that may wait to be accepted, which is more than all the default players arriving at once.
const BACKLOG: u32 = 1024;
/// A failure to accept, such as having no file left, would otherwise repeat at full speed.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(crate) fn bind(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, address))
}

/// Serves connections until it is dropped.
pub(crate) async fn accept(listener: TcpListener, address: SocketAddr, host: Arc<Host>) {
    let routes = (api::routes().merge(orogen_http::routes(pages::FILES)))
        .fallback(async || {
            Fault::new(StatusCode::NOT_FOUND, "there is no such route; the API is under /api/v1")
        })
        .method_not_allowed_fallback(async || {
            Fault::new(StatusCode::METHOD_NOT_ALLOWED, "this route has no such method")
        })
        .layer(DefaultBodyLimit::max(host.config.bounds.message_bytes))
        .with_state(Arc::clone(&host));
    let guard = Guard {
        names: if address.ip().is_loopback() { HostNames::Known } else { HostNames::Any },
        guests: host.config.origins.clone(),
        refusal: |reason| Fault::new(StatusCode::FORBIDDEN, reason).into_response(),
    };
    let routes = guard.around(routes);

    let connections = Arc::new(Semaphore::new(host.config.bounds.connections as usize));
    while let Ok(permit) = Arc::clone(&connections).acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let routes = routes.clone();
                tokio::spawn(async move {
                    serve(stream, routes).await;
                    drop(permit);
                });
            }
            Err(error) => {
                host.warn(&format!("cannot accept a connection: {error}"));
                time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// Ends when the connection closes or becomes a WebSocket.
async fn serve(stream: TcpStream, routes: Router) {
    _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    let mut connection = pin!(connection.with_upgrades());
    if time::timeout(CONNECTION_TIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = time::timeout(CONNECTION_TIME, connection).await;
    }
}
