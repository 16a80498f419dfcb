//! What backgammon brings to the commands.

use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::conventions::conventions;
use crate::engine::{MatchReviewer, best, rollout_player};
use crate::position_text::IdLines;
use crate::records::{MAT, SGF};
use crate::rules::Backgammon;
use crate::stakes::Scoring;

const NETWORK_MISFIT: &str =
    "a network alone knows neither the cube nor the score; best knows both, and best:depth=1 does not search";

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    let game = Backgammon { scoring: Scoring::of_spec(spec)? };
    let plugin = Plugin {
        board_ui: Some(Arc::new(game)),
        lines: Arc::new(IdLines),
        formats: &[SGF, MAT],
        conventions: conventions(),
        analyses_before_rolls: true,
        reviewer: Some(Arc::new(MatchReviewer)),
        network_misfit: Some(|state| state.stakes.has_cube().then_some(NETWORK_MISFIT)),
        best,
        own_player: rollout_player,
        ..Plugin::new(game)
    };
    Ok(plugin.into())
}
