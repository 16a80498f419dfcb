//! What tic-tac-toe brings to the commands.

use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::TicTacToe;

/// The game that a spec's options describe.
pub fn open(_: &mut Spec) -> Result<AnyPlugin> {
    Ok(Plugin { board_ui: Some(Arc::new(TicTacToe)), lines: Arc::new(TicTacToe), ..Plugin::new(TicTacToe) }
        .into())
}
