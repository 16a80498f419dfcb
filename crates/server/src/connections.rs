//! Accepting connections: how many there may be, and how long each may keep the server waiting.

use std::pin::pin;

use axum::serve::Listener;
use axum::{BoxError, Router};
use futures_util::future::select;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use crate::limits::{BUFFER_BYTES, CONNECTIONS, KEEP_ALIVE_CONNECTIONS, READ_TIMEOUT, WRITE_TIMEOUT};

/// Serves until `stop` completes, and then drops every request, which stops its search.
pub async fn serve_until(listener: TcpListener, app: Router, stop: impl Future<Output = ()>) {
    let mut connections = JoinSet::new();
    select(pin!(accept(listener, app, &mut connections)), pin!(stop)).await;
    connections.shutdown().await;
}

/// Connections above the limit wait in the system's backlog.
async fn accept(mut listener: TcpListener, app: Router, connections: &mut JoinSet<Result<(), BoxError>>) {
    loop {
        if connections.len() == CONNECTIONS {
            connections.join_next().await;
        }
        // Unlike tokio's, axum's `accept` tries again after an error.
        let (stream, _) = Listener::accept(&mut listener).await;
        // A connection that has failed or timed out concerns only its client.
        while connections.try_join_next().is_some() {}
        connections.spawn(serve(stream, app.clone(), connections.len() < KEEP_ALIVE_CONNECTIONS));
    }
}

async fn serve(stream: TcpStream, app: Router, keep_alive: bool) -> Result<(), BoxError> {
    stream.set_nodelay(true)?;
    // The system would otherwise queue megabytes for a client that does not read, and no write would wait.
    SockRef::from(&stream).set_send_buffer_size(BUFFER_BYTES)?;
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(WRITE_TIMEOUT));
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT)
        .max_buf_size(BUFFER_BYTES)
        .keep_alive(keep_alive)
        // An answer is then not copied, and so counts towards its memory budget until it is sent.
        .writev(true)
        .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(app))
        .await?;
    Ok(())
}
