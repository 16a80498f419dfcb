//! `plyforge bench`.

use plyforge_core::simd::Level;
use plyforge_engine::catalogue::workload::WORKLOAD;
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use crate::show::table::{row, table};

pub fn run(console: &Console) -> anyhow::Result<Status> {
    let (simd, mut results) = (Level::chosen()?.name(), Vec::new());
    for work in WORKLOAD {
        let (nodes, seconds) =
            console.working(&format!("{} {}", work.game, work.name()), || work.run(&console.watch))?;
        if console.watch.is_stopped() {
            return Ok(console.finish());
        }
        results.push((work.game, work.name(), nodes, seconds));
    }
    let signature: u64 = results.iter().map(|result| result.2).sum();
    let as_json = || {
        let results = results
            .iter()
            .map(|(game, work, nodes, seconds)| json!({ "game": game, "work": work, "nodes": nodes, "seconds": seconds }));
        json!({ "simd": simd, "signature": signature, "results": results.collect::<Value>() })
    };
    let as_text = || {
        let rows = results.iter().map(|(game, work, nodes, seconds)| {
            row![game, work, count(*nodes), time(*seconds), count((*nodes as f64 / seconds) as u64)]
        });
        let rows = [row!["game", "work", "nodes", "time", "nodes a second"]].into_iter().chain(rows);
        format!("{}\nVector path: {simd}\nSignature: {signature}", table("<<", rows))
    };
    console.answer(as_json, as_text).map(|()| Status::Done)
}
