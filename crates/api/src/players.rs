//! Whether a player can play a game, which a form asks before anything depends on it.

use std::time::Duration;

use plyforge_core::{Result, Rng, Spec, Turn};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::{AnyPlayer, Request};

use crate::Context;

/// Asks a player that has been built from `spec` for one quick move, since a search says only then that the game does
/// not suit it. `best` suits every game, and a bot is not started.
pub fn try_out(game: &AnyGame, spec: &PlayerSpec, mut player: AnyPlayer, context: &Context) -> Result<()> {
    let mut position = game.start();
    let can_choose = matches!(position.play_rolls(&mut Rng::new(0)), Turn::Seat(_));
    if can_choose && spec.bot().is_none() && Spec::parse(spec.text())?.name() != "best" {
        let mut request = Request::watched(&context.watch);
        (request.time, request.depth) = (Some(Duration::from_millis(5)), Some(1));
        player.choose(&position, &request)?;
    }
    Ok(())
}
