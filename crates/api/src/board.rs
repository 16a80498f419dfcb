//! A position as a board that knows no rules needs it. `docs/http.md` explains the fields.

use plyforge_analysis::words;
use plyforge_core::{Result, Turn};
use plyforge_plugin::{PartialMove, Scene, Way};
use plyforge_records::MoveNumber;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Serialize;

use crate::position::Subject;

#[derive(Serialize)]
struct LegalMove {
    #[serde(rename = "move")]
    mv: String,
    label: String,
    path: Way,
    /// The spots that complete it after the picks, unless they rule it out.
    rest: Option<Way>,
    probability: Option<f64>,
}

/// A move that the picks complete.
#[derive(Serialize)]
struct CompletedMove {
    #[serde(rename = "move")]
    mv: String,
    /// Where the picks leave a choice, the piece that ends on the last spot, which tells the moves apart.
    piece: Option<String>,
}

/// A right that the pieces do not show.
#[derive(Serialize)]
struct Right {
    name: &'static str,
    stands: bool,
}

/// A move as a list of moves shows it.
#[derive(Serialize)]
pub struct PlayedMove {
    #[serde(rename = "move")]
    mv: String,
    label: String,
    seat: usize,
    roll: bool,
    pass: bool,
    /// As the game's own records count.
    number: usize,
    /// Whether it is the second move under that number.
    reply: bool,
}

impl PlayedMove {
    /// The move of this name, which comes next in a game whose author counts `earlier_moves` before its first.
    pub(crate) fn new(
        game: &AnyGame,
        position: &AnyPosition,
        mv: &str,
        earlier_moves: usize,
    ) -> Result<PlayedMove> {
        let MoveNumber { number, is_reply } = game.plugin.records.move_number(position)?;
        Ok(PlayedMove {
            mv: mv.to_owned(),
            label: game.plugin.board.label(position, mv),
            seat: position.viewpoint().index(),
            roll: position.turn() == Turn::Chance,
            pass: position.must_pass(),
            number: number + earlier_moves,
            reply: is_reply,
        })
    }
}

/// A position, with a move entered in part.
#[derive(Serialize)]
pub struct BoardAnswer {
    #[serde(flatten)]
    subject: Subject,
    game: String,
    seats: Vec<String>,
    viewpoint: usize,
    status: String,
    obligation: Option<&'static str>,
    rights: Vec<Right>,
    has_chance: bool,
    must_pass: bool,
    moves: Vec<LegalMove>,
    next: Vec<usize>,
    made: Vec<CompletedMove>,
    scene: Option<Scene>,
    start: String,
    played: Vec<PlayedMove>,
    last: Way,
}

/// The board after these spots have been picked.
pub fn board(game: &AnyGame, position: &AnyPosition, picks: &[usize]) -> Result<BoardAnswer> {
    let (board, names) = (&game.plugin.board, position.legal_moves());
    let PartialMove { scene, paths, next, made, rests, obligation, rights } = board.pick(position, picks)?;
    let mut probabilities = position.probabilities().into_iter().flatten();
    let legal = |((name, path), rest): ((&String, Way), Option<Way>)| LegalMove {
        mv: name.clone(),
        label: board.label(position, name),
        path,
        rest,
        probability: probabilities.next(),
    };
    let piece = |index: usize| {
        let tokens = board.pick(&position.successors()[index], &[]).ok()?.scene?.tokens;
        tokens.into_iter().find(|token| Some(&token.spot) == picks.last()).map(|token| token.kind)
    };
    let completed = |&index: &usize| CompletedMove {
        mv: names[index].clone(),
        piece: if made.len() > 1 { piece(index) } else { None },
    };
    let (played, last) = history(game, position)?;
    Ok(BoardAnswer {
        subject: Subject::new(position, None),
        game: position.game_spec(),
        seats: game.seat_names(),
        viewpoint: position.viewpoint().index(),
        status: words::status(game, position),
        obligation,
        rights: rights.into_iter().map(|(name, stands)| Right { name, stands }).collect(),
        has_chance: position.has_chance(),
        must_pass: position.must_pass(),
        moves: names.iter().zip(paths).zip(rests).map(legal).collect(),
        made: made.iter().map(completed).collect(),
        start: position.first().text(),
        next,
        scene,
        played,
        last,
    })
}

/// The moves so far, and the path of the last one that was no roll.
fn history(game: &AnyGame, last: &AnyPosition) -> Result<(Vec<PlayedMove>, Way)> {
    let (board, mut position, mut played) = (&game.plugin.board, last.first(), Vec::new());
    for mv in last.move_names() {
        played.push(PlayedMove::new(game, &position, &mv, 0)?);
        position.play_on(&mv)?;
    }
    let path = played.iter().rposition(|it| !it.roll).and_then(|ply| {
        let before = last.state_at(ply);
        let index = before.legal_moves().iter().position(|name| *name == played[ply].mv)?;
        Some(board.pick(&before, &[]).ok()?.paths.swap_remove(index))
    });
    Ok((played, path.unwrap_or_default()))
}
