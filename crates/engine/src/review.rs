//! What each move of a game lost, by a player's analysis of every move that was possible.

use plyforge_core::{InputError, Seat, Turn};
use plyforge_search::{Outcome, Request, Verdict, Watch, payoff};

use crate::{AnyGame, AnyPlayer, AnyPosition};

/// What values are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// The final score, which the evaluation estimates. This much is worth half the largest payoff.
    Score(f64),
    /// The expected payoff. A proven result is 1, 0 or -1, and an evaluation of this much, if any, a half.
    Payoff(Option<f64>),
}

impl Unit {
    /// The one that suits a game.
    pub fn of(game: &AnyGame) -> Unit {
        match game.rules.evaluation_scale() {
            Some(scale) if game.rules.margin_can_grow() => Unit::Score(scale),
            scale => Unit::Payoff(scale),
        }
    }

    /// A value as a lead from -1 to 1, for a bar or a graph.
    pub fn lead(self, value: f64) -> f64 {
        if let Unit::Score(scale) = self {
            payoff::of_evaluation(value, scale)
        } else {
            value.clamp(-1.0, 1.0)
        }
    }

    /// `score` or `payoff`.
    pub fn name(self) -> &'static str {
        if matches!(self, Unit::Score(_)) { "score" } else { "payoff" }
    }

    /// A verdict in this unit.
    pub fn value(self, Verdict { score, outcome, .. }: Verdict) -> f64 {
        match (self, outcome) {
            (Unit::Score(_) | Unit::Payoff(None), _) | (_, Some(Outcome::Draw)) => score,
            (_, Some(_)) => score.signum(),
            (Unit::Payoff(Some(scale)), None) => payoff::of_evaluation(score, scale),
        }
    }

    fn is_certain(self, verdict: Verdict) -> bool {
        verdict.exact || verdict.outcome.is_some() && matches!(self, Unit::Payoff(Some(_)))
    }

    /// The least that a mistake loses. A blunder loses twice as much. Where luck has a say, every edge is small.
    pub fn mistake(self) -> f64 {
        match self {
            Unit::Score(scale) => scale / 4.0,
            Unit::Payoff(Some(_)) => 0.15,
            Unit::Payoff(None) => 0.04,
        }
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
    pub played: (String, Verdict),
    /// The best move, which is the same one unless another scores more.
    pub best: (String, Verdict),
    /// The value of the move for that seat, in the review's unit.
    pub value: f64,
    /// How much more the best move's is.
    pub lost: f64,
    /// `mistake` or `blunder`, if it lost so much.
    pub judgement: Option<&'static str>,
}

impl Choice {
    /// Whether what it lost is certain.
    pub fn is_exact(&self) -> bool {
        self.played.1.exact && self.best.1.exact
    }

    /// Whether it turned a lead into none, or a level game into a worse one, and not just by a hair.
    fn turns_the_game(&self) -> bool {
        Outcome::of(self.value) != Outcome::of(self.value + self.lost)
            && (self.is_exact() || self.judgement.is_some())
    }
}

/// One seat's choices, added up.
#[derive(Clone, Debug, PartialEq)]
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
    /// Reviews the moves that led to a position. It works backward, so that the player's table knows
    /// what is to come; if `watch` stops it, the first moves are missing. `on_move` hears each move's number.
    pub fn new(
        game: &AnyGame,
        last: &AnyPosition,
        player: &mut AnyPlayer,
        watch: &Watch,
        on_move: &dyn Fn(usize),
    ) -> Result<Review, InputError> {
        let unit = Unit::of(game);
        let (mut position, mut choices, mut request) = (last.clone(), Vec::new(), Request::default());
        (request.watch, request.explain) = (watch.clone(), true);
        // What is proven of the position after the move in hand, and for whom.
        let mut proven: Option<(Seat, Verdict)> = None;
        for (index, played) in last.move_names().into_iter().enumerate().rev() {
            let after = position.clone();
            position.undo();
            let (Turn::Seat(seat), 2..) = (position.turn(), position.legal_moves().len()) else {
                proven = proven.filter(|_| position.turn() != Turn::Chance);
                continue;
            };
            on_move(index + 1);
            request.all_moves = true;
            let analysis = player.choose(&position, &request)?;
            request.all_moves = false;

            let row = analysis.moves.iter().find(|row| row.mv == played).and_then(|row| row.verdict);
            let seen = if analysis.best == played { analysis.verdict } else { row };
            let hindsight = proven
                .filter(|_| !seen.is_some_and(|it| it.exact))
                .map(|(owner, it)| seen_by(seat, owner, it));
            // A solver may run out of time for the moves that are not the best.
            let verdict = match hindsight.or(seen) {
                Some(verdict) => Some(verdict),
                None => verdict_for(seat, &after, player, &request)?,
            };
            if watch.is_stopped() {
                break;
            }
            let Some((verdict, top)) = verdict.zip(analysis.verdict) else {
                return Err(InputError::new(format!("{} gives move {} no score", player.name(), index + 1)));
            };
            proven = Some((seat, top)).filter(|_| position.seats() == 2 && unit.is_certain(top));

            // With hindsight, the player's own choice may prove worse than its second.
            let second = analysis.moves.iter().find(|row| row.mv != played && hindsight.is_some());
            let rival = match analysis.best == played {
                true => second.and_then(|row| Some((row.mv.clone(), row.verdict?))),
                false => Some((analysis.best, top)),
            };
            let value = unit.value(verdict);
            let is_better = |other: Verdict| {
                unit.value(other) > value || other.exact && verdict.exact && other.score > verdict.score
            };
            let best = rival.filter(|rival| is_better(rival.1)).unwrap_or_else(|| (played.clone(), verdict));
            let lost = unit.value(best.1) - value;
            let judgement = [(2.0, "blunder"), (1.0, "mistake")]
                .into_iter()
                .find(|it| lost >= it.0 * unit.mistake())
                .map(|it| it.1);
            choices.push(Choice {
                ply: index + 1,
                seat,
                played: (played, verdict),
                best,
                value,
                lost,
                judgement,
            });
        }
        choices.reverse();
        Ok(Review { unit, choices })
    }

    /// The last move that turned the game. If none did, it is the one that lost most while its maker was
    /// neither far behind nor left far ahead, or failing that the one that lost most of all.
    pub fn turning_point(&self) -> Option<&Choice> {
        let costliest = |far: f64| {
            let counts = |it: &&Choice| it.lost > 0.0 && it.value + it.lost > -far && it.value < far;
            self.choices.iter().filter(counts).max_by(|a, b| a.lost.total_cmp(&b.lost))
        };
        let turn = self.choices.iter().rfind(|choice| choice.turns_the_game());
        turn.or_else(|| costliest(2.0 * self.unit.mistake())).or_else(|| costliest(f64::INFINITY))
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

/// What a position of two players is worth to one of them.
fn verdict_for(
    seat: Seat,
    position: &AnyPosition,
    player: &mut AnyPlayer,
    request: &Request,
) -> Result<Option<Verdict>, InputError> {
    let verdict = match position.turn() {
        Turn::Over(_) => Some(Verdict::solved(position.final_score())),
        Turn::Seat(_) if position.seats() == 2 => player.choose(position, request)?.verdict,
        _ => None,
    };
    Ok(verdict.map(|verdict| seen_by(seat, position.viewpoint(), verdict)))
}

/// One of two players' verdict, as either sees it.
fn seen_by(seat: Seat, owner: Seat, mut verdict: Verdict) -> Verdict {
    if owner != seat {
        verdict.score = 0.0 - verdict.score;
        verdict.outcome = verdict.outcome.map(|_| Outcome::of(verdict.score));
    }
    verdict
}
