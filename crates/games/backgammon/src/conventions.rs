//! How backgammon players number their moves and divide their games.

use plyforge_core::Position;
use plyforge_records::{Conventions, MoveNumber, Phase};

use crate::board::have_contact;
use crate::rules::Backgammon;
use crate::state::{Move, Stage, State};

/// The opening lasts until a side has fewer pips than this, of the 167 that it begins with.
const OPENING_PIPS: u32 = 140;

pub(crate) fn conventions() -> Conventions<Backgammon> {
    Conventions {
        move_number,
        phase: |_, state| Some(phase(state)),
        unit: |state| Some(if state.stakes.has_cube() { "normalised equity" } else { "points" }),
        is_same_position: |_, a, b| essence(a) == essence(b),
        symbol: |_| None,
        ..Conventions::default()
    }
}

/// Either side may have a position, at any score and wherever the cube is. A double and a drop change it.
fn essence(state: &State) -> impl PartialEq {
    (state.own, state.other, state.dice, state.stage == Stage::Doubled, state.stage == Stage::Dropped)
}

/// As the rows of a match file, each of which has an entry of White's and then one of Black's. The numbers run on
/// through the games of a match.
fn move_number(position: &Position<Backgammon>) -> MoveNumber {
    let states = position.states();
    let mut entries = states[0].seat.index() * usize::from(!states[0].rolls_for_the_start());
    for (pair, mv) in states.windows(2).zip(position.moves()) {
        entries = match mv {
            Move::Roll(_) if pair[0].rolls_for_the_start() => {
                entries.next_multiple_of(2) + pair[1].seat.index()
            }
            Move::Roll(_) | Move::NoDouble | Move::Raccoon => entries,
            _ => entries + 1,
        };
    }
    MoveNumber { is_reply: false, ..MoveNumber::of_pair(entries) }
}

fn phase(State { own, other, .. }: &State) -> Phase {
    match own.pips().min(other.pips()) {
        _ if !have_contact(own, other) => Phase::Endgame,
        OPENING_PIPS.. => Phase::Opening,
        _ => Phase::Middlegame,
    }
}
