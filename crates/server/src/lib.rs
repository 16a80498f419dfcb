//! The page, and the HTTP routes behind it. `docs/http.md` describes them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod audience;
mod bodies;
mod connections;
mod error;
mod game_files;
mod guard;
mod host;
mod limits;
mod page;
mod players;
mod registry;
mod results;
mod routes;
mod state;
mod temporary;
mod work;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::middleware::from_fn_with_state;
use plyforge_core::{Result, input_error, quoted};
use plyforge_files::text::TextEncoding;
use plyforge_registry::PlayerSpec;
use plyforge_search::Watch;

use crate::audience::Audience;
use crate::bodies::Budgets;
use crate::game_files::GameFiles;
use crate::guard::Hosts;
use crate::players::Players;
use crate::registry::FileRegistry;
use crate::state::Server;
use crate::work::Pool;

/// A browser stores a page's games by its port, so the server takes the same port whenever it is free.
const USUAL_PORT: u16 = 7593;
/// The stack of a search's thread. It is as large as the main thread's, on which the command line searches.
const STACK: usize = 8 << 20;

/// The programs and files that requests may use, which they can never name themselves.
#[derive(Default)]
pub struct Settings {
    /// Players that are chosen by their names.
    pub players: Vec<PlayerSpec>,
    /// Results files.
    pub results: Vec<PathBuf>,
    /// The folders of training runs.
    pub runs: Vec<PathBuf>,
    /// Opening books.
    pub books: Vec<PathBuf>,
    /// Files of games, for the opening explorer.
    pub games: Vec<PathBuf>,
    /// Their encoding, if the user has named one.
    pub encoding: Option<TextEncoding>,
    /// Where the page's tournaments are kept, if not in the usual place.
    pub tournaments: Option<PathBuf>,
}

/// A server that has its address.
pub struct Listening {
    server: Arc<Server>,
    listener: TcpListener,
    address: SocketAddr,
    hosts: Hosts,
}

impl Listening {
    /// Binds `port` or, without one, the usual port or any free one. Then checks the files and the players.
    pub fn new(settings: Settings, host: &str, port: Option<u16>) -> Result<Listening> {
        let bind = |port| TcpListener::bind((host.trim_matches(['[', ']']), port));
        let bound = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let (address, listener) = bound.and_then(|it| Ok((it.local_addr()?, it))).map_err(|error| {
            let port = port.map(|port| format!(", port {port}")).unwrap_or_default();
            input_error!("cannot listen on {}{port}: {error}", quoted(host))
        })?;
        let audience = if address.ip().is_loopback() { Audience::Owner } else { Audience::Public };
        let folder = settings.tournaments.or_else(|| results::usual_folder(audience));
        let server = Server {
            audience,
            players: Players::new(settings.players, audience)?,
            registry: FileRegistry::new(settings.results, settings.runs, &settings.books, folder)?,
            games: GameFiles::new(settings.games, settings.encoding)?,
            moves: Pool::new("moves", limits::WAITING_MOVES, limits::MOVE_QUEUE_TIMEOUT),
            jobs: Pool::new(
                "analyses, reviews and tournaments",
                limits::WAITING_JOBS,
                limits::JOB_QUEUE_TIMEOUT,
            ),
            tournaments: Pool::new("tournaments", limits::WAITING_JOBS, limits::JOB_QUEUE_TIMEOUT),
        };
        Ok(Listening { server: Arc::new(server), listener, address, hosts: Hosts::new(host, address.ip()) })
    }

    /// Where a browser on this machine finds the page.
    pub fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{}/", self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }

    /// Whether only this machine can reach it.
    pub fn is_private(&self) -> bool {
        self.server.audience == Audience::Owner
    }

    /// Serves until the watch is stopped.
    pub fn run(self, watch: &Watch) -> io::Result<()> {
        let Listening { server, listener, hosts, .. } = self;
        // The server works without a temporary directory, until a tournament needs one.
        let _ = temporary::remove_abandoned();
        // One thread serves the connections, and each route does its work on a blocking thread.
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK).build()?;
        let app = routes::all()
            .fallback(page::file)
            .layer(from_fn_with_state(Budgets::default(), bodies::limit))
            .layer(from_fn_with_state(hosts, guard::check));
        listener.set_nonblocking(true)?;
        let stopped = async {
            while !watch.is_stopped() {
                tokio::time::sleep(Duration::from_millis(100)).await;
                server.players.dismiss_idle_bots();
            }
        };
        let ended = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            connections::serve_until(listener, app.with_state(server.clone()), stopped).await;
            Ok(())
        });
        // The temporary folders are removed when the last search has let go of the server.
        runtime.shutdown_timeout(Duration::from_secs(5));
        ended
    }
}
