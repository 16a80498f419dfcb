//! What the rules say of a position: its pieces, its moves and its book.

use axum::extract::State;
use plyforge_api::position::Subject;
use plyforge_core::scene::Token;
use plyforge_core::{InputError, Seat, Turn};
use plyforge_engine::board_ui::{self, Entry};
use plyforge_engine::json::{book_page, merged, scene};
use plyforge_engine::{AnyGame, AnyPosition, words};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::error::JsonBody;
use crate::limits::at_most;
use crate::position_request::{self, PositionRequest};
use crate::work::{Answer, quickly};

/// No board has room for more pieces.
const MOST_PIECES: usize = 400;

#[derive(Deserialize)]
pub struct PicksRequest {
    #[serde(flatten)]
    place: PositionRequest,
    #[serde(default)]
    picks: Vec<usize>,
}

/// The moves so far, and the path of the last that had one if nothing but rolls has followed it.
fn history(game: &AnyGame, last: &AnyPosition) -> Result<Value, InputError> {
    let (mut position, names) = (last.first(), last.move_names());
    let (start, mut played, mut latest) = (position.text(), Vec::new(), 0);
    for (index, name) in names.iter().enumerate() {
        let (label, is_roll) = (board_ui::label(game, &position, name), position.turn() == Turn::Chance);
        played.push(json!({ "move": name, "label": label, "seat": position.viewpoint().index(), "roll": is_roll, "pass": position.must_pass() }));
        latest = if is_roll { latest } else { index };
        position.play_on(name)?;
    }
    (latest..names.len()).for_each(|_| _ = position.undo());
    let index = position.legal_moves().iter().position(|name| Some(name) == names.get(latest));
    let path =
        index.and_then(|index| Some(board_ui::entry(game, &position, &[]).ok()?.paths.swap_remove(index)));
    Ok(json!({ "start": start, "played": played, "last": path.unwrap_or_default() }))
}

pub async fn position(JsonBody(PicksRequest { place, picks }): JsonBody<PicksRequest>) -> Answer {
    quickly(move || {
        let (game, position) = place.open()?;
        let Entry { scene: board, paths, next, made } = board_ui::entry(&game, &position, &picks)?;
        let (names, odds) = (position.legal_moves(), position.probabilities());
        let mv = |(index, name): (usize, &String)| {
            let (label, probability) = (board_ui::label(&game, &position, name), odds.as_ref().map(|odds| odds[index]));
            json!({ "move": name, "label": label, "path": paths[index], "probability": probability })
        };
        // Where picks leave a choice, what tells the moves apart is the piece that ends on the last spot.
        let choice = |&index: &usize| {
            let mut after = position.clone();
            let tokens = after.play(&names[index]).and_then(|()| board_ui::entry(&game, &after, &[])).ok()?.scene?.tokens;
            tokens.into_iter().find(|token| Some(&token.spot) == picks.last()).map(|token| token.kind)
        };
        let made_move = |index: &usize| json!({ "move": names[*index], "piece": (made.len() > 1).then(|| choice(index)) });
        let board = json!({
            "game": position.game_spec(),
            "seats": game.seat_names(),
            "viewpoint": position.viewpoint().index(),
            "status": words::status(&game, &position),
            "has_chance": position.has_chance(),
            "must_pass": position.must_pass(),
            "moves": Value::from_iter(names.iter().enumerate().map(mv)),
            "next": next,
            "made": Value::from_iter(made.iter().map(made_move)),
            "scene": board.as_ref().map(scene),
        });
        Ok(merged([json!(Subject::new(&position, None)), board, history(&game, &position)?]))
    })
    .await
}

#[derive(Deserialize)]
struct Piece {
    spot: usize,
    seat: usize,
    kind: String,
}

#[derive(Deserialize)]
pub struct Arrangement {
    game: String,
    pieces: Vec<Piece>,
    to_move: usize,
}

pub async fn arrange(JsonBody(Arrangement { game, pieces, to_move }): JsonBody<Arrangement>) -> Answer {
    quickly(move || {
        let game = position_request::game(&game)?;
        let seat = |index: usize| match index < game.seats() {
            true => Ok(Seat::new(index)),
            false => Err(InputError::new(format!("there is no seat {index}"))),
        };
        at_most(pieces.len(), MOST_PIECES, "pieces")?;
        let token = |it: Piece| Ok(Token { spot: it.spot, seat: seat(it.seat)?, kind: it.kind });
        let tokens = pieces.into_iter().map(token).collect::<Result<Vec<_>, InputError>>()?;
        Ok(json!(Subject::new(&board_ui::arrange(&game, &tokens, seat(to_move)?)?, None)))
    })
    .await
}

pub async fn book(State(server): Shared, JsonBody(place): JsonBody<PositionRequest>) -> Answer {
    quickly(move || {
        let (game, position) = place.open()?;
        let page = server.registry.book(&game).map(|book| book.page(&position)).transpose()?;
        Ok(page.as_ref().map_or_else(|| json!({ "origin": null, "name": null, "moves": [] }), book_page))
    })
    .await
}
