//! Books and boards as JSON.

use plyforge_core::scene::{Scene, Spot, Token};
use plyforge_core::{Seat, Tint};
use plyforge_search::Outcome;
use serde_json::{Value, json};

use crate::book::{BookMove, Page};

/// The fields of several objects in one.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().filter_map(|object| match object {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}

/// What a book says of a position.
pub fn book_page(Page { origin, opening, moves }: &Page) -> Value {
    let row = |it: &BookMove| {
        let outcome = it.outcome.map(Outcome::name);
        json!({ "move": it.mv, "games": it.games, "score": it.score, "outcome": outcome, "name": it.opening })
    };
    json!({ "origin": origin.name(), "name": opening, "moves": Value::from_iter(moves.iter().map(row)) })
}

fn colour(tint: Tint) -> String {
    format!("{tint:?}").to_lowercase()
}

/// A board to draw.
pub fn scene(scene: &Scene) -> Value {
    let spot = |Spot { name, at: [x, y], kind, label, tint }: &Spot| json!({ "name": name, "x": x, "y": y, "kind": kind, "label": label, "colour": tint.map(colour) });
    let piece = |it: &Token| json!({ "spot": it.spot, "seat": it.seat.index(), "kind": it.kind });
    json!({
        "look": scene.look,
        "width": scene.size[0],
        "height": scene.size[1],
        "spots": Value::from_iter(scene.spots.iter().map(spot)),
        "pieces": Value::from_iter(scene.tokens.iter().map(piece)),
        "kinds": scene.kinds,
        "colours": Value::from_iter(scene.tints.iter().copied().map(colour)),
        "columns": scene.columns,
        "rows": scene.rows,
        "near": scene.near.map(Seat::index),
        "dice": Value::from_iter(scene.dice.iter().map(|(face, played)| json!({ "face": face, "played": played }))),
        "tallies": scene.tallies,
        "alerts": scene.alerts,
    })
}
