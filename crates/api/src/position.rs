//! Positions as they are asked for, and as answers describe them.

use plyforge_analysis::PositionFile;
use plyforge_core::{Result, Turn, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Serialize;

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct PositionOptions {
    /// The position, in the game's notation [default: the start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Moves to play from there, separated by spaces or commas
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// What the dice show after that, such as 6 or 31
    #[arg(long, value_name = "ROLL")]
    roll: Option<String>,
}

impl PositionOptions {
    /// Whether any of them is given.
    pub fn is_given(&self) -> bool {
        self.position.is_some() || self.moves.is_some() || self.roll.is_some()
    }

    /// What has to be put right in the position's text.
    pub fn warning(&self, game: &AnyGame) -> Option<String> {
        game.plugin.records.position_warning(self.position.as_deref()?)
    }

    /// The position that they give.
    pub fn read(&self, game: &AnyGame) -> Result<AnyPosition> {
        let read = |text| PositionFile::read_one(game, text).map_err(|error| error.at("--position"));
        let mut position = self.position.as_deref().map_or_else(|| Ok(game.start()), read)?;
        position.play_text(self.moves.as_deref().unwrap_or_default()).map_err(|error| error.at("--moves"))?;
        if let Some(roll) = &self.roll {
            while position.must_pass() {
                position.play(&position.legal_moves()[0])?;
            }
            if let Some(implied) = position.implied_move() {
                position.play(&implied)?;
            }
            ensure!(position.turn() == Turn::Chance, "--roll: there is nothing to roll in this position");
            position.play(roll).map_err(|error| error.at("--roll"))?;
        }
        Ok(position)
    }
}

/// Which position an answer is about.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    /// Its line in a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Its text.
    pub position: String,
    /// Whether the game is over.
    pub over: bool,
    /// How it ended, by seat.
    pub payoffs: Option<Vec<f64>>,
    /// The seat to move, unless it is the turn of chance or the game is over.
    pub to_move: Option<usize>,
    /// What its game says of it besides the board, such as the cube and the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<serde_json::Value>,
}

impl Subject {
    /// Describes a position.
    pub fn new(position: &AnyPosition, line: Option<usize>) -> Subject {
        let (to_move, payoffs) = match position.turn() {
            Turn::Seat(seat) => (Some(seat.index()), None),
            Turn::Chance => (None, None),
            Turn::Over(payoffs) => (None, Some(payoffs.as_slice().to_vec())),
        };
        Subject {
            line,
            position: position.text(),
            over: payoffs.is_some(),
            payoffs,
            to_move,
            facts: position.facts(),
        }
    }
}

/// A legal move, and where it leads.
#[derive(Clone, Debug, Serialize)]
pub struct Successor {
    /// The move's name.
    #[serde(rename = "move")]
    pub mv: String,
    /// The text of the position after it.
    pub position: String,
    /// How likely it is, if it is chance's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
}

/// A position with a list of moves.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct WithMoves<M> {
    #[serde(flatten)]
    pub subject: Subject,
    pub moves: Vec<M>,
}

/// The legal moves of the position on a `line` of a file.
pub fn moves(position: &AnyPosition, line: Option<usize>) -> WithMoves<Successor> {
    let mut probabilities = position.probabilities().into_iter().flatten();
    let successor = |(mv, next): (String, AnyPosition)| Successor {
        mv,
        position: next.text(),
        probability: probabilities.next(),
    };
    let moves = position.legal_moves().into_iter().zip(position.successors()).map(successor).collect();
    WithMoves { subject: Subject::new(position, line), moves }
}
