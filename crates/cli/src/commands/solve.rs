//! `plyforge solve`.

use clap::builder::RangedU64ValueParser;
use plyforge_core::Turn;
use plyforge_engine::{AnyPosition, cores};
use plyforge_search::solve::Solution;
use plyforge_search::{Outcome, memory};
use serde_json::{Value, json};

use crate::caller::Ray;
use crate::console::{Console, Status};
use crate::crew::remote::RemoteCrew;
use crate::crew::{Crew, LocalCrew, Orders};
use crate::input::Positions;
use crate::show::board;
use crate::show::numbers::{count, signed, time};
use plyforge_engine::json::{merged, subject};

/// The table's size in megabytes, unless that is more than half of the memory available.
const DEFAULT_HASH: usize = 256;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    /// Threads to solve with [default: one for each core, or one for each task on a cluster]
    #[arg(long, value_name = "N", value_parser = super::threads())]
    threads: Option<usize>,
    /// The table's size in megabytes [default: 256]
    #[arg(long, value_name = "MB", value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    hash: Option<usize>,
    /// Find only who wins: the score is 1, 0 or -1
    #[arg(long)]
    weak: bool,
    /// Search even where the game's book has the answer
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    ray: Ray,
}

pub fn run(arguments: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = arguments.positions.game()?;
    let affordable = || memory::available_mb().map_or(DEFAULT_HASH, |free| DEFAULT_HASH.min(free / 2));
    let cluster = arguments.ray.cluster(&console.caller)?;
    let orders = Orders {
        game: game.spec().to_owned(),
        threads: arguments.threads.unwrap_or_else(|| if cluster.is_some() { 1 } else { cores() }),
        hash: arguments.hash.unwrap_or_else(affordable),
        is_weak: arguments.weak,
        uses_book: !arguments.no_book,
    };
    let mut crew: Box<dyn Crew> = match cluster {
        Some(cluster) => Box::new(RemoteCrew::new(&cluster, &orders, &console.watch)?),
        None => Box::new(LocalCrew::new(orders, &console.watch)?),
    };
    arguments.positions.answer_looking_ahead(&game, console, |position, line, upcoming| {
        let solution = crew.solve(position, line, upcoming)?;
        let as_text = || {
            let heading =
                line.map_or_else(|| board::position(&game, position) + "\n", |line| format!("Line {line}: "));
            heading + &sentence(&game.seat_name(position.viewpoint()), &solution, position)
        };
        console.answer(|| merged([subject(position, line), as_json(&solution)]), as_text)
    })
}

fn as_json(solution: &Solution<String>) -> Value {
    let Solution { lower, upper, best, nodes, seconds, .. } = solution;
    let bounds =
        if solution.score().is_none() { json!({ "lower": lower, "upper": upper }) } else { Value::Null };
    merged([json!({ "score": solution.score(), "move": best, "nodes": nodes, "seconds": seconds }), bounds])
}

fn sentence(side: &str, solution: &Solution<String>, position: &AnyPosition) -> String {
    let cost = format!("{} nodes, {}", count(solution.nodes), time(solution.seconds));
    let value = match solution.score() {
        Some(score) if position.has_chance() => format!("{} on average for {side}", signed(score)),
        Some(score) => format!("{} ({}) for {side}", signed(score), Outcome::of(score).name()),
        None => {
            format!("unfinished: from {} to {} for {side}", signed(solution.lower), signed(solution.upper))
        }
    };
    match &solution.best {
        Some(best) if solution.score().is_some() => format!("{value}; best move {best}; {cost}"),
        Some(best) => format!("{value}; best move so far {best}; {cost}"),
        None if position.turn() == Turn::Chance || solution.score().is_none() => format!("{value}; {cost}"),
        None => format!("{value}, and the game is over"),
    }
}
