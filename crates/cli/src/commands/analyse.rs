//! `plyforge analyse`.

use std::cell::Cell;

use anyhow::Result;
use plyforge_api::analyse::{AnalyseAnswer, AnalyseOptions, TraceFormat, USUAL_PLAYER, analyse, player};
use plyforge_api::{Context, drawing};
use plyforge_core::{Turn, printable};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition, DepthRow, Details, Verdict};

use crate::console::{Console, Status};
use crate::input::Positions;
use crate::show::analysis as text;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    /// Who analyses. Several are set side by side
    #[arg(long = "player", short, value_name = "PLAYER", default_value = USUAL_PLAYER)]
    players: Vec<String>,
    #[command(flatten)]
    options: AnalyseOptions,
}

pub fn run(Arguments { positions, players: specs, options }: Arguments, console: &Console) -> Result<Status> {
    let (game, context) = (positions.open(console)?, console.context());
    let players_of = |game: &AnyGame, context: &Context| {
        specs.iter().map(|spec| player(game, spec, context)).collect::<Result<Vec<_>, _>>()
    };
    let mut players = players_of(&game, &context)?;
    let only_traces = options.trace.is_some_and(|format| format != TraceFormat::Text);
    let options = AnalyseOptions { seed: console.seed, ..options };
    let mut printer = Printer { game: game.clone(), options, context, console };
    let status = positions.answer_each(&game, console, |position, rules, line, _| {
        if *rules != printer.game {
            players = players_of(rules, &printer.context)?;
            printer.game = rules.clone();
        }
        match position.turn() {
            _ if console.json => printer.json(&mut players, position, line),
            Turn::Chance => printer.before_roll(&mut players, position, line),
            _ if only_traces => printer.traces(&mut players, position),
            _ => printer.text(&mut players, position, line),
        }
    })?;
    // Ctrl-C is one way to end an analysis, and its answer stands.
    Ok(if positions.is_file() || players.len() > 1 { status } else { Status::Done })
}

/// Prints the players' analyses of a position, in one of three forms.
struct Printer<'a> {
    game: AnyGame,
    options: AnalyseOptions,
    context: Context,
    console: &'a Console,
}

impl Printer<'_> {
    /// Analyses without printing anything meanwhile.
    fn analyse(&self, player: &mut AnyPlayer, position: &AnyPosition) -> Result<AnalyseAnswer> {
        Ok(analyse(&self.game, position, player, &self.options, &self.context, &|_| ())?)
    }

    fn json(&self, players: &mut [AnyPlayer], position: &AnyPosition, line: Option<usize>) -> Result<()> {
        for player in players {
            let mut analysed = self.analyse(player, position)?;
            analysed.subject.line = line;
            self.console.answer(&analysed, String::new)?;
            if analysed.subject.over || self.console.watch.is_stopped() {
                break;
            }
        }
        Ok(())
    }

    /// Most games and players refuse a position that needs a roll, so nothing is printed before they have answered.
    fn before_roll(
        &self,
        players: &mut [AnyPlayer],
        position: &AnyPosition,
        line: Option<usize>,
    ) -> Result<()> {
        let answers =
            players.iter_mut().map(|player| self.analyse(player, position)).collect::<Result<Vec<_>>>()?;
        self.board(position, line)?;
        for AnalyseAnswer { player, result, .. } in answers {
            let details = result.details.as_ref().map_or("", Details::text);
            self.console.print(&format!("\n{}\n{details}", printable(&player.unwrap_or_default())))?;
        }
        Ok(())
    }

    fn board(&self, position: &AnyPosition, line: Option<usize>) -> Result<()> {
        let number = line.map(|line| format!("\nLine {line}\n")).unwrap_or_default();
        self.console.print(&(number + &drawing::position(&self.game, position)))
    }

    fn traces(&self, players: &mut [AnyPlayer], position: &AnyPosition) -> Result<()> {
        if let Turn::Over(_) = position.turn() {
            self.console.warn("the game is over, so there is no tree to trace");
        }
        for player in players {
            if let Some(trace) = self.analyse(player, position)?.trace {
                self.console.write(&trace.write())?;
            }
        }
        Ok(())
    }

    fn text(&self, players: &mut [AnyPlayer], position: &AnyPosition, line: Option<usize>) -> Result<()> {
        let (console, unit) = (self.console, self.game.plugin.unit);
        let side = &self.game.seat_name(position.viewpoint());
        self.board(position, line)?;
        if let Turn::Over(_) = position.turn() {
            let verdict = Verdict::solved(position.final_score());
            return console.print(&format!("Score: {}", text::score_for(side, verdict)));
        }
        let mut analyses = Vec::new();
        for player in players {
            console.print(&format!("\n{}", printable(player.name())))?;
            let heading = Cell::new(Some(text::depth_heading(side) + "\n"));
            // If nobody reads any more, the search stops, and the next write reports it.
            let on_depth = |row: &DepthRow<String>| {
                if console.print(&(heading.take().unwrap_or_default() + &text::depth(unit, row))).is_err() {
                    console.watch.stop();
                }
            };
            let analysed = analyse(&self.game, position, player, &self.options, &self.context, &on_depth)?;
            self.conclusion(side, &analysed)?;
            // A search that was cut short is not fit for comparing.
            if console.watch.is_stopped() {
                break;
            }
            analyses.extend(analysed.player.zip(analysed.search));
        }
        if analyses.len() > 1 {
            console.print(&format!("\n{}", text::side_by_side(side, unit, &analyses)))?;
        }
        Ok(())
    }

    /// All that follows the table of depths.
    fn conclusion(&self, side: &str, analysed: &AnalyseAnswer) -> Result<()> {
        let AnalyseAnswer { result, estimate, trace, search, .. } = analysed;
        let (Some(search), sides) = (search, self.game.seat_names()) else { return Ok(()) };
        let tree = |text: String| format!("The searched tree, with scores for {side}:\n{}", text.trim_end());
        let parts = [
            (!search.moves.is_empty()).then(|| {
                text::moves(side, self.game.plugin.unit, &search.moves, self.options.lines.is_some())
            }),
            trace.as_ref().map(|trace| tree(trace.write())),
            Some(text::conclusion(side, search)),
            (!result.scores.is_empty()).then(|| text::scores(&sides, &result.scores)),
            result.chances.as_ref().map(|chances| text::chances(&sides, chances)),
            result.details.as_ref().map(|details| details.text().to_owned()),
            estimate.map(text::estimate),
        ];
        parts.iter().flatten().try_for_each(|part| self.console.print(part))
    }
}
