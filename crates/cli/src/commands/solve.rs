//! `plyforge solve`.

use plyforge_api::drawing;
use plyforge_api::solve::{Bounds, SolveAnswer, SolveOptions, SolvedMove, Solver};
use plyforge_core::Turn;
use plyforge_search::{AnyPosition, Outcome};

use crate::console::{Console, Status};
use crate::input::Positions;
use crate::ray::Ray;
use crate::show::analysis::chances;
use crate::show::numbers::{average, count, signed, time};
use crate::show::table::{headed, row};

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
    let game = positions.open(console)?;
    let context = ray.context(console)?;
    let mut current = Some((game.clone(), Solver::new(&game, options, &context)?));
    positions.answer_each(&game, console, |position, game, line, upcoming| {
        // The old solver frees its table before a new one is made.
        current.take_if(|(rules, _)| rules != game);
        let (_, solver) = match &mut current {
            Some(current) => current,
            None => current.insert((game.clone(), Solver::new(game, options, &context)?)),
        };
        let solved = solver.solve(position, line, upcoming)??;
        let as_text = || {
            let heading = line
                .map_or_else(|| drawing::position(game, position) + "\n", |line| format!("Line {line}: "));
            let mut lines =
                vec![heading + &sentence(&game.seat_name(position.viewpoint()), &solved, position)];
            lines.extend(solved.chances.as_ref().map(|each| chances(&game.seat_names(), each)));
            let row = |it: &SolvedMove| {
                row![it.mv, it.score.map_or("-".to_owned(), |score| shown(score, position))]
            };
            let moves = solved.moves.as_ref().filter(|moves| !moves.is_empty());
            lines.extend(moves.map(|moves| headed("<>", row!["move", "score"], moves.iter().map(row))));
            lines.join("\n")
        };
        console.answer(&solved, as_text)
    })
}

fn shown(score: f64, position: &AnyPosition) -> String {
    if position.has_chance() { average(score) } else { signed(score) }
}

fn sentence(side: &str, solved: &SolveAnswer, position: &AnyPosition) -> String {
    let cost = format!("{} nodes, {}", count(solved.nodes), time(solved.seconds));
    let score = solved.score.unwrap_or_default();
    let value = match solved.bounds {
        Some(Bounds { lower, upper }) => {
            format!("unfinished: from {} to {} for {side}", signed(lower), signed(upper))
        }
        None if position.has_chance() => format!("{} on average for {side}", shown(score, position)),
        None => format!("{} ({}) for {side}", signed(score), Outcome::of(score).name()),
    };
    match &solved.best {
        Some(best) if solved.score.is_some() => format!("{value}; best move {best}; {cost}"),
        Some(best) => format!("{value}; best move so far {best}; {cost}"),
        None if position.turn() == Turn::Chance || solved.score.is_none() => format!("{value}; {cost}"),
        None => format!("{value}, and the game is over"),
    }
}
