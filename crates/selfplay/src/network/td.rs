//! TD(lambda) over the states after each move, as in Tesauro's TD-Gammon: play the move whose state
//! the network likes best.

use plyforge_core::{Position, Rng, Turn};
use plyforge_search::net::{NetworkEvaluator, look_ahead};
use plyforge_search::{Clock, Playable};

use super::returns::{Choice, Step};
use crate::Settings;

pub(super) fn choose<G: Playable>(
    evaluator: &mut NetworkEvaluator<G>,
    position: &Position<G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Choice<G::Move> {
    let (game, state, ply) = (position.game(), position.state(), position.moves().len());
    let (mut mv, mut best) = evaluator.greedy(state);
    let mut made = best;
    if rng.unit() < settings.explore {
        mv = game.random_move(state, rng);
        made = evaluator.after_move(&game.play(state, mv));
    }
    // The average over every roll that could have come holds none of the luck of the one that did.
    let unrolled =
        ply.checked_sub(1).map(|ply| &position.states()[ply]).filter(|it| game.turn(it) == Turn::Chance);
    if settings.average_rolls
        && settings.other_player().is_none()
        && let Some(unrolled) = unrolled
    {
        best = look_ahead(evaluator, unrolled, 1, &mut Clock::unlimited().meter()).unwrap_or(best);
    }
    (mv, Some(Step { ply, best, made, ..Step::default() }))
}
