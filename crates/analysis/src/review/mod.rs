//! What each move of a game lost, by a player's analysis of every move that was possible.

mod candidates;
mod choice;
mod rating;
mod totals;
mod words;

use plyforge_core::{Result, Seat, Turn, bail};
use plyforge_plugin::{Decision, Finding};
use plyforge_records::Phase;
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition, Assessment, Estimate, Outcome, Proof, Unit, Watch};

use self::candidates::{Analyst, Comparison};
pub use self::choice::{Choice, Summary};
pub use self::rating::{Rates, Rating};
pub use self::totals::{PlayerTotals, Totals, WorstMove};
pub use self::words::{decimals, loss_unit};

/// The expected payoff of a lead that decides the game.
const DECISIVE: f64 = 0.7;

/// What a move lost in the unit of the evaluation, in which no lead counts for more than a decisive one.
fn loss_in_evaluation(unit: Unit, best: Assessment, played: Assessment) -> f64 {
    let most = unit.evaluation(Estimate::Payoff(DECISIVE));
    let value = |assessment| match assessment {
        Assessment::Estimated(estimate) => unit.evaluation(estimate).clamp(-most, most),
        Assessment::Proven(_) => most * unit.value(assessment),
    };
    (value(best) - value(played)).max(0.0) + 0.0
}

/// The least that a mistake loses. A blunder loses twice as much. Games with dice have a lower threshold.
pub fn least_mistake(unit: Unit) -> f64 {
    match unit {
        Unit::Score { scale } => scale / 4.0,
        Unit::Outcome { .. } => 0.15,
        Unit::Payoff => 0.04,
    }
}

/// The choice that was made in a position of the game with these moves, as far as a comparison tells it.
fn choice(
    game: &AnyGame,
    position: &AnyPosition,
    names: &[String],
    seat: Seat,
    Comparison { played, best }: Comparison,
) -> Result<Choice> {
    let (unit, rules, index) = (game.plugin.unit, &game.plugin.records, position.plies());
    let lost = unit.loss(best.1, played);
    let judgement = match lost / least_mistake(unit) {
        2.0.. => Some("blunder"),
        1.0.. => Some("mistake"),
        _ => None,
    };
    let is_in_evaluation = matches!(unit, Unit::Outcome { .. }) && rules.unit(position).is_some();
    let roll = index.checked_sub(1).filter(|&before| position.state_at(before).turn() == Turn::Chance);
    let roll = roll.map(|before| format!("{}: ", names[before])).unwrap_or_default();
    let label = |name: &str| game.plugin.board.label(position, name);
    Ok(Choice {
        ply: index + 1,
        number: rules.move_number(position)?,
        position: position.text(),
        phase: rules.phase(position)?.unwrap_or(Phase::of_thirds(index, names.len())),
        labels: [roll + &label(&names[index]), label(&best.0)],
        line: vec![best.0.clone()],
        shown_loss: if is_in_evaluation { loss_in_evaluation(unit, best.1, played) } else { lost },
        seat,
        kind: None,
        exact: false,
        played: (names[index].clone(), played),
        best,
        lost,
        judgement,
    })
}

/// A game's review.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// What its values are in.
    pub unit: Unit,
    /// What the game's players count a loss in, such as `discs`, if they have a word for it.
    pub shown_unit: Option<&'static str>,
    /// In the order of the game.
    pub choices: Vec<Choice>,
    /// Each seat's, in a game whose play is rated.
    pub ratings: Vec<Rating>,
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
        let (unit, rules, names) = (game.plugin.unit, &game.plugin.records, last.move_names());
        let mut analyst = Analyst::new(game, player, watch);
        let (mut position, mut choices) = (last.clone(), Vec::new());
        // What is proven of the position after the move in hand, and for whom.
        let mut proven = analyst.final_score(last)?.map(|proof| (last.viewpoint(), proof));
        for (index, played) in names.iter().cloned().enumerate().skip(opening_plies).rev() {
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
            let exact =
                comparison.played.is_exact() && candidates.position_proof.is_some_and(Proof::is_exact);
            let line = candidates.line_of(&comparison.best.0);
            choices.push(Choice { exact, line, ..choice(game, &position, &names, seat, comparison)? });
        }
        choices.reverse();
        Ok(Review { unit, shown_unit: rules.unit(last), choices, ratings: Vec::new() })
    }

    /// The review that a game's own reviewer has made of the moves that led to a position.
    pub fn of_findings(game: &AnyGame, last: &AnyPosition, findings: &[Finding]) -> Result<Review> {
        let (mut position, names, mut choices) = (last.clone(), last.move_names(), Vec::new());
        let mut ratings = vec![Rating::default(); game.seats()];
        for finding @ Finding { ply, seat, decision, .. } in findings.iter().rev() {
            ratings[seat.index()] += finding.into();
            let Some(Decision { kind, played, best }) = decision.clone() else { continue };
            while position.plies() >= *ply && position.undo() {}
            let assessed = |equity| Assessment::Estimated(Estimate::Payoff(equity));
            let comparison = Comparison { played: assessed(played), best: (best.0, assessed(best.1)) };
            choices.push(Choice { kind: Some(kind), ..choice(game, &position, &names, *seat, comparison)? });
        }
        choices.reverse();
        Ok(Review { unit: game.plugin.unit, shown_unit: game.plugin.records.unit(last), choices, ratings })
    }

    /// The value of a choice's move for the seat that made it.
    pub fn value(&self, choice: &Choice) -> f64 {
        self.unit.value(choice.played.1)
    }

    /// Whether a choice turned a lead into none, or a level game into a worse one, and not just by a hair. A game that
    /// is only estimated to be a little worse is still open, so a clear and proven loss turns it too.
    fn turns_the_game(&self, choice: &Choice) -> bool {
        let (before, after, far) =
            (self.unit.value(choice.best.1), self.value(choice), 2.0 * least_mistake(self.unit));
        let [was_proven, is_proven] =
            [choice.best.1, choice.played.1].map(|it| self.unit.proven_outcome(it).is_some());
        let (was_open, is_lost) = (!was_proven && before > -far, is_proven && after <= -far);
        (Outcome::of(after) != Outcome::of(before) || was_open && is_lost)
            && (choice.exact && is_proven || choice.judgement.is_some())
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
        let mut summary = Summary::default();
        self.choices.iter().filter(|choice| choice.seat == seat).for_each(|choice| summary.add(choice));
        summary
    }
}
