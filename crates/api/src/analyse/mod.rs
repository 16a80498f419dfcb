//! Choosing a move and explaining it.

mod live;
mod projection;
mod result;

use plyforge_core::{Result, Turn, bail, cores, input_error};
use plyforge_registry::AnyGame;
use plyforge_search::trace::TraceNode;
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, DepthRow, Request, seat_to_choose};
use serde::{Serialize, Serializer};

pub use self::live::{BoardAnalysis, analyse_for};
pub use self::projection::Projection;
pub use self::result::SearchResult;
use crate::position::Subject;
use crate::{Context, parse};

/// The player that analyses unless another is named.
pub const USUAL_PLAYER: &str = "best";

/// What to do about a player that has given no trace.
pub const TRACING_PLAYERS: &str = "minimax, alphabeta, expectimax and mcts always keep one";

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct AnalyseOptions {
    /// Score every move, not only the best
    #[arg(long, alias = "all")]
    pub all_moves: bool,
    /// Score the best N moves, each with its line
    #[arg(long, value_name = "N", conflicts_with = "all_moves", value_parser = parse::lines)]
    pub lines: Option<usize>,
    /// Project the nodes and the time of this depth from the measured branching factor
    #[arg(long, value_name = "DEPTH", value_parser = parse::depth)]
    pub estimate: Option<u32>,
    /// Write the searched tree. With json or dot, nothing else is written
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "text")]
    pub trace: Option<TraceFormat>,
    /// Cut the written tree off this many moves from the root
    #[arg(long, value_name = "PLIES", requires = "trace", value_parser = parse::plies)]
    pub trace_depth: Option<u32>,
    /// Seeds the player's random choices. The default is 0, so that every run gives the same analysis.
    #[arg(skip)]
    pub seed: Option<u64>,
}

impl AnalyseOptions {
    /// What these options ask of a player.
    fn request(&self, context: &Context) -> Request<'static> {
        let mut request = Request::watched(&context.watch);
        (request.explain, request.all_moves) = (true, self.all_moves || self.lines.is_some());
        request.lines = self.lines;
        request.trace = self.trace.map(|_| self.trace_depth.unwrap_or(u32::MAX));
        request
    }
}

/// How a searched tree is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs)]
pub enum TraceFormat {
    Text,
    Json,
    #[value(alias = "graphviz")]
    Dot,
}

/// A searched tree, and the format that it was asked for in.
#[derive(Clone, Debug)]
pub struct Trace(Box<TraceNode>, TraceFormat);

impl Trace {
    /// The tree as the whole text of a file.
    pub fn write(&self) -> String {
        match self.1 {
            TraceFormat::Text => self.0.to_text(),
            TraceFormat::Json => self.0.to_json() + "\n",
            TraceFormat::Dot => self.0.to_dot(),
        }
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.1 {
            TraceFormat::Dot => self.0.to_dot().serialize(serializer),
            TraceFormat::Text | TraceFormat::Json => self.0.json().serialize(serializer),
        }
    }
}

/// One player's analysis of a position.
#[derive(Clone, Debug, Serialize)]
pub struct AnalyseAnswer {
    /// The position.
    #[serde(flatten)]
    pub subject: Subject,
    /// The player's name. A finished game needs no player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// The move and the reasons for it.
    #[serde(flatten)]
    pub result: SearchResult,
    /// If a projection was asked for: the projection, unless the search had too few depths for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Option<Projection>>,
    /// The searched tree, if it was asked for and the player keeps one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// The search's own account, from which text is written. A finished game has none.
    #[serde(skip)]
    pub search: Option<Analysis<String>>,
}

/// The player that a spec names, with every core to analyse on.
pub fn player(game: &AnyGame, spec: &str, context: &Context) -> Result<AnyPlayer> {
    game.build(&context.callbacks.player(spec)?, cores())
}

/// Analyses a position afresh, so that the answer does not depend on earlier ones. `on_depth` is shown each
/// depth as it is completed.
pub fn analyse(
    game: &AnyGame,
    position: &AnyPosition,
    player: &mut AnyPlayer,
    options: &AnalyseOptions,
    context: &Context,
    on_depth: &dyn Fn(&DepthRow<String>),
) -> Result<AnalyseAnswer> {
    if options.trace_depth.is_some() && options.trace.is_none() {
        bail!("a depth for the trace needs the trace itself");
    }
    if options.lines.is_some() && options.all_moves {
        bail!("ask for all the moves or for a number of lines, not both");
    }
    let subject = Subject::new(position, None);
    if subject.over {
        let result = SearchResult::of_finished(position);
        let answer =
            AnalyseAnswer { subject, result, player: None, estimate: None, trace: None, search: None };
        return Ok(answer);
    }
    let needs_roll = seat_to_choose(position.turn()).err().map(|error| input_error!("{error} with --roll"));
    if let Some(error) = needs_roll.clone().filter(|_| !game.plugin.analyses_before_rolls) {
        return Err(error);
    }
    // Before a roll there is no move, and so no line.
    let on_depth = &|row: &DepthRow<String>| {
        let mut row = row.clone();
        row.pv.retain(|_| position.turn() != Turn::Chance);
        on_depth(&row);
    };
    let mut request = options.request(context);
    request.on_depth = Some(on_depth);
    player.new_game(options.seed.unwrap_or(0));
    let mut search = player.choose(position, &request).map_err(|error| needs_roll.unwrap_or(error))?;
    if position.turn() == Turn::Chance {
        (search.pv, search.moves) = (Vec::new(), Vec::new());
        search.depths.iter_mut().for_each(|row| row.pv.clear());
    }
    search.moves.truncate(options.lines.unwrap_or(usize::MAX));
    if request.trace.is_some() && search.trace.is_none() {
        context.warn(&format!("{} has no tree to trace here; {TRACING_PLAYERS}", player.name()));
    }
    // No search is deeper than the game is long.
    let depth = options.estimate.map(|depth| depth.min(position.moves_left().unwrap_or(depth)));
    Ok(AnalyseAnswer {
        subject,
        player: Some(player.name().to_owned()),
        result: SearchResult::new(game, position, &search),
        estimate: depth.map(|depth| Projection::from_rows(&search.depths, depth)),
        trace: search.trace.take().zip(options.trace).map(|(root, format)| Trace(root, format)),
        search: Some(search),
    })
}
