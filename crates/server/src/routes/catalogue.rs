//! What there is to choose from.

use axum::extract::State;
use plyforge_api::json::merged;
use plyforge_core::{About, Result};
use plyforge_registry::{AnyGame, games};
use plyforge_search::STRONGEST_LEVEL;
use serde_json::{Value, json};

use crate::limits;
use crate::state::Shared;
use crate::work::{Answer, run_short};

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

pub async fn catalogue(State(server): Shared) -> Answer {
    run_short(move || {
        let choices = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "games": games().iter().map(game).collect::<Result<Value, _>>()?,
            "levels": STRONGEST_LEVEL,
            "players": server.players.names(),
            "game_files": server.games.json(),
            "limits": limits::json(),
        });
        Ok(merged([choices, server.registry.json(server.audience)]))
    })
    .await
}
