//! `plyforge explore`.

use anyhow::Result;
use plyforge_api::collection::{Collection, Fault};
use plyforge_api::explore::{EngineValue, Exploration, ExploredMove, Opponent, explore};
use plyforge_api::position::PositionOptions;
use plyforge_api::review::ReviewOptions;
use plyforge_registry::AnyGame;
use plyforge_search::Unit;

use crate::console::{Console, Status};
use crate::games_file::{GamesFiles, Reporter};
use crate::show::numbers::{average, count, signed};
use crate::show::table::{headed, row};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFiles,
    #[command(flatten)]
    typed: PositionOptions,
    /// The side that the first --name had, such as black [default: the side to move]
    #[arg(long, value_name = "SEAT", requires = "names")]
    side: Option<String>,
    #[command(flatten)]
    engine: ReviewOptions,
}

pub fn run(Arguments { games, typed, side, engine }: Arguments, console: &Console) -> Result<Status> {
    let (game, context) = (AnyGame::new(&games.game)?, console.context());
    let mut reporter = Reporter::new(&game, None, console)?;
    typed.warning(&game).inspect(|warning| console.warn(warning));
    let opponent = Opponent { name: games.selection.names.first().cloned(), side };
    let stored = Collection::new(&game, &games.selection, &context);
    // Figures that lack a whole file would mislead.
    let mut on_fault = |fault| match fault {
        Fault::Input(error) => Err(error),
        damaged => {
            reporter.tell(&damaged);
            Ok(())
        }
    };
    let explored = console.working("", || {
        explore(&game, stored, &|rules| typed.read(rules), &opponent, &context, &mut on_fault)?
            .with_engine(&ReviewOptions { seed: console.seed, ..engine }, &context)
    })?;
    console.answer(&explored, || as_text(&explored))?;
    Ok(reporter.finish())
}

fn percent(score: Option<f64>) -> String {
    score.map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score))
}

fn engine_value(unit: Unit, value: Option<&EngineValue>) -> String {
    match value {
        Some(EngineValue { estimate: Some(estimate), .. }) => format!("{estimate:+.2}"),
        Some(EngineValue { score: Some(score), exact: true, .. })
            if !matches!(unit, Unit::Outcome { .. }) =>
        {
            if unit == Unit::Payoff {
                average(*score)
            } else {
                signed(*score)
            }
        }
        Some(EngineValue { outcome: Some(outcome), .. }) => outcome.name().to_owned(),
        _ => "-".to_owned(),
    }
}

/// It lists the moves that were played, and the engine's.
fn as_text(explored: &Exploration) -> String {
    let Exploration { game, position, results, best, .. } = explored;
    let line = |it: &ExploredMove| {
        let [games, wins, draws, losses] =
            [it.results.games, it.results.wins, it.results.draws, it.results.losses].map(count);
        let engine = engine_value(game.plugin.unit, it.engine.as_ref());
        let mark = if Some(&it.mv) == best.as_ref() { "best" } else { "" };
        row![
            it.label,
            games,
            wins,
            draws,
            losses,
            percent(it.results.score),
            engine,
            mark,
            it.name.unwrap_or_default()
        ]
    };
    let shown = explored.moves.iter().filter(|it| it.results.games > 0 || Some(&it.mv) == best.as_ref());
    let heading = row!["move", "games", "won", "drawn", "lost", "score", "engine", "", "name"];
    let opening = explored.name.map(|name| format!("Opening: {name}\n")).unwrap_or_default();
    let side = game.seat_name(position.viewpoint());
    let games = match (results.games, results.score) {
        (0, _) => "No game reaches this position.".to_owned(),
        (1, _) => "1 game reaches this position.".to_owned(),
        (games, None) => format!("{} games reach this position.", count(games)),
        (games, score) => {
            format!("{} games reach this position, and {side} scores {}.", count(games), percent(score))
        }
    };
    if shown.clone().next().is_none() {
        return opening + &games;
    }
    let unit = game
        .plugin
        .records
        .unit(position)
        .map(|unit| format!(", and the engine counts in {unit}"))
        .unwrap_or_default();
    format!(
        "{opening}{games} The figures are for {side}{unit}.\n\n{}",
        headed("<>>>>>><<", heading, shown.map(line))
    )
}
