//! What the rules say of a position: its pieces, its moves and its book.

use plyforge_api::board::board;
use plyforge_api::json::merged;
use plyforge_api::position::Subject;
use plyforge_core::{Result, Seat, input_error};
use plyforge_plugin::Token;
use serde::Deserialize;
use serde_json::json;

use crate::call::{Answer, Call, answer};
use crate::limits::at_most;
use crate::position_request::PositionRequest;

/// No board has room for more pieces.
const MOST_PIECES: usize = 400;

#[derive(Deserialize)]
struct PicksRequest {
    #[serde(flatten)]
    position: PositionRequest,
    #[serde(default)]
    picks: Vec<usize>,
    /// Whether an illegal move only ends the moves.
    #[serde(default)]
    while_legal: bool,
}

pub fn position(call: &Call) -> Answer {
    let request: PicksRequest = call.json()?;
    let (game, position, problem) = request.position.open_while_legal()?;
    let problem = match problem {
        Some(problem) if !request.while_legal => return Err(problem.into()),
        problem => problem.map(|problem| json!({ "problem": problem.to_string() })),
    };
    answer(merged([json!(board(&game, &position, &request.picks)?)].into_iter().chain(problem)))
}

#[derive(Deserialize)]
struct Piece {
    spot: usize,
    seat: usize,
    kind: String,
}

#[derive(Deserialize)]
struct Arrangement {
    game: String,
    pieces: Vec<Piece>,
    to_move: usize,
    #[serde(default)]
    without: Vec<String>,
    position: Option<String>,
}

pub fn arrange(call: &Call) -> Answer {
    let Arrangement { game, pieces, to_move, without, position } = call.json()?;
    let (game, earlier) = PositionRequest::new(game, position, Vec::new()).open()?;
    let seat = |index: usize| match index < game.seats() {
        true => Ok(Seat::new(index)),
        false => Err(input_error!("there is no seat {index}")),
    };
    at_most(pieces.len(), MOST_PIECES, "pieces")?;
    let token = |it: Piece| Ok(Token { spot: it.spot, seat: seat(it.seat)?, kind: it.kind });
    let tokens = pieces.into_iter().map(token).collect::<Result<Vec<_>>>()?;
    let arranged = game.plugin.board.arrange(&tokens, seat(to_move)?, &without, &earlier)?;
    answer(Subject::new(&arranged, None))
}

pub fn book(call: &Call) -> Answer {
    let (game, position) = call.json::<PositionRequest>()?.open()?;
    answer(call.host.book(&game).map(|book| book.page(&position)).transpose()?.unwrap_or_default())
}
