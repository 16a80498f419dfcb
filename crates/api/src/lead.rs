//! Who is ahead in a position, whether a player or chance is to move.

use std::time::Duration;

use plyforge_core::{Result, Seat, Turn, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition, Request};

use crate::Context;
use crate::review::ReviewOptions;

/// After so many rolls in a row, the game is taken to be level.
const MOST_ROLLS: usize = 2;

/// The first seat's lead in a game for two, from -1 to 1. Before a roll it is the mean over the rolls, which share
/// the time.
pub fn lead(
    game: &AnyGame,
    position: &AnyPosition,
    options: &ReviewOptions,
    context: &Context,
) -> Result<f64> {
    ensure!(game.seats() == 2, "only a game for two has a lead");
    let time = options.time.unwrap_or(Duration::from_millis(200));
    Estimator { game, player: options.player(game)?, context }.lead(position, time, MOST_ROLLS)
}

struct Estimator<'a> {
    game: &'a AnyGame,
    player: AnyPlayer,
    context: &'a Context,
}

impl Estimator<'_> {
    fn lead(&mut self, position: &AnyPosition, time: Duration, rolls: usize) -> Result<f64> {
        match position.turn() {
            Turn::Over(payoffs) => Ok(2.0 * payoffs.share(Seat::FIRST) - 1.0),
            Turn::Chance if rolls == 0 => Ok(0.0),
            Turn::Chance => {
                let (successors, odds) =
                    (position.successors(), position.probabilities().unwrap_or_default());
                let share = time / successors.len().max(1) as u32;
                let weighted =
                    |(next, odds): (&AnyPosition, f64)| Ok(odds * self.lead(next, share, rolls - 1)?);
                successors.iter().zip(odds).map(weighted).sum()
            }
            Turn::Seat(seat) => {
                let mut request = Request::watched(&self.context.watch);
                (request.time, request.score_forced_move) = (Some(time.max(Duration::from_millis(1))), true);
                let verdict = self.player.choose(position, &request)?.verdict;
                let lead = verdict.map_or(0.0, |verdict| self.game.plugin.unit.lead(verdict.assessment()));
                Ok(if seat == Seat::FIRST { lead } else { 0.0 - lead })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_search::Watch;

    use super::*;

    #[test]
    fn the_lead_is_the_first_seats_whoever_moves_or_rolls() {
        let lead_in = |game: &str, text: &str, moves: &str| {
            let game = AnyGame::new(game).unwrap();
            let mut position = game.position(text).unwrap();
            position.play_text(moves).unwrap();
            let context = Context::new(&Watch::default(), drop);
            lead(&game, &position, &ReviewOptions::default(), &context).unwrap()
        };
        assert_eq!(
            ["b2 b1", "b2 b1 a1", "b2 a1"].map(|moves| lead_in("tictactoe", ".........", moves)),
            [1.0, 1.0, 0.0]
        );
        assert_eq!(lead_in("tree", r#"{"chance":[[0.75,1],[0.25,-1]]}"#, ""), 0.5);
    }
}
