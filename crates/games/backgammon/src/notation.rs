//! The names of moves, and the game's other texts.

use plyforge_core::{BoardView, Game, Notation, Result, Seat, bail, illegal_move};

use crate::about::ABOUT;
use crate::position_text::{self, read_dice, read_roll};
use crate::rules::Backgammon;
use crate::stakes::{HIGHEST_LIMIT, Scoring};
use crate::state::{Move, Stage, State};
use crate::steps;
use crate::view::{Facts, side_name, view};

/// Each cube action's name, and then other words for it.
const CUBE_MOVES: [(Move, &[&str]); 6] = [
    (Move::NoDouble, &["roll", "no double", "no-double", "r"]),
    (Move::Double, &["double", "doubles", "redouble", "d"]),
    (Move::Take, &["take", "takes", "accept", "t"]),
    (Move::Drop, &["drop", "drops", "pass", "passes", "reject", "p"]),
    (Move::Beaver, &["beaver", "beavers"]),
    (Move::Raccoon, &["raccoon", "raccoons"]),
];

fn read_cube_move(text: &str) -> Option<Move> {
    let is_called = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(text.trim()));
    CUBE_MOVES.iter().find(|known| is_called(known.1)).map(|known| known.0)
}

impl Notation for Backgammon {
    fn write_move(&self, state: &State, mv: Move) -> String {
        match mv {
            Move::Roll([first, second]) => format!("{first}{second}"),
            Move::Play(play) => steps::write(state, play),
            Move::Illegal(play) => steps::write_illegal(play),
            _ => String::from_iter(CUBE_MOVES.iter().filter(|known| known.0 == mv).map(|known| known.1[0])),
        }
    }

    fn read_move(&self, state: &State, text: &str) -> Result<Move> {
        if let Some(dice) = state.dice {
            return steps::read(state, dice, text);
        }
        if matches!(state.stage, Stage::MayDouble | Stage::Doubled) {
            let legal = read_cube_move(text).filter(|mv| self.legal_moves(state).contains(mv));
            return legal.ok_or_else(|| illegal_move(self, state, text, None));
        }
        match read_dice(text) {
            Some([a, b]) if a == b && state.is_before_game() => {
                bail!("the first roll of a game is never a double")
            }
            Some(dice) if state.rolls_for_the_start() => Ok(Move::Roll(dice)),
            None if read_cube_move(text) == Some(Move::Double) => bail!("{}", why_no_double(state)),
            _ => read_roll(text).map(Move::Roll),
        }
    }

    fn implied_move(&self, state: &State) -> Option<Move> {
        (state.stage == Stage::MayDouble).then_some(Move::NoDouble)
    }

    /// An illegal play that is marked as one, a double of a dead cube, or a raccoon.
    fn read_irregular_move(&self, state: &State, last: Option<Move>, text: &str) -> Option<Move> {
        if state.dice.is_some() {
            return steps::read_illegal(state, text.strip_prefix(steps::ILLEGAL)?).map(Move::Illegal);
        }
        let is_beavered = matches!(last, Some(Move::Beaver | Move::Raccoon));
        read_cube_move(text).filter(|&mv| match mv {
            _ if state.stage != Stage::Dice || state.result().is_some() => false,
            Move::Double => !state.stakes.may_double(state.seat) && state.doubled().is_ok(),
            Move::Raccoon => is_beavered && state.stakes.cube.level < HIGHEST_LIMIT,
            _ => false,
        })
    }

    fn write_position(&self, state: &State) -> String {
        position_text::write(self.scoring, state)
    }

    fn read_position(&self, text: &str) -> Result<State> {
        position_text::read(self.scoring, text)
    }

    fn facts(&self, state: &State) -> Option<serde_json::Value> {
        Facts::of(state).map(|facts| serde_json::json!(facts))
    }

    /// The steps of a play belong together, so commas are not needed.
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let is_step = |word: &str| word.contains('/') || word.contains('-') && read_dice(word).is_none();
        let mut moves = Vec::new();
        for part in text.split(',').map(str::trim) {
            let words = Vec::from_iter(part.split_whitespace());
            let offset = |word: &str| word.as_ptr().addr() - part.as_ptr().addr();
            let is_split_roll = words.len() == 2 && words.iter().all(|word| word.len() == 1);
            for run in words.chunk_by(|a, b| is_step(a) && is_step(b) || is_split_roll) {
                let last = run[run.len() - 1];
                moves.push(&part[offset(run[0])..offset(last) + last.len()]);
            }
        }
        moves
    }

    fn spec(&self) -> String {
        let flag = |is_on: bool, option: &str| is_on.then(|| format!("{option}=yes"));
        ABOUT.spec([
            self.scoring.length().map(|length| format!("match={length}")),
            flag(matches!(self.scoring, Scoring::Money { .. }), "cube"),
            flag(self.scoring.has_jacoby(), "jacoby"),
            flag(self.scoring.has_beavers(), "beavers"),
        ])
    }

    fn seat_name(&self, seat: Seat) -> String {
        side_name(seat).to_owned()
    }

    fn view(&self, state: &State) -> Option<BoardView> {
        Some(view(state))
    }
}

fn why_no_double(state: &State) -> &'static str {
    let stakes = state.stakes;
    match stakes.cube.owner {
        _ if !stakes.has_cube() => {
            "this game has no cube; backgammon:cube=yes and backgammon:match=N have one"
        }
        _ if state.is_before_game() => "nobody doubles before the first roll of a game",
        _ if stakes.is_crawford => "nobody doubles in the Crawford game",
        Some(owner) if owner != state.seat => "only the owner of the cube may double",
        _ if stakes.may_double(state.seat) => "it is too late to double once you have chosen to roll",
        _ if stakes.cube.level >= stakes.limit => "the cube is at its highest value",
        _ => "the cube is dead: any win already decides the match",
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Position;

    use super::*;
    use crate::rules::PLAIN;

    #[test]
    fn rolls_and_plays_are_told_apart_with_or_without_commas() {
        assert_eq!(
            PLAIN.split_moves("31: 8/5 6/5 6-4 pass, 2 1, 13-11 6/5 double take"),
            ["31:", "8/5 6/5", "6-4", "pass", "2 1", "13-11 6/5", "double", "take"]
        );
    }

    #[test]
    fn a_raccoon_answers_only_a_beaver() {
        for (answer, is_allowed) in [("beaver", true), ("take", false)] {
            let text = "XGID=-b---BD-B---eE---c-e----B-:1:1:1:D:0:0:2:0:10";
            let mut position = Position::parse(PLAIN, text).unwrap();
            position.play_on(answer).unwrap();
            assert_eq!(position.play_on("raccoon").is_ok(), is_allowed, "{answer}");
        }
    }

    #[test]
    fn only_a_record_may_have_an_illegal_play_or_turn_a_dead_cube() {
        let dead = "XGID=-b---BD-B---eE---c-e----B-:0:0:1:00:4:2:0:5:10";
        for (text, name) in [("4HPwATDgc/ABMA 31", "illegal:13/7 6/5"), (dead, "double")] {
            let mut position = Position::parse(PLAIN, text).unwrap();
            assert!(position.play_text(name).is_err());
            position.play_on(name).unwrap();
            assert_eq!(position.move_names(), [name]);
        }
        let mut position = Position::parse(PLAIN, "4HPwATDgc/ABMA 31").unwrap();
        assert!(["illegal:7/5", "illegal:13/12", "13/7 6/5"].iter().all(|it| position.play_on(it).is_err()));
    }
}
