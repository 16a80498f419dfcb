//! Accepting connections: how many there may be, and how long each may keep the server waiting.

use std::sync::Arc;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;

use crate::limits::{BUFFER_BYTES, CONNECTIONS, KEEP_ALIVE_CONNECTIONS, READ_TIMEOUT, WRITE_TIMEOUT};

/// Serves for ever. Connections above the limit wait in the system's backlog.
pub async fn accept(mut listener: TcpListener, app: Router) {
    let slots = Arc::new(Semaphore::new(CONNECTIONS));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        // Unlike tokio's, axum's `accept` tries again after an error.
        let (stream, _) = Listener::accept(&mut listener).await;
        let keep_alive = CONNECTIONS - slots.available_permits() <= KEEP_ALIVE_CONNECTIONS;
        let app = app.clone();
        tokio::spawn(async move {
            // A connection that fails or times out concerns only its client.
            let _ = serve(stream, app, keep_alive).await;
            drop(slot);
        });
    }
}

async fn serve(stream: TcpStream, app: Router, keep_alive: bool) -> Result<(), axum::BoxError> {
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
