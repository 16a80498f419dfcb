//! Ending a game early when both players' own scores agree on its result.

use std::fmt;

use plyforge_core::{InputError, Payoffs, Result, Seat, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::{Outcome, Verdict};
use serde::{Deserialize, Serialize};

/// A game is won once both players have put the same side at least `score` ahead, for `moves` moves each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WinRule {
    score: f64,
    moves: u32,
}

/// A game is drawn once both players' scores have been within `score` of level, for `moves` moves each. Only the
/// moves that follow move number `after` count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawRule {
    score: f64,
    moves: u32,
    after: u32,
}

/// A score that is not negative, a number of moves from 1, and any further whole numbers.
fn read_rule(text: &str) -> Option<(f64, u32, Vec<u32>)> {
    let mut words = text.split(',').map(str::trim);
    let score = words.next()?.parse().ok().filter(|score: &f64| score.is_finite() && *score >= 0.0)?;
    let moves = words.next()?.parse().ok().filter(|&moves| moves > 0)?;
    Some((score.abs(), moves, words.map(|word| word.parse().ok()).collect::<Option<_>>()?))
}

impl WinRule {
    /// Reads `SCORE,MOVES`.
    pub fn parse(text: &str) -> Result<WinRule> {
        match read_rule(text) {
            Some((score, moves, rest)) if score > 0.0 && rest.is_empty() => Ok(WinRule { score, moves }),
            _ => Err(InputError::new("it must be SCORE,MOVES with both above 0, such as 6,3")),
        }
    }
}

impl DrawRule {
    /// Reads `SCORE,MOVES,AFTER`.
    pub fn parse(text: &str) -> Result<DrawRule> {
        match read_rule(text) {
            Some((score, moves, rest)) if rest.len() == 1 => Ok(DrawRule { score, moves, after: rest[0] }),
            _ => Err(InputError::new(
                "it must be SCORE,MOVES,AFTER with MOVES above 0 and none below 0, such as 0.1,8,40",
            )),
        }
    }
}

impl fmt::Display for WinRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.score, self.moves)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{}", self.score, self.moves, self.after)
    }
}

/// The rules by which games are adjudicated. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Adjudication {
    pub win: Option<WinRule>,
    pub draw: Option<DrawRule>,
}

impl Adjudication {
    pub(crate) fn is_on(self) -> bool {
        self.win.is_some() || self.draw.is_some()
    }

    /// Refuses a game whose result two scores cannot settle.
    pub(crate) fn check_game(self, game: &AnyGame) -> Result<()> {
        if self.is_on() {
            let (spec, seats) = (game.spec(), game.seats());
            ensure!(seats == 2, "adjudication needs a game of two seats, and {spec} has {seats}");
            ensure!(!game.start().has_chance(), "adjudication needs a game without chance, unlike {spec}");
            ensure!(!game.plugin.counts_points, "adjudication cannot tell the points of a game of {spec}");
        }
        Ok(())
    }
}

/// A built-in player's score in the form that a bot's has: a proven win or loss is infinite.
pub(crate) fn score_of(verdict: Verdict) -> f64 {
    match verdict.outcome {
        Some(Outcome::Win) => f64::INFINITY,
        Some(Outcome::Loss) => f64::NEG_INFINITY,
        Some(Outcome::Draw) | None => verdict.score,
    }
}

/// Follows the scores of one game.
pub(crate) struct Adjudicator {
    rules: Adjudication,
    /// The outcome for the first seat that the latest scores point to.
    outcome: Option<Outcome>,
    /// How many moves in a row of each seat have pointed to it.
    streaks: [u32; 2],
}

impl Adjudicator {
    pub(crate) fn new(rules: Adjudication) -> Adjudicator {
        Adjudicator { rules, outcome: None, streaks: [0; 2] }
    }

    /// Takes the score that a seat gave with the move that it made after so many plies. A move without a score
    /// ends the streak.
    pub(crate) fn note(&mut self, seat: Seat, plies: usize, score: Option<f64>) {
        let lead = score.map(|score| if seat == Seat::FIRST { score } else { -score });
        let outcome = lead.and_then(|lead| self.outcome_of(lead, plies));
        if outcome != self.outcome {
            (self.outcome, self.streaks) = (outcome, [0; 2]);
        }
        self.streaks[seat.index()] += 1;
    }

    fn outcome_of(&self, lead: f64, plies: usize) -> Option<Outcome> {
        let Adjudication { win, draw } = self.rules;
        if win.is_some_and(|win| lead.abs() >= win.score) {
            return Some(Outcome::of(lead));
        }
        let is_level = |draw: DrawRule| lead.abs() <= draw.score && plies / 2 >= draw.after as usize;
        draw.is_some_and(is_level).then_some(Outcome::Draw)
    }

    /// The result, once both players have agreed on it for long enough.
    pub(crate) fn result(&self) -> Option<Payoffs> {
        let (payoffs, moves) = match self.outcome? {
            Outcome::Win => ([1.0, -1.0], self.rules.win?.moves),
            Outcome::Loss => ([-1.0, 1.0], self.rules.win?.moves),
            Outcome::Draw => ([0.0, 0.0], self.rules.draw?.moves),
        };
        self.streaks.iter().all(|&streak| streak >= moves).then(|| Payoffs::new(&payoffs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: f64 = f64::NAN;

    /// The plies after which a game with these scores ends, and the first seat's payoff.
    fn ending(win: &str, draw: &str, scores: &[f64]) -> Option<(usize, f64)> {
        let rules = Adjudication { win: WinRule::parse(win).ok(), draw: DrawRule::parse(draw).ok() };
        let mut adjudicator = Adjudicator::new(rules);
        scores.iter().enumerate().find_map(|(plies, &score)| {
            adjudicator.note(Seat::new(plies % 2), plies, (!score.is_nan()).then_some(score));
            Some((plies + 1, adjudicator.result()?[Seat::FIRST]))
        })
    }

    #[test]
    fn a_win_needs_both_players_to_name_the_same_winner_for_enough_moves_in_a_row() {
        assert_eq!(ending("5,2", "", &[5.0, -5.0, 9.0, f64::NEG_INFINITY, 9.0]), Some((4, 1.0)));
        assert_eq!(ending("5,2", "", &[0.0, 6.0, -6.0, 6.0, -6.0]), Some((5, -1.0)));
        assert_eq!(ending("5,2", "", &[6.0, -6.0, 6.0, -4.9, 6.0, -6.0, 6.0, -6.0]), Some((8, 1.0)));
        assert_eq!(ending("5,1", "", &[6.0; 20]), None);
        assert_eq!(ending("5,1", "", &[6.0, NONE, 6.0, NONE]), None);
    }

    #[test]
    fn a_draw_counts_only_the_level_scores_after_its_move_number() {
        assert_eq!(ending("", "0.1,2,3", &[0.1; 20]), Some((10, 0.0)));
        assert_eq!(ending("5,1", "0,2,0", &[0.0, 0.0, 0.0, 0.2, 0.0, 0.0, 0.0, 0.0]), Some((8, 0.0)));
        assert_eq!(ending("5,1", "", &[0.0; 20]), None);
    }

    #[test]
    fn malformed_rules_are_refused() {
        for text in ["", "5", "0,3", "-5,3", "5,0", "5,1.5", "inf,3", "nan,3", "5,3,1"] {
            assert!(WinRule::parse(text).is_err(), "{text}");
        }
        for text in ["0.1,8", "-1,8,40", "0.1,0,40", "0.1,8,-1", "0.1,8,40,1"] {
            assert!(DrawRule::parse(text).is_err(), "{text}");
        }
    }
}
