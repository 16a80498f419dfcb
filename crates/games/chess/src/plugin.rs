//! What chess brings to the commands.

use std::sync::Arc;

use cozy_chess::Board;
use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};
use plyforge_selfplay::learn_patterns;

use crate::Chess;
use crate::pgn::PGN;

/// The game that a spec's options describe.
pub fn open(_: &mut Spec) -> Result<AnyPlugin> {
    let plugin = Plugin {
        board_ui: Some(Arc::new(Chess)),
        lines: Arc::new(Chess),
        formats: &[PGN],
        conventions: crate::conventions::conventions(),
        named_openings: crate::names::OPENINGS,
        book_text,
        best: |best| Ok(best.with_mistakes(Box::new(best.with_half_the_nodes().search()?))),
        lower_levels_evaluation: Some("squares"),
        learn_patterns,
        ..Plugin::new(Chess)
    };
    Ok(plugin.into())
}

/// A FEN without its counts, and without an en passant square on which no capture is possible.
fn book_text(_: &Chess, board: &Board) -> String {
    let (fen, has_capture) = (board.to_string(), crate::rules::en_passant(board).is_some());
    fen.split(' ').take(3 + usize::from(has_capture)).collect::<Vec<_>>().join(" ")
}
