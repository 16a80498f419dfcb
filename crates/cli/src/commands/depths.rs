//! `plyforge depths`.

use plyforge_engine::AnyGame;
use plyforge_engine::depths::{Cost, Experiment, Ladder};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use crate::show::table::{row, table};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as warcaby
    game: String,
    /// The deepest depth
    #[arg(long, value_name = "N", default_value = "7", value_parser = plyforge_api::parse::depth)]
    depth: u32,
    /// Who is timed. The last also plays the games
    #[arg(long = "player", short, value_name = "PLAYER", default_values = ["minimax", "alphabeta:plain=yes"])]
    players: Vec<String>,
    /// The games between each depth and the one below
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    games: u64,
}

pub fn run(arguments: &Arguments, seed: u64, console: &Console) -> anyhow::Result<Status> {
    let Arguments { game, depth: deepest, players: specs, games } = arguments;
    let game = AnyGame::new(game)?;
    let mut players = specs.iter().map(|spec| game.player(spec)).collect::<Result<Vec<_>, _>>()?;
    let names: Vec<String> = players.iter().map(|player| player.name().to_owned()).collect();
    let experiment = Experiment { game: &game, player: &specs[specs.len() - 1], seed, watch: &console.watch };
    let played = console.working("playing the game to time", || experiment.play(0, [*deepest; 2]))?;
    let turns = played.move_names().len();

    let headings = names.iter().flat_map(|name| row![format!("{name}: nodes"), "time"]);
    let mut rows =
        vec![[row!["depth"], headings.collect(), row!["wins", "draws", "losses", "moves to win"]].concat()];
    for depth in 1..=*deepest {
        let (costs, ladder) = console.working(&format!("depth {depth}"), || {
            let costs = players.iter_mut().map(|player| experiment.cost(player, &played, depth));
            anyhow::Ok((costs.collect::<Result<Vec<_>, _>>()?, experiment.ladder(depth, *games)?))
        })?;
        if console.watch.is_stopped() {
            break;
        }
        if console.json {
            console.answer(|| as_json(depth, turns, &names, &costs, ladder), String::new)?;
        }
        let costs = costs.iter().flat_map(|cost| row![count(cost.nodes.round() as u64), time(cost.seconds)]);
        let moves = ladder.moves_to_win.map(|moves| format!("{moves:.1}")).unwrap_or_default();
        rows.push(
            [row![depth], costs.collect(), row![ladder.wins, ladder.draws, ladder.losses, moves]].concat(),
        );
    }
    if !console.json {
        console.print(&format!("The mean cost of a move, over a game of {turns} moves by both sides."))?;
        console.print(&format!(
            "Each depth plays {games} games against the one below, and depth 1 against random.\n"
        ))?;
        console.print(&table("", rows))?;
    }
    Ok(console.finish())
}

fn as_json(depth: u32, turns: usize, names: &[String], costs: &[Cost], ladder: Ladder) -> Value {
    let cost = |(name, cost): (&String, &Cost)| json!({ "name": name, "nodes": cost.nodes, "seconds": cost.seconds });
    json!({
        "depth": depth,
        "turns": turns,
        "players": names.iter().zip(costs).map(cost).collect::<Value>(),
        "wins": ladder.wins,
        "draws": ladder.draws,
        "losses": ladder.losses,
        "moves_to_win": ladder.moves_to_win,
    })
}
