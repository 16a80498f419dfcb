//! One move of a review, and the sum of many.

use plyforge_core::Seat;
use plyforge_plugin::DecisionKind;
use plyforge_records::{MoveNumber, Phase};
use plyforge_search::Assessment;

/// A move that was a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its place among all the game's moves, from 1.
    pub ply: usize,
    /// Its number, as the game's own records count.
    pub number: MoveNumber,
    /// The text of the position that it was made in.
    pub position: String,
    /// The part of the game that it belongs to.
    pub phase: Phase,
    /// The played move after its roll, and the best move, as people write them.
    pub labels: [String; 2],
    /// The play that the search expects, from the best move on.
    pub line: Vec<String>,
    /// Who made it.
    pub seat: Seat,
    /// What it was about, in a game whose play is rated.
    pub kind: Option<DecisionKind>,
    /// The move, with its score for that seat.
    pub played: (String, Assessment),
    /// The best move, which is the same one unless another scores more.
    pub best: (String, Assessment),
    /// How much the move gave up, in the review's unit.
    pub lost: f64,
    /// The same in the unit that the game's players count in.
    pub shown_loss: f64,
    /// Whether both scores are those of `solve`, and no other move can be better.
    pub exact: bool,
    /// `mistake` or `blunder`, if it lost so much.
    pub judgement: Option<&'static str>,
}

/// Some choices, added up.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[allow(missing_docs)]
pub struct Summary {
    pub choices: usize,
    /// Those that no other move beats.
    pub best_moves: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub lost: f64,
    #[serde(skip)]
    pub shown_loss: f64,
}

impl Summary {
    /// Counts one more choice.
    pub fn add(&mut self, choice: &Choice) {
        self.choices += 1;
        self.best_moves += usize::from(choice.played.0 == choice.best.0);
        self.mistakes += usize::from(choice.judgement == Some("mistake"));
        self.blunders += usize::from(choice.judgement == Some("blunder"));
        self.lost += choice.lost;
        self.shown_loss += choice.shown_loss;
    }
}
