//! What backgammon brings to the commands.

use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::Backgammon;
use crate::mat::MAT;

/// The game that a spec's options describe.
pub fn open(_: &mut Spec) -> Result<AnyPlugin> {
    let plugin = Plugin {
        board_ui: Some(Arc::new(Backgammon)),
        formats: &[MAT],
        best: |best| best.for_chance(),
        ..Plugin::new(Backgammon)
    };
    Ok(plugin.into())
}
