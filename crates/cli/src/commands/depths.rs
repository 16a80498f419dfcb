//! `plyforge depths`.

use plyforge_api::depths::{DepthAnswer, DepthsOptions, Experiment};
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use crate::show::table::{headed, row};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as warcaby
    game: String,
    #[command(flatten)]
    options: DepthsOptions,
}

pub fn run(Arguments { game, options }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = AnyGame::new(game)?;
    let prepare = || Experiment::new(&game, options, console.seed.unwrap_or(0), &console.watch);
    let experiment = console.working("playing the game to time", prepare)?;
    let mut answers = Vec::new();
    for depth in 1..=options.depth {
        let answer = console.working(&format!("depth {depth}"), || experiment.measure(depth))?;
        if console.watch.is_stopped() {
            break;
        }
        if console.json {
            console.answer(&answer, String::new)?;
        }
        answers.push(answer);
    }
    if !console.json
        && let Some(first) = answers.first()
    {
        let (turns, games) = (first.turns, options.games);
        console.print(&format!("The mean cost of a move, over a game of {turns} moves by both sides."))?;
        console.print(&format!(
            "Each depth plays {games} games against the one below, and depth 1 against random.\n"
        ))?;
        let names = first.players.iter().flat_map(|cost| row![format!("{}: nodes", cost.name), "time"]);
        let heading =
            [row!["depth"], names.collect(), row!["wins", "draws", "losses", "moves to win"]].concat();
        console.print(&headed("", heading, answers.iter().map(line)))?;
    }
    Ok(console.finish())
}

fn line(answer: &DepthAnswer) -> Vec<String> {
    let costs =
        answer.players.iter().flat_map(|cost| row![count(cost.nodes.round() as u64), time(cost.seconds)]);
    let moves = answer.moves_to_win.map(|moves| format!("{moves:.1}")).unwrap_or_default();
    [row![answer.depth], costs.collect(), row![answer.wins, answer.draws, answer.losses, moves]].concat()
}
