//! `plyforge bench`.

use plyforge_api::bench::{BenchAnswer, Timing, bench};

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use crate::show::table::{headed, row};

pub fn run(console: &Console) -> anyhow::Result<Status> {
    if let Some(answer) = console.working("", || bench(&console.context()))? {
        console.answer(&answer, || as_text(&answer))?;
    }
    Ok(console.finish())
}

fn as_text(BenchAnswer { simd, signature, results }: &BenchAnswer) -> String {
    let line = |&Timing { game, ref work, nodes, seconds }| {
        row![game, work, count(nodes), time(seconds), count((nodes as f64 / seconds) as u64)]
    };
    let table =
        headed("<<", row!["game", "work", "nodes", "time", "nodes a second"], results.iter().map(line));
    format!("{table}\nVector path: {simd}\nSignature: {signature}")
}
