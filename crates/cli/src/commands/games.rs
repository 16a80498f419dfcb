//! `plyforge games`.

use plyforge_core::About;
use plyforge_registry::{PLAYER_OPTIONS, PLAYERS, games};

use crate::console::{Console, Status};
use crate::show::table::{row, table};

pub fn run(console: &Console) -> anyhow::Result<Status> {
    for (about, described) in games().iter().zip(plyforge_api::games::games()) {
        console.answer(&described, || as_text(about))?;
    }
    if !console.json {
        let list =
            |items: &[(&str, &str)]| table("<<<", items.iter().map(|(name, text)| row!["", name, text]));
        console.print(&format!("Players\n{}\n\nTheir options\n{}", list(PLAYERS), list(PLAYER_OPTIONS)))?;
    }
    Ok(Status::Done)
}

fn as_text(about: &About) -> String {
    let aliases = about.aliases.iter().map(|(alias, spec)| row!["", alias, format!("means {spec}")]);
    let options = about.options.iter().map(|(key, values)| row!["", format!("{key}="), values]);
    let notation = [row!["", "position", about.position], row!["", "solve score", about.score]];
    let evaluations = about.evaluations.iter().map(|(name, text)| row!["", format!("eval={name}"), text]);
    let players = about.players.iter().map(|(name, text)| row!["", format!("player {name}"), text]);
    let rows = aliases.chain(options).chain(notation).chain(evaluations).chain(players);
    format!("{}: {}\n{}\n", about.name, about.summary, table("<<<", rows))
}
