//! What there is to choose from.

use plyforge_api::json::merged;
use plyforge_core::{About, Result};
use plyforge_registry::{AnyGame, games};
use plyforge_search::STRONGEST_LEVEL;
use serde_json::{Value, json};

use crate::call::{Answer, Call, answer};

fn game(about: &About) -> Result<Value> {
    let option = |&(name, values): &(&str, &[&str])| {
        let help = about.options.iter().find(|it| it.0 == name).map(|it| it.1);
        json!({ "name": name, "values": values, "help": help })
    };
    let game = AnyGame::new(about.name)?;
    Ok(json!({
        "name": about.name,
        "title": about.title,
        "options": Value::from_iter(about.choices.iter().map(option)),
        "position": about.position,
        "board": game.start().view().is_some(),
        "formats": Value::from_iter(game.formats().map(|format| format.name)),
        "players": Value::from_iter(about.players.iter().map(|it| it.0)),
    }))
}

pub fn catalogue(call: &Call) -> Answer {
    let choices = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "games": games().iter().map(game).collect::<Result<Value, _>>()?,
        "levels": STRONGEST_LEVEL,
    });
    answer(merged([choices, call.host.catalogue()]))
}
