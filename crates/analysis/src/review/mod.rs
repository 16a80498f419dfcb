//! What each move of a game lost, by a player's analysis of every move that was possible.

mod candidates;

use plyforge_core::{Result, Seat, Turn, bail};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition, Assessment, Outcome, Proof, Unit, Watch};

use self::candidates::Analyst;

/// The least that a mistake loses. A blunder loses twice as much. Games with dice have a lower threshold.
pub fn least_mistake(unit: Unit) -> f64 {
    match unit {
        Unit::Score { scale } => scale / 4.0,
        Unit::Outcome { .. } => 0.15,
        Unit::Payoff => 0.04,
    }
}

/// A move that was a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its place among all the game's moves, from 1.
    pub ply: usize,
    /// Who made it.
    pub seat: Seat,
    /// The move, with its score for that seat.
    pub played: (String, Assessment),
    /// The best move, which is the same one unless another scores more.
    pub best: (String, Assessment),
    /// How much the move gave up, in the review's unit.
    pub lost: f64,
    /// Whether both scores are those of `solve`, and no other move can be better.
    pub exact: bool,
    /// `mistake` or `blunder`, if it lost so much.
    pub judgement: Option<&'static str>,
}

/// One seat's choices, added up.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[allow(missing_docs)]
pub struct Summary {
    pub choices: usize,
    /// Those that no other move beats.
    pub best_moves: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub lost: f64,
}

/// A game's review.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// What its values are in.
    pub unit: Unit,
    /// In the order of the game.
    pub choices: Vec<Choice>,
}

impl Review {
    /// Reviews the moves that led to a position, but for the first `opening_plies`, which nobody chose.
    /// It works backward, so that what is proven of a position serves the move before it. If `watch`
    /// stops it, the first moves are missing. `on_move` hears each move's number.
    pub fn new(
        game: &AnyGame,
        last: &AnyPosition,
        opening_plies: usize,
        player: &mut AnyPlayer,
        watch: &Watch,
        on_move: &dyn Fn(usize),
    ) -> Result<Review> {
        let unit = game.plugin.unit;
        let mut analyst = Analyst::new(game, player, watch);
        let (mut position, mut choices) = (last.clone(), Vec::new());
        // What is proven of the position after the move in hand, and for whom.
        let mut proven = analyst.final_score(last)?.map(|proof| (last.viewpoint(), proof));
        for (index, played) in last.move_names().into_iter().enumerate().skip(opening_plies).rev() {
            position.undo();
            let seat = match position.turn() {
                Turn::Seat(_) if position.legal_moves().len() == 1 => continue,
                Turn::Seat(seat) => seat,
                // A roll, or a draw that nobody claimed: what followed it proves nothing about what came before.
                Turn::Chance | Turn::Over(_) => {
                    proven = None;
                    continue;
                }
            };
            let ply = index + 1;
            on_move(ply);
            let hindsight = proven.map(|(owner, proof)| if owner == seat { proof } else { -proof });
            let candidates = analyst.candidates(&position, &played, hindsight)?;
            if watch.is_stopped() {
                break;
            }
            let Some(comparison) = candidates.compare(unit) else {
                bail!("{} gives move {ply} no score", player.name());
            };
            proven =
                if game.seats() == 2 { candidates.position_proof.map(|proof| (seat, proof)) } else { None };
            let lost = unit.loss(comparison.best.1, comparison.played);
            let judgement = match lost / least_mistake(unit) {
                2.0.. => Some("blunder"),
                1.0.. => Some("mistake"),
                _ => None,
            };
            choices.push(Choice {
                ply,
                seat,
                exact: comparison.played.is_exact() && candidates.position_proof.is_some_and(Proof::is_exact),
                played: (played, comparison.played),
                best: comparison.best,
                lost,
                judgement,
            });
        }
        choices.reverse();
        Ok(Review { unit, choices })
    }

    /// The value of a choice's move for the seat that made it.
    pub fn value(&self, choice: &Choice) -> f64 {
        self.unit.value(choice.played.1)
    }

    /// Whether a choice turned a lead into none, or a level game into a worse one, and not just by a hair.
    fn turns_the_game(&self, choice: &Choice) -> bool {
        Outcome::of(self.value(choice)) != Outcome::of(self.unit.value(choice.best.1))
            && (choice.exact || choice.judgement.is_some())
    }

    /// The last move that turned the game. If none did, it is the one that lost most while its maker was
    /// neither far behind nor left far ahead, or failing that the one that lost most of all.
    pub fn turning_point(&self) -> Option<&Choice> {
        let costliest = |far: f64| {
            let counts =
                |it: &&Choice| it.lost > 0.0 && self.unit.value(it.best.1) > -far && self.value(it) < far;
            self.choices.iter().filter(counts).max_by(|a, b| a.lost.total_cmp(&b.lost))
        };
        let turn = self.choices.iter().rfind(|choice| self.turns_the_game(choice));
        turn.or_else(|| costliest(2.0 * least_mistake(self.unit))).or_else(|| costliest(f64::INFINITY))
    }

    /// How one seat played.
    pub fn summary(&self, seat: Seat) -> Summary {
        let own = || self.choices.iter().filter(|choice| choice.seat == seat);
        let judged = |word| own().filter(|choice| choice.judgement == Some(word)).count();
        Summary {
            choices: own().count(),
            best_moves: own().filter(|choice| choice.played.0 == choice.best.0).count(),
            mistakes: judged("mistake"),
            blunders: judged("blunder"),
            lost: own().map(|choice| choice.lost).sum::<f64>() + 0.0,
        }
    }
}
