//! A review in the form that users' programs read. `docs/review.md` explains the fields.
#![allow(missing_docs)]

use std::collections::BTreeMap;

use plyforge_analysis::review::{Choice, PlayerTotals, Rating, Review, Summary, Totals, WorstMove};
use plyforge_core::Seat;
use plyforge_plugin::DecisionKind;
use plyforge_records::Phase;
use plyforge_search::{Assessment, Outcome};
use serde::Serialize;

/// A move that was a choice.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewedMove {
    pub ply: usize,
    pub seat: usize,
    pub position: String,
    pub move_number: usize,
    pub phase: Phase,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<DecisionKind>,
    #[serde(rename = "move")]
    pub played: String,
    pub score: f64,
    pub best: String,
    pub best_score: f64,
    pub value: f64,
    pub lost: f64,
    pub exact: bool,
    pub judgement: Option<&'static str>,
    pub outcome: Option<Outcome>,
    pub best_outcome: Option<Outcome>,
    #[serde(flatten)]
    pub annotation: Option<Annotation>,
}

/// What a board shows beside a reviewed move.
#[derive(Clone, Debug, Serialize)]
pub struct Annotation {
    /// The move's score from -1 to 1, for the graph.
    pub lead: f64,
    pub comment: Option<String>,
    /// The move's number as the game's records write it, such as `17...`.
    pub number_label: String,
    /// The move after its roll, and the best move, as people write them.
    pub label: String,
    pub best_label: String,
    /// What it lost in the unit that the game's players count in.
    pub shown_loss: f64,
}

/// One seat's choices, added up.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewedPlayer {
    pub name: String,
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(flatten)]
    pub rating: Option<Rating>,
}

/// What each move and each player lost.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewAnswer {
    pub unit: &'static str,
    pub moves: Vec<ReviewedMove>,
    pub turning_point: Option<usize>,
    pub players: Vec<ReviewedPlayer>,
}

impl ReviewAnswer {
    /// Those of a game between players of these names.
    pub fn new(review: &Review, names: &[String]) -> ReviewAnswer {
        let score = |assessment| match assessment {
            Assessment::Proven(proof) => proof.score(),
            Assessment::Estimated(estimate) => review.unit.evaluation(estimate),
        };
        let outcome = |assessment| review.unit.proven_outcome(assessment);
        let row = |choice: &Choice| ReviewedMove {
            ply: choice.ply,
            seat: choice.seat.index(),
            position: choice.position.clone(),
            move_number: choice.number.number,
            phase: choice.phase,
            decision: choice.kind,
            played: choice.played.0.clone(),
            score: score(choice.played.1),
            best: choice.best.0.clone(),
            best_score: score(choice.best.1),
            value: review.value(choice),
            lost: choice.lost,
            exact: choice.exact,
            judgement: choice.judgement,
            outcome: outcome(choice.played.1),
            best_outcome: outcome(choice.best.1),
            annotation: None,
        };
        let player = |(seat, name): (usize, &String)| ReviewedPlayer {
            name: name.clone(),
            summary: review.summary(Seat::new(seat)),
            rating: review.ratings.get(seat).copied(),
        };
        ReviewAnswer {
            unit: review.unit.name(),
            moves: review.choices.iter().map(row).collect(),
            turning_point: review.turning_point().map(|choice| choice.ply),
            players: names.iter().enumerate().map(player).collect(),
        }
    }
}

/// One of a player's worst moves.
#[derive(Clone, Debug, Serialize)]
pub struct WorstAnswer {
    pub file: String,
    pub number: u64,
    pub ply: usize,
    pub move_number: usize,
    pub position: String,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    pub lost: f64,
}

/// One player's choices in all the games.
#[derive(Clone, Debug, Serialize)]
pub struct PlayerSummary {
    pub name: String,
    pub games: u64,
    #[serde(flatten)]
    pub all: Summary,
    #[serde(flatten)]
    pub rating: Option<Rating>,
    pub phases: BTreeMap<Phase, Summary>,
    pub worst: Vec<WorstAnswer>,
}

/// What each player lost in all the games.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryAnswer {
    pub unit: &'static str,
    pub games: u64,
    pub players: Vec<PlayerSummary>,
}

impl From<&Totals> for SummaryAnswer {
    fn from(totals: &Totals) -> SummaryAnswer {
        let worst = |WorstMove { file, number, choice }: &WorstMove| WorstAnswer {
            file: file.clone(),
            number: *number,
            ply: choice.ply,
            move_number: choice.number.number,
            position: choice.position.clone(),
            played: choice.played.0.clone(),
            best: choice.best.0.clone(),
            lost: choice.lost,
        };
        let player = |it: &PlayerTotals| PlayerSummary {
            name: it.name.clone(),
            games: it.games,
            all: it.all.clone(),
            rating: it.rating,
            phases: it.phases.clone(),
            worst: it.worst.iter().map(worst).collect(),
        };
        let players = totals.by_games().into_iter().map(player).collect();
        SummaryAnswer { unit: totals.unit.name(), games: totals.games, players }
    }
}
