//! `plyforge solve`.

use plyforge_api::drawing;
use plyforge_api::solve::{Bounds, SolveAnswer, SolveOptions, Solver};
use plyforge_core::Turn;
use plyforge_search::{AnyPosition, Outcome};

use crate::console::{Console, Status};
use crate::input::Positions;
use crate::ray::Ray;
use crate::show::numbers::{count, signed, time};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    #[command(flatten)]
    options: SolveOptions,
    #[command(flatten)]
    ray: Ray,
}

pub fn run(Arguments { positions, options, ray }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = positions.game()?;
    let mut solver = Solver::new(&game, options, &ray.context(console)?)?;
    positions.answer_each(&game, console, |position, line, upcoming| {
        let solved = solver.solve(position, line, upcoming)??;
        let as_text = || {
            let heading = line
                .map_or_else(|| drawing::position(&game, position) + "\n", |line| format!("Line {line}: "));
            heading + &sentence(&game.seat_name(position.viewpoint()), &solved, position)
        };
        console.answer(&solved, as_text)
    })
}

fn sentence(side: &str, solved: &SolveAnswer, position: &AnyPosition) -> String {
    let cost = format!("{} nodes, {}", count(solved.nodes), time(solved.seconds));
    let score = solved.score.unwrap_or_default();
    let value = match solved.bounds {
        Some(Bounds { lower, upper }) => {
            format!("unfinished: from {} to {} for {side}", signed(lower), signed(upper))
        }
        None if position.has_chance() => format!("{} on average for {side}", signed(score)),
        None => format!("{} ({}) for {side}", signed(score), Outcome::of(score).name()),
    };
    match &solved.best {
        Some(best) if solved.score.is_some() => format!("{value}; best move {best}; {cost}"),
        Some(best) => format!("{value}; best move so far {best}; {cost}"),
        None if position.turn() == Turn::Chance || solved.score.is_none() => format!("{value}; {cost}"),
        None => format!("{value}, and the game is over"),
    }
}
