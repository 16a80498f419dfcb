//! Analysis beside a board, which answers at once and then again as it sees further.

use std::time::Duration;

use plyforge_core::{Instant, Result};
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Details, MoveRow};
use serde::Serialize;

use super::{AnalyseOptions, SearchResult};
use crate::Context;

/// The first answer comes after this long. Each round after that is longer by `GROWTH`.
const FIRST_ROUND: Duration = Duration::from_millis(40);
const GROWTH: f64 = 2.5;
/// So many moves have their lines written out.
const LINES: usize = 5;

/// What a search found, with what a board shows of it.
#[derive(Serialize)]
pub struct BoardAnalysis {
    #[serde(flatten)]
    result: SearchResult,
    /// The score from -1 to 1, for a bar or a graph.
    lead: Option<f64>,
    /// The expected line as people write it.
    pv_labels: Vec<String>,
    /// The same for each of the best few `moves`.
    lines: Vec<Vec<String>>,
    /// The game's own fields, apart from those that every game has, and the same as lines of text.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
}

impl BoardAnalysis {
    /// That of a player's analysis of a position.
    pub fn new(game: &AnyGame, position: &AnyPosition, analysis: &Analysis<String>) -> BoardAnalysis {
        let label = |position: &mut AnyPosition, name: &String| {
            let label = game.plugin.board.label(position, name);
            position.play(name).ok().map(|()| label)
        };
        let labels = |line: &[String]| Vec::from_iter(line.iter().scan(position.clone(), label));
        let line = |row: &MoveRow<String>| match &row.pv[..] {
            [] if row.mv == analysis.best && !analysis.pv.is_empty() => labels(&analysis.pv),
            [] => labels(std::slice::from_ref(&row.mv)),
            line => labels(line),
        };
        let mut result = SearchResult::new(game, position, analysis);
        let details = result.details.take();
        BoardAnalysis {
            result,
            remarks: details.iter().flat_map(|details| details.text().lines()).map(str::to_owned).collect(),
            details,
            lead: analysis.verdict.map(|verdict| game.plugin.unit.lead(verdict.assessment())),
            pv_labels: labels(&analysis.pv),
            lines: analysis.moves.iter().take(LINES).map(line).collect(),
        }
    }
}

/// Analyses again and again for longer, until the time is up or every move is exact. The player's tables make up
/// for what is repeated. `on_round` is shown each result but the last.
pub fn analyse_for(
    time: Duration,
    game: &AnyGame,
    position: &AnyPosition,
    player: &mut AnyPlayer,
    options: &AnalyseOptions,
    context: &Context,
    on_round: &dyn Fn(BoardAnalysis),
) -> Result<BoardAnalysis> {
    let (started, mut round) = (Instant::now(), FIRST_ROUND.min(time));
    let mut request = options.request(context);
    loop {
        request.time = Some(round);
        let analysis = player.choose(position, &request)?;
        let result = BoardAnalysis::new(game, position, &analysis);
        let left = time.saturating_sub(started.elapsed());
        let is_exact = analysis.moves.iter().all(|row| row.verdict.is_some_and(|verdict| verdict.exact));
        if is_exact || left < round || context.watch.is_stopped() {
            return Ok(result);
        }
        on_round(result);
        // The last round takes all that is left.
        round = Some(round.mul_f64(GROWTH)).filter(|&next| 2 * next < left).unwrap_or(left);
    }
}
