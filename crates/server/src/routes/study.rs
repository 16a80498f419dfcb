//! The study board's games: reading, labelling, searching and writing them.

use std::io::Cursor;
use std::path::Path;

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::Uri;
use axum::response::Response;
use plyforge_analysis::{Expected, GameFile};
use plyforge_api::explore::Opponent;
use plyforge_api::study::{self, ReadAnswer, StudyGame, TreeNode};
use plyforge_api::{Context, collection};
use plyforge_core::{Error, InputError, Result, ensure, quoted};
use plyforge_files::text::TextEncoding;
use plyforge_files::{kind, quoted_path};
use plyforge_records::Record;
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Watch};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::audience::Audience;
use crate::error::{ApiError, parse_json};
use crate::limits::{ANALYSIS_TIME, FOUND_GAMES, STUDY_GAMES};
use crate::position_request::{self, PositionRequest};
use crate::state::{Server, Shared};
use crate::temporary::TemporaryFolder;

type Reply = Result<Response, ApiError>;

/// Answers a request that may be large, which is therefore parsed on the work's own thread.
async fn answer<R: DeserializeOwned, A: Serialize>(
    State(server): Shared,
    body: Bytes,
    work: impl FnOnce(&Server, R, &Context) -> Result<A, Error> + Send + 'static,
) -> Reply {
    let shared = server.clone();
    let work = move |watch: &Watch| Ok(work(&shared, parse_json(&body)?, &Context::new(watch, drop))?);
    server.moves.answer_large(ANALYSIS_TIME, work).await
}

#[derive(Deserialize)]
pub struct ReadQuery {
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

/// A results file, and a file with others beside it, can only be read from a folder.
fn read_from_folder(
    body: &[u8],
    beside: &[(String, Bytes)],
    read: impl FnOnce(&Path) -> Result<ReadAnswer>,
) -> Result<ReadAnswer, Error> {
    let folder = TemporaryFolder::new()?;
    let path = folder.path().join("games");
    std::fs::write(&path, body)?;
    beside.iter().try_for_each(|(ending, bytes)| std::fs::write(path.with_extension(ending), bytes))?;
    Ok(read(&path)
        .map_err(|error| InputError::new(error.to_string().replace(&quoted_path(&path), "the file")))?)
}

pub async fn read(State(server): Shared, uri: Uri, mut body: Bytes) -> Reply {
    let query = Query::try_from_uri(&uri).map_err(|error| InputError::new(error.body_text()))?;
    let ReadQuery { game, encoding, beside } = query.0;
    let game = game.as_deref().map(position_request::game).transpose()?;
    let encoding = encoding.as_deref().map(TextEncoding::named).transpose()?;
    let (beside, audience) = (split_beside(&mut body, &beside)?, server.audience);
    let is_database = kind::is_database(&body);
    ensure!(
        !is_database || audience == Audience::Owner,
        "a server that other machines can reach opens no results file"
    );
    let work = move |watch: &Watch| {
        let (game, context) = (game.as_ref(), &Context::new(watch, drop));
        if beside.is_empty() && !is_database {
            let bytes = || Box::new(Cursor::new(body.clone()));
            let open = |expected: Expected| GameFile::read(bytes(), "the file", None, expected, encoding);
            return Ok(study::read_file(open, game, STUDY_GAMES, context)?);
        }
        let read = |path: &Path| {
            study::read_file(|it| collection::open(path, it, encoding), game, STUDY_GAMES, context)
        };
        let answer = read_from_folder(&body, &beside, read);
        Ok(answer.map_err(|error| audience.without_paths(error, "the file cannot be read"))?)
    };
    server.moves.answer_large(ANALYSIS_TIME, work).await
}

#[derive(Deserialize)]
struct Paste {
    game: String,
    text: String,
}

pub async fn paste(server: Shared, body: Bytes) -> Reply {
    answer(server, body, |_, Paste { game, text }, context| {
        Ok(study::read_paste(&text, &position_request::game(&game)?, STUDY_GAMES, context)?)
    })
    .await
}

#[derive(Deserialize)]
struct Tree {
    game: String,
    position: Option<String>,
    nodes: Vec<TreeNode>,
    #[serde(default)]
    earlier_moves: u16,
}

pub async fn labels(server: Shared, body: Bytes) -> Reply {
    answer(server, body, |_, Tree { game, position, nodes, earlier_moves }, _| {
        let (game, start) = PositionRequest::new(game, position, Vec::new()).open()?;
        Ok(json!({ "labels": study::labels(&game, start, &nodes, earlier_moves.into())? }))
    })
    .await
}

#[derive(Deserialize)]
struct Games {
    games: Vec<StudyGame>,
    format: Option<String>,
}

pub async fn write(server: Shared, body: Bytes) -> Reply {
    answer(server, body, |_, Games { games, format }, context| {
        Ok(study::write_games(games, format.as_deref(), context)?)
    })
    .await
}

/// Its place is spelled out, since flattening would keep a second copy of all the games.
#[derive(Deserialize)]
struct Search {
    game: String,
    position: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// Without these, the server's own files are searched.
    games: Option<Vec<StudyGame>>,
    name: Option<String>,
    side: Option<String>,
}

type Records = Box<dyn Iterator<Item = Result<Record>>>;

impl Search {
    fn open(self, server: &Server) -> Result<(AnyGame, AnyPosition, Records, Opponent)> {
        let (game, position) = PositionRequest::new(self.game, self.position, self.moves).open()?;
        let unreadable = |error| {
            server.audience.summary(error, &format!("the files of {} cannot be read", quoted(game.spec())))
        };
        let records: Records = match self.games {
            Some(games) => Box::new(games.into_iter().map(StudyGame::record)),
            None => Box::new(server.games.records(&game).map_err(unreadable)?),
        };
        Ok((game, position, records, Opponent { name: self.name, side: self.side }))
    }
}

pub async fn find(server: Shared, body: Bytes) -> Reply {
    answer(server, body, |server, search: Search, context| {
        let whole = search.games.is_none().then_some(FOUND_GAMES);
        let (game, position, records, opponent) = search.open(server)?;
        Ok(study::find_games(&game, &position, records, opponent.name.as_deref(), whole, context)?)
    })
    .await
}

pub async fn explore(server: Shared, body: Bytes) -> Reply {
    answer(server, body, |server, search: Search, context| {
        let (game, position, records, opponent) = search.open(server)?;
        Ok(study::explore_games(&game, &position, records, &opponent, context)?)
    })
    .await
}
