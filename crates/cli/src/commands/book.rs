//! `plyforge book`.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use clap::builder::RangedU64ValueParser;
use plyforge_core::InputError;
use plyforge_core::printable;
use plyforge_engine::book::{Book, BookMove, Counting, Origin, Page, Reader, Tallied, grow, solve, tally};
use plyforge_engine::{AnyGame, PlayerSpec};
use plyforge_files::Draft;
use serde_json::json;

use crate::console::{Console, Status};
use crate::show::numbers::{count, signed};
use crate::show::table::{row, table};
use plyforge_api::outputs::Force;
use plyforge_api::position::PositionOptions;
use plyforge_api::position::Subject;
use plyforge_engine::json::{book_page, merged};

#[derive(Subcommand)]
pub enum Arguments {
    /// Make a book from files of games or, without any, from a player's search or the solver
    Build(Build),
    /// Show a book's moves in a position
    Show(Show),
}

#[derive(clap::Args)]
pub struct Build {
    /// The game, such as othello
    game: String,
    /// Files of games, in any of its formats
    files: Vec<PathBuf>,
    /// The book's file
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The turns of each game that go into the book [default: 24]
    #[arg(long, value_name = "N", requires = "files", value_parser = plyforge_api::parse::depth)]
    plies: Option<u32>,
    /// Leave out the positions that fewer games reached
    #[arg(long, value_name = "N", requires = "files")]
    min_games: Option<u32>,
    /// Who analyses [default: best]
    #[arg(long, short, value_name = "PLAYER", conflicts_with = "files")]
    player: Option<String>,
    /// The positions in which it scores every move [default: 200]
    #[arg(long, value_name = "N", conflicts_with = "files", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    positions: Option<usize>,
    /// Solve for perfect play from the start, going on from the book's file if it is there
    #[arg(long, conflicts_with_all = ["files", "player", "positions"])]
    solve: bool,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args)]
pub struct Show {
    /// The game, such as othello
    game: String,
    /// The book's file [default: the book that comes with the game]
    book: Option<PathBuf>,
    #[command(flatten)]
    typed: PositionOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> anyhow::Result<Status> {
    match arguments {
        Arguments::Build(arguments) => build(arguments, console),
        Arguments::Show(arguments) => show(arguments, console),
    }
}

fn build(
    Build { game, files, out, plies, min_games, player, positions, solve: solves, force }: &Build,
    console: &Console,
) -> anyhow::Result<Status> {
    let (game, name, watch) = (AnyGame::new(game)?, out.to_string_lossy(), &console.watch);
    let player = PlayerSpec::parse(player.as_deref().unwrap_or("best"))?;
    // The solver's books are a kind of their own: they take hours, and --solve goes on from one.
    let kind = format!(
        "a book from {} for {}",
        if *solves { "the solver" } else { "records or a search" },
        game.spec()
    );
    let is_own = |path: &Path| {
        Book::origin_of(path, game.spec()).is_some_and(|origin| (origin == Origin::Solver) == *solves)
    };
    let has_own = force.outputs().reading(files).reading(player.files()?).claim(out, &kind, is_own)?;
    let (mut draft, skipped) = (Draft::new(out)?, Cell::new(0u64));
    let (book, games) = if *solves {
        let mut checkpoint = |book: &Book| {
            // A pipe or a device can be written only once.
            if (out.is_file() || !out.exists())
                && let Err(error) = Draft::replace(out, book.write())
            {
                console.warn(&error.to_string());
            }
        };
        let unfinished = has_own.then_some(out.as_path());
        (console.working("", || solve(&game, unfinished, watch, &mut checkpoint))?, None)
    } else if files.is_empty() {
        (console.working("", || grow(&game, &player, positions.unwrap_or(200), watch))?, None)
    } else {
        let complain = |error: InputError| {
            console.tell(&printable(&format!("error: {error}")));
            skipped.update(|count| count + 1);
        };
        let counting = Counting {
            files,
            plies: plies.unwrap_or(24) as usize,
            least_games: min_games.unwrap_or(1),
            watch,
            complain: &complain,
        };
        let Tallied { book, games } = console.working("", || tally(&game, &counting))?;
        (book, Some(games))
    };
    // A search that is cut short has still made a book, but it is no match for one that is there.
    if watch.is_stopped() && (games.is_some() || out.exists() && !solves || book.positions() == 0) {
        return Ok(console.finish());
    }
    if book.positions() == 0 {
        return Err(InputError::new("there is nothing to put in the book").into());
    }
    draft.write(book.write()).and_then(|()| draft.finish())?;
    let from = games.map(|games| format!(" from {} games", count(games))).unwrap_or_default();
    console.answer(
        || json!({ "book": name, "positions": book.positions(), "games": games, "skipped": skipped.get() }),
        || printable(&format!("{} positions{from}, in {name}", count(book.positions() as u64))),
    )?;
    Ok(if skipped.get() > 0 { Status::BadInput } else { console.finish() })
}

fn show(Show { game, book, typed }: &Show, console: &Console) -> anyhow::Result<Status> {
    let game = AnyGame::new(game)?;
    let position = typed.read(&game)?;
    let page = Reader::open(&game, book.as_deref())?.page(&position)?;
    let Page { origin, opening, ref moves } = page;
    let as_json = || merged([json!(Subject::new(&position, None)), book_page(&page)]);
    let as_text = || {
        let score = |score: f64| match origin {
            Origin::Records => format!("{:.1}%", 100.0 * score),
            Origin::Search => format!("{score:+.2}"),
            Origin::Solver => signed(score),
        };
        let line = |it: &BookMove| {
            let games = it.games.map_or("-".to_owned(), |games| count(games.into()));
            let outcome = it.outcome.filter(|_| origin != Origin::Solver);
            let score = outcome.map(|outcome| outcome.name().to_owned()).or(it.score.map(score));
            row![it.mv, games, score.as_deref().unwrap_or("-"), it.opening.unwrap_or_default()]
        };
        let heading =
            row!["move", "games", format!("score for {}", game.seat_name(position.viewpoint())), "name"];
        let rows = match moves.is_empty() {
            true => "The book has no move here.".to_owned(),
            false => table("<>><", [heading].into_iter().chain(moves.iter().map(line))),
        };
        opening.map(|name| format!("Opening: {name}\n")).unwrap_or_default() + &rows
    };
    console.answer(as_json, as_text).map(|()| Status::Done)
}
