//! Makes the network of `eval=nnue`: `cargo run --release -p plyforge-othello --example fit_nnue -- ARGUMENTS`.

use std::error::Error;
use std::ops::Range;

use plyforge_core::Spec;
use plyforge_core::simd::Level;
use plyforge_files::Draft;
use plyforge_othello::{Example, Othello, fit_nnue, play_nnue_games};

const USAGE: &str =
    "give: play EXAMPLES TEACHER DEPTH FIRST_GAME GAMES, or: fit NETWORK MILLIONS_OF_STEPS EXAMPLES...";
const SEED: u64 = 1;
/// The games whose examples are held in memory at once.
const GAMES_AT_ONCE: u64 = 4096;

fn play(
    game: &Othello,
    out: &str,
    teacher: &str,
    depth: u32,
    games: Range<u64>,
) -> Result<(), Box<dyn Error>> {
    let mut draft = Draft::new(out.as_ref())?;
    for first in games.clone().step_by(GAMES_AT_ONCE as usize) {
        let examples = play_nnue_games(game, teacher, depth, first..games.end.min(first + GAMES_AT_ONCE))?;
        draft.write(Vec::from_iter(examples.into_iter().flat_map(Example::to_bytes)))?;
    }
    Ok(draft.finish()?)
}

fn fit(game: &Othello, out: &str, steps: u64, files: &[&str]) -> Result<(), Box<dyn Error>> {
    let mut examples = Vec::new();
    for file in files {
        examples.extend(std::fs::read(file)?.as_chunks().0.iter().copied().map(Example::from_bytes));
    }
    let report =
        |error| eprintln!("{} positions; the error on those held out is {error:.2} discs", examples.len());
    Ok(Draft::replace(out.as_ref(), fit_nnue(game, &examples, steps, SEED, report)?)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Othello::from_spec(&mut Spec::parse("othello")?, Level::chosen()?)?;
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["play", out, teacher, depth, first, games] => {
            let first: u64 = first.parse()?;
            play(&game, out, teacher, depth.parse()?, first..first + games.parse::<u64>()?)
        }
        ["fit", out, millions, ref files @ ..] => {
            fit(&game, out, millions.parse::<u64>()? * 1_000_000, files)
        }
        _ => Err(USAGE.into()),
    }
}
