//! What the rules say of a position: its pieces, its moves and its book.

use axum::extract::State;
use plyforge_api::board::board;
use plyforge_api::json::merged;
use plyforge_api::position::Subject;
use plyforge_core::{Result, Seat, input_error};
use plyforge_plugin::Token;
use serde::Deserialize;
use serde_json::json;

use crate::error::JsonBody;
use crate::limits::at_most;
use crate::position_request::PositionRequest;
use crate::state::Shared;
use crate::work::{Answer, run_short};

/// No board has room for more pieces.
const MOST_PIECES: usize = 400;

#[derive(Deserialize)]
pub struct PicksRequest {
    #[serde(flatten)]
    position: PositionRequest,
    #[serde(default)]
    picks: Vec<usize>,
    /// Whether an illegal move only ends the moves.
    #[serde(default)]
    while_legal: bool,
}

pub async fn position(JsonBody(request): JsonBody<PicksRequest>) -> Answer {
    run_short(move || {
        let (game, position, problem) = request.position.open_while_legal()?;
        let problem = match problem {
            Some(problem) if !request.while_legal => return Err(problem.into()),
            problem => problem.map(|problem| json!({ "problem": problem.to_string() })),
        };
        Ok(merged([json!(board(&game, &position, &request.picks)?)].into_iter().chain(problem)))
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
    #[serde(default)]
    without: Vec<String>,
    position: Option<String>,
}

pub async fn arrange(
    JsonBody(Arrangement { game, pieces, to_move, without, position }): JsonBody<Arrangement>,
) -> Answer {
    run_short(move || {
        let (game, earlier) = PositionRequest::new(game, position, Vec::new()).open()?;
        let seat = |index: usize| match index < game.seats() {
            true => Ok(Seat::new(index)),
            false => Err(input_error!("there is no seat {index}")),
        };
        at_most(pieces.len(), MOST_PIECES, "pieces")?;
        let token = |it: Piece| Ok(Token { spot: it.spot, seat: seat(it.seat)?, kind: it.kind });
        let tokens = pieces.into_iter().map(token).collect::<Result<Vec<_>>>()?;
        let arranged = game.plugin.board.arrange(&tokens, seat(to_move)?, &without, &earlier)?;
        Ok(json!(Subject::new(&arranged, None)))
    })
    .await
}

pub async fn book(State(server): Shared, JsonBody(request): JsonBody<PositionRequest>) -> Answer {
    run_short(move || {
        let (game, position) = request.open()?;
        let page = server.registry.book(&game).map(|book| book.page(&position)).transpose()?;
        Ok(json!(page.unwrap_or_default()))
    })
    .await
}
