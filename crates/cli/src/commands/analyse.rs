//! `plyforge analyse`.

use std::cell::Cell;

use clap::ValueEnum;
use plyforge_core::text::printable;
use plyforge_core::{InputError, Turn};
use plyforge_engine::{AnyGame, AnyPlayer, AnyPosition, Estimate};
use plyforge_search::trace::TraceNode;
use plyforge_search::{Analysis, DepthRow, Request, Verdict};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::input::Positions;
use crate::show::{analysis as text, board};
use plyforge_engine::json::{self, merged, subject};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    /// Who analyses. Several are set side by side
    #[arg(long = "player", short, value_name = "PLAYER", default_value = "best")]
    players: Vec<String>,
    /// Score every move, not only the best
    #[arg(long, alias = "all")]
    all_moves: bool,
    /// Project the nodes and the time of this depth from the measured branching factor
    #[arg(long, value_name = "DEPTH", value_parser = super::plies(1))]
    estimate: Option<u32>,
    /// Write the searched tree. With json or dot, nothing else is written
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "text")]
    trace: Option<Format>,
    /// Cut the written tree off this many moves from the root
    #[arg(long, value_name = "PLIES", requires = "trace", value_parser = super::plies(0))]
    trace_depth: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    #[value(alias = "graphviz")]
    Dot,
}

impl Format {
    fn write(self, trace: &TraceNode) -> String {
        match self {
            Format::Text => trace.to_text(),
            Format::Json => trace.to_json() + "\n",
            Format::Dot => trace.to_dot(),
        }
    }
}

pub fn run(arguments: &Arguments, seed: u64, console: &Console) -> anyhow::Result<Status> {
    let game = arguments.positions.game()?;
    let build = |spec: &String| game.build(&console.caller.guests.player(spec)?, plyforge_engine::cores());
    let mut players = arguments.players.iter().map(build).collect::<Result<Vec<_>, _>>()?;
    let analyst = Analyst { arguments, game: &game, console, seed };
    let only_traces = !console.json && arguments.trace.is_some_and(|format| format != Format::Text);
    let status = arguments.positions.answer_each(&game, console, |position, line| match position.turn() {
        Turn::Over(_) if only_traces => {
            console.warn("the game is over, so there is no tree to trace");
            Ok(())
        }
        Turn::Over(_) => analyst.finished(position, line),
        Turn::Chance => {
            Err(InputError::new(format!("{} with --roll", plyforge_search::nothing_to_choose())).into())
        }
        _ if console.json => analyst.as_json(&mut players, position, line),
        _ if only_traces => analyst.traces(&mut players, position),
        _ => analyst.as_text(&mut players, position, line),
    })?;
    // Ctrl-C is one way to end an analysis, and its answer stands.
    Ok(if arguments.positions.is_file() || players.len() > 1 { status } else { Status::Done })
}

struct Analyst<'a> {
    arguments: &'a Arguments,
    game: &'a AnyGame,
    console: &'a Console,
    seed: u64,
}

impl Analyst<'_> {
    /// Each position is analysed afresh, so that its answer does not depend on those before it.
    fn analyse(
        &self,
        player: &mut AnyPlayer,
        position: &AnyPosition,
        on_depth: &dyn Fn(&DepthRow<String>),
    ) -> Result<Analysis<String>, InputError> {
        let mut request = Request::default();
        request.watch = self.console.watch.clone();
        (request.explain, request.all_moves, request.on_depth) =
            (true, self.arguments.all_moves, Some(on_depth));
        request.trace = self.arguments.trace.map(|_| self.arguments.trace_depth.unwrap_or(u32::MAX));
        player.new_game(self.seed);
        let analysis = player.choose(position, &request)?;
        if request.trace.is_some() && analysis.trace.is_none() {
            self.console.warn(&format!("{} has no tree to trace", player.name()));
        }
        Ok(analysis)
    }

    /// A finished game has a score and no move.
    fn finished(&self, position: &AnyPosition, line: Option<usize>) -> anyhow::Result<()> {
        let verdict = Verdict::solved(position.final_score());
        let nothing = json!({ "move": null, "source": "search", "depth": 0, "nodes": 0, "seconds": 0, "pv": [], "depths": [], "moves": [] });
        let side = self.game.seat_name(position.viewpoint());
        self.console.answer(
            || merged([subject(position, line), json::verdict(Some(verdict)), nothing]),
            || format!("{}\nScore: {}", self.heading(position, line), text::score_for(&side, verdict)),
        )
    }

    /// No search is deeper than the game is long.
    fn depth_to_estimate(&self, position: &AnyPosition) -> Option<u32> {
        self.arguments.estimate.map(|depth| depth.min(position.moves_left().unwrap_or(depth)))
    }

    fn heading(&self, position: &AnyPosition, line: Option<usize>) -> String {
        line.map(|line| format!("\nLine {line}\n")).unwrap_or_default()
            + &board::position(self.game, position)
    }

    fn as_json(
        &self,
        players: &mut [AnyPlayer],
        position: &AnyPosition,
        line: Option<usize>,
    ) -> anyhow::Result<()> {
        players.iter_mut().enumerate().try_for_each(|(index, player)| {
            if index > 0 && self.console.watch.is_stopped() {
                return Ok(());
            }
            let analysis = self.analyse(player, position, &|_| ())?;
            let mut fields = merged([subject(position, line), json!({ "player": player.name() }), json::analysis(self.game, position, &analysis)]);
            if let Some(depth) = self.depth_to_estimate(position) {
                fields["estimate"] = Estimate::from_rows(&analysis.depths, depth).map_or(Value::Null, |it| {
                    json!({ "depth": depth, "nodes": it.nodes, "seconds": it.seconds, "branching": it.branching })
                });
            }
            if let Some(trace) = &analysis.trace {
                fields["trace"] = if self.arguments.trace == Some(Format::Dot) { trace.to_dot().into() } else { trace.json() };
            }
            self.console.answer(|| fields, String::new)
        })
    }

    fn traces(&self, players: &mut [AnyPlayer], position: &AnyPosition) -> anyhow::Result<()> {
        players
            .iter_mut()
            .try_for_each(|player| self.write_trace(&self.analyse(player, position, &|_| ())?))
    }

    fn write_trace(&self, analysis: &Analysis<String>) -> anyhow::Result<()> {
        let trace = self.arguments.trace.zip(analysis.trace.as_ref());
        trace.map_or(Ok(()), |(format, trace)| self.console.write(&format.write(trace)))
    }

    fn as_text(
        &self,
        players: &mut [AnyPlayer],
        position: &AnyPosition,
        line: Option<usize>,
    ) -> anyhow::Result<()> {
        let (console, side) = (self.console, &self.game.seat_name(position.viewpoint()));
        console.print(&self.heading(position, line))?;
        let mut analyses = Vec::new();
        for player in players.iter_mut() {
            console.print(&format!("\n{}", printable(player.name())))?;
            let heading = Cell::new(Some(text::depth_heading(side) + "\n"));
            // If nobody reads any more, the search stops, and the next write reports it.
            let on_depth = |row: &DepthRow<String>| {
                if console
                    .print(&(heading.take().unwrap_or_default() + &text::depth(self.game.unit(), row)))
                    .is_err()
                {
                    console.watch.stop();
                }
            };
            let analysis = self.analyse(player, position, &on_depth)?;
            if !analysis.moves.is_empty() {
                console.print(&text::moves(side, self.game.unit(), &analysis.moves))?;
            }
            if analysis.trace.is_some() {
                console.print(&format!("The searched tree, with scores for {side}:"))?;
                self.write_trace(&analysis)?;
            }
            console.print(&text::conclusion(side, &analysis))?;
            if !analysis.scores.is_empty() {
                let score = |(seat, score): (usize, &f64)| {
                    format!("{} {score:+.2}", self.game.seat_name(plyforge_core::Seat::new(seat)))
                };
                console.print(&format!(
                    "For each side: {}",
                    analysis.scores.iter().enumerate().map(score).collect::<Vec<_>>().join(", ")
                ))?;
            }
            if let Some(chances) = self.game.chances(position.viewpoint(), &analysis) {
                console.print(&text::chances(&self.game.seat_names(), &chances))?;
            }
            if let Some(depth) = self.depth_to_estimate(position) {
                console.print(&text::estimate(Estimate::from_rows(&analysis.depths, depth)))?;
            }
            if console.watch.is_stopped() {
                // A search that was cut short is not fit for comparing.
                break;
            }
            analyses.push((player.name().to_owned(), analysis));
        }
        if analyses.len() > 1 {
            console.print(&format!("\n{}", text::side_by_side(side, self.game.unit(), &analyses)))?;
        }
        Ok(())
    }
}
