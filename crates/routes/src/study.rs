//! The study board's games: reading, labelling, searching and writing them.

use std::io::Cursor;
use std::path::Path;

use bytes::Bytes;
use plyforge_analysis::{Expected, GameFile};
use plyforge_api::collection;
use plyforge_api::explore::Opponent;
use plyforge_api::study::{self, StudyGame, TreeNode};
use plyforge_core::{InputError, Result, ensure, input_error};
use plyforge_files::kind;
use plyforge_files::text::TextEncoding;
use plyforge_records::Neighbours;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Deserialize;
use serde_json::json;

use crate::call::{Answer, Call, answer};
use crate::host::{Host, Records};
use crate::limits::{FOUND_GAMES, STUDY_GAMES};
use crate::position_request::{self, PositionRequest};

#[derive(Deserialize)]
struct ReadQuery {
    game: Option<String>,
    encoding: Option<String>,
    /// The ending and the size of each file that follows the games in the body, such as `jou:4016,trn:536`.
    #[serde(default)]
    beside: String,
}

/// Takes the files that belong to a file of games off the end of the body.
fn split_beside(body: &mut Bytes, beside: &str) -> Result<Vec<(String, Bytes)>> {
    let mut take = |part: &str| {
        let (ending, size) = part.split_once(':')?;
        let is_ending =
            (1..=8).contains(&ending.len()) && ending.chars().all(|it| it.is_ascii_alphanumeric());
        let at = body.len().checked_sub(size.parse().ok()?).filter(|_| is_ending)?;
        Some((ending.to_owned(), body.split_off(at)))
    };
    let parts = Vec::from_iter(beside.rsplit(',').filter(|part| !part.is_empty()));
    ensure!(parts.len() <= 4, "at most 4 files go with a file of games");
    let invalid = || InputError::new("beside lists the endings and sizes of files, as in jou:4016,trn:536");
    parts.into_iter().map(|part| take(part).ok_or_else(invalid)).collect()
}

pub fn read(call: &Call) -> Answer {
    let ReadQuery { game, encoding, beside } = serde_urlencoded::from_str(call.query)
        .map_err(|error| input_error!("the query is not what this route takes: {error}"))?;
    let game = game.as_deref().map(position_request::game).transpose()?;
    let encoding = encoding.as_deref().map(TextEncoding::named).transpose()?;
    let mut body = call.body.clone();
    let beside = split_beside(&mut body, &beside)?;
    let (game, context) = (game.as_ref(), &call.context());
    if kind::is_database(&body) {
        let read = |path: &Path| {
            study::read_file(|it| collection::open(path, it, encoding), game, STUDY_GAMES, context)
        };
        return answer(call.host.read_results(&body, &read)?);
    }
    let beside = Vec::from_iter(beside.iter().map(|(ending, bytes)| (ending.as_str(), &bytes[..])));
    let open = |expected: Expected| {
        let bytes = Box::new(Cursor::new(body.clone()));
        GameFile::read(bytes, "the file", Neighbours::Given(&beside), expected, encoding)
    };
    answer(study::read_file(open, game, STUDY_GAMES, context)?)
}

#[derive(Deserialize)]
struct Paste {
    game: String,
    text: String,
}

pub fn paste(call: &Call) -> Answer {
    let Paste { game, text } = call.json()?;
    answer(study::read_paste(&text, &position_request::game(&game)?, STUDY_GAMES, &call.context())?)
}

#[derive(Deserialize)]
struct Tree {
    game: String,
    position: Option<String>,
    nodes: Vec<TreeNode>,
    #[serde(default)]
    earlier_moves: u16,
}

pub fn labels(call: &Call) -> Answer {
    let Tree { game, position, nodes, earlier_moves } = call.json()?;
    let (game, start) = PositionRequest::new(game, position, Vec::new()).open()?;
    answer(json!({ "labels": study::labels(&game, start, &nodes, earlier_moves.into())? }))
}

#[derive(Deserialize)]
struct Games {
    games: Vec<StudyGame>,
    format: Option<String>,
}

pub fn write(call: &Call) -> Answer {
    let Games { games, format } = call.json()?;
    answer(study::write_games(games, format.as_deref(), &call.context())?)
}

/// Its place is spelled out, since flattening would keep a second copy of all the games.
#[derive(Deserialize)]
struct Search {
    game: String,
    position: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// Without these, the host's own files are searched.
    games: Option<Vec<StudyGame>>,
    name: Option<String>,
    side: Option<String>,
}

impl Search {
    fn open(self, host: &dyn Host) -> Result<(AnyGame, AnyPosition, Records, Opponent)> {
        let (game, position) = PositionRequest::new(self.game, self.position, self.moves).open()?;
        let records: Records = match self.games {
            Some(games) => Box::new(games.into_iter().map(StudyGame::record)),
            None => host.records(&game)?,
        };
        Ok((game, position, records, Opponent { name: self.name, side: self.side }))
    }
}

pub fn find(call: &Call) -> Answer {
    let search: Search = call.json()?;
    let whole = search.games.is_none().then_some(FOUND_GAMES);
    let (game, position, records, opponent) = search.open(call.host)?;
    answer(study::find_games(&game, &position, records, opponent.name.as_deref(), whole, &call.context())?)
}

pub fn explore(call: &Call) -> Answer {
    let (game, position, records, opponent) = call.json::<Search>()?.open(call.host)?;
    answer(study::explore_games(&game, &position, records, &opponent, &call.context())?)
}
