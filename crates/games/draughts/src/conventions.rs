//! How draughts players number their moves and divide their games.

use plyforge_core::Game;
use plyforge_records::{Conventions, MoveNumber, Phase};

use crate::{Draughts, State};

pub(crate) fn conventions() -> Conventions<Draughts> {
    Conventions {
        move_number: |position| {
            MoveNumber::of_pair(
                position.game().viewpoint(&position.states()[0]).index() + position.moves().len(),
            )
        },
        phase: |game, state| Some(phase(game, state)),
        symbol: |piece| piece.letter.is_uppercase().then_some('♛'),
        ..Conventions::default()
    }
}

fn phase(game: &Draughts, state: &State) -> Phase {
    let pieces = |state: &State| (state.own | state.other).count_ones();
    match 100 * pieces(state) / pieces(&game.start()) {
        ..=35 => Phase::Endgame,
        76.. => Phase::Opening,
        _ => Phase::Middlegame,
    }
}
