//! How long the engine looks at a position.

use std::time::Duration;

use plyforge_analysis::review::Review;
use plyforge_core::{Result, cores};
use plyforge_plugin::ReviewTask;
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition, Limits, Watch};

use crate::parse;

/// The time for each move, unless a time or a depth is given.
const USUAL_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct ReviewOptions {
    /// The time for each move [default: 500ms, unless there is a --depth; backgammon has --depth 3]
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub time: Option<Duration>,
    /// The moves to look ahead. Without --time, the result is the same on every run
    #[arg(long, value_name = "N", value_parser = parse::depth)]
    pub depth: Option<u32>,
    /// Threads to search with [default: one for each core, or one with --depth, except in backgammon]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// The search's table in megabytes, if not the usual size.
    #[arg(skip)]
    pub hash: Option<usize>,
    /// Seeds the search's random choices. The default is 0.
    #[arg(skip)]
    pub seed: Option<u64>,
}

impl ReviewOptions {
    /// Reviews the moves that led to a position, by the game's own reviewer if it has one.
    pub(super) fn review(
        &self,
        game: &AnyGame,
        last: &AnyPosition,
        opening_plies: usize,
        watch: &Watch,
        on_move: &dyn Fn(usize),
    ) -> Result<Review> {
        let Some(reviewer) = &game.plugin.reviewer else {
            return Review::new(game, last, opening_plies, &mut self.player(game)?, watch, on_move);
        };
        let limits = Limits { depth: self.depth, time: self.time, nodes: None };
        let threads = self.threads.unwrap_or_else(cores);
        let findings = reviewer(last, &ReviewTask { opening_plies, limits, threads, watch, on_move })?;
        Review::of_findings(game, last, &findings)
    }

    /// The player that scores the moves.
    pub(crate) fn player(&self, game: &AnyGame) -> Result<AnyPlayer> {
        let time = self.time.or(self.depth.is_none().then_some(USUAL_TIME));
        let options = [
            time.map(|time| format!(",time={}ms", time.as_millis())),
            self.depth.map(|depth| format!(",depth={depth}")),
            self.threads.map(|threads| format!(",threads={threads}")),
            self.hash.map(|hash| format!(",hash={hash}")),
        ];
        let spec = format!("best:book=exact{}", String::from_iter(options.into_iter().flatten()));
        let mut player = game.player(&spec)?;
        player.new_game(self.seed.unwrap_or(0));
        Ok(player)
    }
}
