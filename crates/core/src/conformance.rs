//! The laws that every game obeys, checked on random games. Call these from a game's tests: they
//! panic with the law that was broken and the state that broke it.
//!
//! ```
//! # use plyforge_core::{Position, conformance, toys::Ring};
//! conformance::check(&Position::new(Ring), 100);
//! ```

use std::collections::HashSet;
use std::fmt::Write;

use crate::{Encoding, Game, Hints, Inputs, MAX_SEATS, Notation, Position, Rng, Score, Seat, Turn};

/// A game that has not ended after this many random moves never does.
const LONGEST_GAME: usize = 20_000;

/// Checks the rules, the notation and the hints on `games` random games from `start`.
pub fn check<G: Notation + Hints>(start: &Position<G>, games: u64) {
    let game = start.game();
    assert!((2..=MAX_SEATS).contains(&game.seats()), "a game has two to four seats");
    for seed in 0..games {
        let played = random_game(start, seed);
        for state in played.states() {
            check_text(game, state);
            match game.turn(state) {
                Turn::Over(_) => check_ending(game, state, start.state()),
                turn => check_moves(game, state, turn, seed),
            }
        }
        let mut again = Position::from_state(game.clone(), played.states()[0].clone());
        let written = played.move_names().join(",") + ",";
        assert_eq!(again.play_text(&written), Ok(()), "a written game reads back");
        assert_eq!(again.state(), played.state(), "a written game reads back to the same state");
    }
}

/// Checks the network encoding and the symmetries on `games` random games from `start`.
pub fn check_encoding<G: Game + Encoding>(start: &Position<G>, games: u64) {
    let game = start.game();
    for state in (0..games).flat_map(|seed| random_game(start, seed).states().to_vec()) {
        let mut inputs = Inputs::default();
        game.encode(&state, &mut inputs);
        let is_sound = |&&(index, value): &&(u32, f32)| (index as usize) < game.inputs() && value.is_finite();
        let indices: HashSet<u32> = inputs.0.iter().filter(is_sound).map(|input| input.0).collect();
        assert_eq!(indices.len(), inputs.0.len(), "inputs are finite, in range and set once: {state:?}");
        assert_eq!(game.map_state(&state, 0), state, "symmetry 0 changes nothing");
        let moves = Position::from_state(game.clone(), state.clone()).legal_moves();
        let actions: HashSet<usize> = moves.iter().map(|&mv| game.action(&state, mv)).collect();
        assert_eq!(actions.len(), moves.len(), "moves have distinct actions: {state:?}");
        assert!(actions.iter().all(|&action| action < game.actions()), "actions are in range: {state:?}");
        for symmetry in 0..game.symmetries() {
            let image = game.map_state(&state, symmetry);
            assert_eq!(game.turn(&image), game.turn(&state), "a symmetry keeps the turn: {state:?}");
            for &mv in &moves {
                let mapped = game.map_move(mv, symmetry);
                let is_legal = game.legal_moves(&image).contains(&mapped);
                assert!(is_legal, "a symmetry keeps moves legal: {state:?}");
                let expected = game.map_state(&game.play(&state, mv), symmetry);
                assert_eq!(game.play(&image, mapped), expected, "symmetries commute with play");
            }
        }
    }
}

/// One random game written out in full, to keep as a snapshot that shows any change of behaviour.
pub fn playthrough<G: Notation>(start: &Position<G>, seed: u64) -> String {
    let (game, played) = (start.game(), random_game(start, seed));
    let mut text = String::new();
    for (state, name) in played.states().iter().zip(played.move_names()) {
        let legal: Vec<String> =
            game.legal_moves(state).iter().map(|&mv| game.write_move(state, mv)).collect();
        let _ = writeln!(text, "{} | {} | {name}", game.write_position(state), legal.join(" "));
    }
    if let Turn::Over(payoffs) = played.turn() {
        let _ = writeln!(text, "{} | {:?}", game.write_position(played.state()), payoffs.as_slice());
    }
    text
}

/// A game played to its end with random moves.
pub fn random_game<G: Game>(start: &Position<G>, seed: u64) -> Position<G> {
    let (mut position, mut rng) = (start.clone(), Rng::new(seed));
    while !matches!(position.turn(), Turn::Over(_)) {
        let moves = position.legal_moves();
        assert!(!moves.is_empty(), "a game that is not over has a move: {:?}", position.state());
        assert!(position.moves().len() < LONGEST_GAME, "games end");
        position.play(moves[rng.below(moves.len())]);
    }
    position
}

fn check_text<G: Notation + Hints>(game: &G, state: &G::State) {
    let text = game.write_position(state);
    assert!(!text.contains('\n'), "a position is one line: {text}");
    let read = Position::parse(game.clone(), &text);
    let read = read.unwrap_or_else(|error| panic!("a written position reads back: {text}: {error}"));
    assert!(game.is_same_position(read.state(), state), "a written position reads back the same: {text}");
    assert_eq!(game.key(read.state()), game.key(state), "equal states have equal keys: {text}");
}

fn check_moves<G: Notation + Hints>(game: &G, state: &G::State, turn: Turn, seed: u64) {
    let moves = game.legal_moves(state);
    game.noisy_moves(state, |mv| assert!(moves.contains(&mv), "noisy moves are legal: {state:?}"));
    if let Some(passed) = game.null_move(state).filter(|_| matches!(turn, Turn::Seat(_))) {
        assert_ne!(game.viewpoint(&passed), game.viewpoint(state), "a null move passes the turn: {state:?}");
    }
    assert_eq!(game.count_moves(state), moves.len(), "moves are counted as listed: {state:?}");
    for (index, &mv) in moves.iter().enumerate() {
        assert!(!moves[..index].contains(&mv), "moves are distinct: {state:?}");
        assert!(!game.is_pass(mv) || moves.len() == 1, "a forced pass is the only move: {state:?}");
        assert_eq!(game.read_move(state, &game.write_move(state, mv)), Ok(mv), "a written move reads back");
    }
    let random = game.random_move(state, &mut Rng::new(seed));
    assert!(moves.contains(&random), "a random move is legal: {state:?}");
    if let Turn::Seat(seat) = turn {
        assert!(seat.index() < game.seats(), "the seat to move exists: {state:?}");
        assert_eq!(game.viewpoint(state), seat, "scores are for the side to move: {state:?}");
    } else {
        assert!(game.has_chance(state), "a game with chance says so: {state:?}");
        let total: f64 = moves.iter().map(|&mv| game.probability(state, mv)).sum();
        assert!((total - 1.0).abs() < 1e-6, "chances sum to 1, not {total}: {state:?}");
    }
}

fn check_ending<G: Hints>(game: &G, state: &G::State, start: &G::State) {
    let Turn::Over(payoffs) = game.turn(state) else { return };
    assert_eq!(payoffs.as_slice().len(), game.seats(), "every seat has a payoff: {state:?}");
    let largest = game.largest_payoff(start);
    let are_in_range = payoffs.as_slice().iter().all(|payoff| payoff.abs() <= largest);
    assert!(are_in_range, "payoffs are in range: {state:?}");
    assert_eq!(game.playout(state, &mut Rng::new(0)), payoffs, "a playout ends as the game does: {state:?}");
    if game.seats() == 2 {
        let [first, second] = [Seat::FIRST, Seat::SECOND].map(|seat| game.final_score(state, seat, 0));
        assert_eq!(first, -second, "one side's gain is the other's loss: {state:?}");
        let ahead = payoffs[Seat::FIRST].partial_cmp(&payoffs[Seat::SECOND]);
        let by_score = first.partial_cmp(&Score::ZERO);
        assert_eq!(by_score, ahead, "the final score agrees with the payoffs: {state:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::InputError;
    use crate::toys::{Pile, Ring};

    #[test]
    fn games_with_chance_and_two_to_four_seats_conform() {
        for seats in 2..=4 {
            check(&Position::new(Pile { seats, dice: true }), 50);
        }
    }

    #[derive(Clone)]
    struct Stutter;

    impl Game for Stutter {
        type State = <Ring as Game>::State;
        type Move = &'static str;

        fn start(&self) -> Self::State {
            Ring.start()
        }
        fn turn(&self, state: &Self::State) -> Turn {
            Ring.turn(state)
        }
        fn moves(&self, _: &Self::State, visit: impl FnMut(Self::Move)) {
            ["resign"; 2].into_iter().for_each(visit);
        }
        fn play(&self, state: &Self::State, mv: Self::Move) -> Self::State {
            Ring.play(state, mv)
        }
    }

    impl Hints for Stutter {}

    impl Notation for Stutter {
        fn write_move(&self, state: &Self::State, mv: Self::Move) -> String {
            Ring.write_move(state, mv)
        }
        fn write_position(&self, state: &Self::State) -> String {
            Ring.write_position(state)
        }
        fn read_position(&self, text: &str) -> Result<Self::State, InputError> {
            Ring.read_position(text)
        }
    }

    #[test]
    #[should_panic(expected = "moves are distinct")]
    fn a_game_that_lists_a_move_twice_is_caught() {
        check(&Position::new(Stutter), 1);
    }
}
