//! What a search found, in the form that users' programs read. `docs/commands.md` explains the fields.
#![allow(missing_docs)]

use plyforge_core::Turn;
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, AnyPosition, DepthRow, Details, MoveRow, Outcome, Source, Verdict};
use serde::Serialize;

/// A score, and what is certain about it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    pub score: Option<f64>,
    pub exact: bool,
    pub outcome: Option<Outcome>,
    pub plies: Option<u32>,
}

impl From<Verdict> for Score {
    fn from(Verdict { score, exact, outcome, plies, .. }: Verdict) -> Score {
        Score { score: Some(score), exact, outcome, plies }
    }
}

/// The search of one depth.
#[derive(Clone, Debug, Serialize)]
pub struct Depth {
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
    pub branching: Option<f64>,
    #[serde(flatten)]
    pub score: Score,
    pub pv: Vec<String>,
}

/// One move of the position.
#[derive(Clone, Debug, Serialize)]
pub struct ScoredMove {
    #[serde(rename = "move")]
    pub mv: String,
    /// In the unit of the whole table.
    #[serde(flatten)]
    pub score: Score,
    /// The search's own number, unless the move is proven.
    pub estimate: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visits: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wins: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pv: Vec<String>,
    #[serde(flatten)]
    pub details: Option<Details>,
}

/// A chosen move and the reasons for it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SearchResult {
    #[serde(rename = "move")]
    pub best: Option<String>,
    #[serde(flatten)]
    pub score: Score,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chances: Option<Vec<f64>>,
    /// The game's own fields.
    #[serde(flatten)]
    pub details: Option<Details>,
    pub source: &'static str,
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
    pub pv: Vec<String>,
    pub depths: Vec<Depth>,
    pub moves: Vec<ScoredMove>,
}

impl SearchResult {
    pub fn new(game: &AnyGame, position: &AnyPosition, analysis: &Analysis<String>) -> SearchResult {
        let depth = |row: &DepthRow<String>| {
            let DepthRow { depth, nodes, seconds, branching, verdict, .. } = *row;
            Depth { depth, nodes, seconds, branching, score: verdict.into(), pv: row.pv.clone() }
        };
        let scored = |(row, score): (&MoveRow<String>, Option<f64>)| ScoredMove {
            mv: row.mv.clone(),
            score: Score { score, ..row.verdict.map(Score::from).unwrap_or_default() },
            estimate: row.verdict.filter(|it| it.assessment().proof().is_none()).map(|it| it.score),
            visits: row.visits,
            wins: row.wins,
            pv: row.pv.clone(),
            details: row.details.clone(),
        };
        SearchResult {
            best: (position.turn() != Turn::Chance).then(|| analysis.best.clone()),
            details: analysis.details.clone(),
            score: analysis.verdict.map(Score::from).unwrap_or_default(),
            scores: analysis.scores.clone(),
            chances: game.chances(position.viewpoint(), analysis),
            source: analysis.source.name(),
            depth: analysis.depth,
            nodes: analysis.nodes,
            seconds: analysis.seconds,
            pv: analysis.pv.clone(),
            depths: analysis.depths.iter().map(depth).collect(),
            moves: analysis.moves.iter().zip(analysis.move_scores(game.plugin.unit)).map(scored).collect(),
        }
    }

    /// A finished game has a score and no move.
    pub(super) fn of_finished(position: &AnyPosition) -> SearchResult {
        let score = Verdict::solved(position.final_score()).into();
        SearchResult { score, source: Source::Search.name(), ..SearchResult::default() }
    }
}
