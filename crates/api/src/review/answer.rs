//! A review in the form that users' programs read. `docs/review.md` explains the fields.
#![allow(missing_docs)]

use plyforge_analysis::review::{Choice, Review, Summary};
use plyforge_core::Seat;
use plyforge_search::{Assessment, Outcome, Proof};
use serde::Serialize;

/// A move that was a choice.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewedMove {
    pub ply: usize,
    pub seat: usize,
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
}

/// One seat's choices, added up.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewedPlayer {
    pub name: String,
    #[serde(flatten)]
    pub summary: Summary,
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
        let outcome = |assessment: Assessment| assessment.proof().map(Proof::outcome);
        let row = |choice: &Choice| ReviewedMove {
            ply: choice.ply,
            seat: choice.seat.index(),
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
        };
        ReviewAnswer {
            unit: review.unit.name(),
            moves: review.choices.iter().map(row).collect(),
            turning_point: review.turning_point().map(|choice| choice.ply),
            players: names.iter().enumerate().map(player).collect(),
        }
    }
}
