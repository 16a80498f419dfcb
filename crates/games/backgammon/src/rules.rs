//! Turns, dice, the cube, and the end of a game or a match.

use plyforge_core::{Game, Payoffs, Rng, Seat, Turn};

use crate::plays::Play;
use crate::stakes::{Scoring, Stakes};
use crate::state::{Move, Stage, State, rolls};

/// The game. Its scoring is that of its start, and of positions that name none.
#[derive(Clone, Copy, Debug)]
pub struct Backgammon {
    pub(crate) scoring: Scoring,
}

/// The game without the cube. Since a state holds its own rules, this can play any.
pub(crate) const PLAIN: Backgammon = Backgammon { scoring: Scoring::Cubeless };

impl Game for Backgammon {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State::opening(Stakes::new(self.scoring))
    }

    /// A match pays 1, and a single game its points.
    #[inline]
    fn turn(&self, state: &State) -> Turn {
        if let Some((winner, points)) = state.result() {
            let payoff = match state.stakes.away(winner) {
                Some(away) if points < away => return Turn::Chance,
                Some(_) => 1.0,
                None => f64::from(points),
            };
            let first = if winner == Seat::FIRST { payoff } else { -payoff };
            return Turn::Over(Payoffs::new(&[first, -first]));
        }
        match state.stage {
            Stage::Opening | Stage::Dice if state.dice.is_none() => Turn::Chance,
            _ => Turn::Seat(self.viewpoint(state)),
        }
    }

    #[inline]
    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        match (state.dice, state.stage) {
            (Some(dice), _) => {
                state.with_plays(dice, |plays| plays.iter().copied().map(Move::Play).for_each(visit))
            }
            (_, Stage::MayDouble) => [Move::NoDouble, Move::Double].into_iter().for_each(visit),
            (_, Stage::Doubled) => {
                let beaver = state.stakes.may_beaver().then_some(Move::Beaver);
                [Move::Take, Move::Drop].into_iter().chain(beaver).for_each(visit);
            }
            _ if state.rolls_for_the_start() => {
                let for_black = rolls().take(15).map(|[high, low]| [low, high]);
                rolls().take(15).chain(for_black).map(Move::Roll).for_each(visit);
            }
            (_, stage) => {
                rolls().take(if stage == Stage::Opening { 15 } else { 21 }).map(Move::Roll).for_each(visit)
            }
        }
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        state.after(mv)
    }

    fn has_chance(&self, _: &State) -> bool {
        true
    }

    #[inline]
    fn probability(&self, state: &State, mv: Move) -> f64 {
        match mv {
            Move::Roll([high, low]) if high == low => 1.0 / 36.0,
            _ if state.rolls_for_the_start() => 1.0 / 30.0,
            _ => 2.0 / if state.stage == Stage::Opening { 30.0 } else { 36.0 },
        }
    }

    #[inline]
    fn roll(&self, state: &State, rng: &mut Rng) -> Move {
        loop {
            let [a, b] = [(); 2].map(|()| 1 + rng.below(6) as u8);
            if a != b || !state.is_before_game() {
                return Move::Roll(if state.rolls_for_the_start() { [a, b] } else { [a.max(b), a.min(b)] });
            }
        }
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng) -> Move {
        match state.dice {
            Some(dice) => Move::Play(state.with_plays(dice, |plays| plays[rng.below(plays.len())])),
            None => self.legal_moves(state)[rng.below(self.count_moves(state))],
        }
    }

    /// Nobody doubles or drops, since at random that would end most games at once and tell nothing of the checkers.
    fn playout(&self, state: &State, rng: &mut Rng) -> Payoffs {
        let mut state = *state;
        loop {
            let mv = match (self.turn(&state), state.stage) {
                (Turn::Over(payoffs), _) => return payoffs,
                (Turn::Chance, _) => self.roll(&state, rng),
                (_, Stage::MayDouble) => Move::NoDouble,
                (_, Stage::Doubled) => Move::Take,
                _ => self.random_move(&state, rng),
            };
            state = state.after(mv);
        }
    }

    fn largest_payoff(&self, state: &State) -> f64 {
        match state.stakes.scoring {
            Scoring::Cubeless => 3.0,
            Scoring::Money { .. } => f64::from(3 << state.stakes.limit.max(state.stakes.cube.level)),
            Scoring::Match(_) => 1.0,
        }
    }

    #[inline]
    fn viewpoint(&self, state: &State) -> Seat {
        if state.stage == Stage::Doubled { state.seat.opponent() } else { state.seat }
    }

    fn is_pass(&self, mv: Move) -> bool {
        mv == Move::Play(Play::default())
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Position;

    use super::*;
    use crate::board::{BAR, CHECKERS, OFF, Side};

    fn played(scoring: Scoring, moves: &str) -> Position<Backgammon> {
        let mut position = Position::new(Backgammon { scoring });
        position.play_text(moves).unwrap();
        position
    }

    #[test]
    fn a_gammon_counts_two_and_a_backgammon_three() {
        for (point, points) in [(OFF, 1.0), (18, 2.0), (19, 3.0), (BAR, 3.0)] {
            let (mut own, mut other) = (Side::default(), Side::default());
            (own[6], own[point], other[OFF]) = (14, 1, CHECKERS);
            let turn = PLAIN.turn(&State::on_roll([own, other], Seat::FIRST, PLAIN.start().stakes));
            assert_eq!(turn, Turn::Over(Payoffs::new(&[-points, points])));
        }
    }

    #[test]
    fn only_the_first_roll_cannot_be_a_double() {
        let start = PLAIN.start();
        assert_eq!([start, State { stage: Stage::Dice, ..start }].map(|it| PLAIN.count_moves(&it)), [15, 21]);
    }

    #[test]
    fn only_the_owner_of_the_cube_redoubles_and_a_drop_costs_the_old_stake() {
        let taken = "31 8/5 6/5 double take 42 8/4 6/4 roll 61 13/7 8/7";
        assert_eq!(played(Scoring::MONEY, taken).turn(), Turn::Chance);
        let dropped = played(Scoring::MONEY, &format!("{taken} 65 13/2 double drop"));
        assert_eq!(dropped.turn(), Turn::Over(Payoffs::new(&[2.0, -2.0])));
    }

    #[test]
    fn a_beaver_keeps_the_cube_at_four_times_the_stake() {
        let position = played(Scoring::Money { jacoby: false, beavers: true }, "31 8/5 6/5 double beaver");
        let cube = position.state().stakes.cube;
        assert_eq!((cube.value(), cube.owner, position.turn()), (4, Some(Seat::FIRST), Turn::Chance));
        assert!(played(Scoring::MONEY, "31 8/5 6/5 double").play_text("beaver").is_err());
    }

    #[test]
    fn a_match_goes_on_through_the_crawford_game_and_pays_one() {
        let mut position = played(Scoring::Match(2), "31 8/5 6/5 double drop 13 8/5 6/5");
        assert_eq!((position.state().stakes.score, position.state().seat), ([0, 1], Seat::FIRST));
        assert_eq!(position.turn(), Turn::Chance, "nobody doubles in the Crawford game");
        assert!(position.play_text("double").is_err());
        let end = plyforge_core::conformance::random_game(&position, 1);
        assert!(matches!(end.turn(), Turn::Over(payoffs) if payoffs[Seat::FIRST].abs() == 1.0));
    }

    #[test]
    fn a_list_of_moves_may_leave_out_the_choice_not_to_double() {
        let position = played(Scoring::MONEY, "31 8/5 6/5 42 8/4 6/4");
        assert_eq!(position.move_names(), ["31", "8/5 6/5", "roll", "42", "8/4 6/4"]);
    }
}
