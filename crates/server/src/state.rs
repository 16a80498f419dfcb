//! What the routes share.

use std::sync::Arc;

use axum::extract::State;

use crate::audience::Audience;
use crate::game_files::GameFiles;
use crate::players::Players;
use crate::registry::FileRegistry;
use crate::work::Pool;

pub struct Server {
    pub audience: Audience,
    pub players: Players,
    pub registry: FileRegistry,
    pub games: GameFiles,
    /// Searches for one move.
    pub moves: Pool,
    /// Analyses, reviews and tournaments, which have their own pool so that no move waits for one.
    pub jobs: Pool,
    /// The tournaments that go on by themselves, which would otherwise keep analyses waiting.
    pub tournaments: Pool,
}

pub type Shared = State<Arc<Server>>;
