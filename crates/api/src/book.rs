//! Making an opening book, and looking into one.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use plyforge_analysis::book::{
    Counting, Tallied, check_searchable, grow, solve, solve_every_position, tally,
};
use plyforge_core::{Error, InputError, Result, ensure};
use plyforge_files::Draft;
use plyforge_records::book::{Book, Origin};
use plyforge_registry::book::{Page, Reader};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::AnyPosition;
use serde::Serialize;

use crate::collection::{Collection, Fault, GamePlace, GameSelection, StoredGame};
use crate::outputs::Force;
use crate::position::Subject;
use crate::{Context, parse};

#[derive(clap::Args)]
#[allow(missing_docs)]
pub struct BookOptions {
    /// Files of games, in any of its formats
    pub files: Vec<PathBuf>,
    /// Only this player's games, whatever the name's case, accents and order of words
    #[arg(long = "name", value_name = "PLAYER", requires = "files")]
    pub names: Vec<String>,
    /// The book's file
    #[arg(long, short, value_name = "FILE")]
    pub out: PathBuf,
    /// The turns of each game that go into the book [default: 24]; with --solve, solve every position of up to so many
    #[arg(long, value_name = "N", value_parser = parse::depth)]
    pub plies: Option<u32>,
    /// Leave out the positions that fewer games reached
    #[arg(long, value_name = "N", requires = "files")]
    pub min_games: Option<u32>,
    /// Who analyses, led by the lines in any files [default: best, if there are no files]
    #[arg(long, short, value_name = "PLAYER")]
    pub player: Option<String>,
    /// The positions in which it scores every move [default: 200]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    pub positions: Option<usize>,
    /// Solve for perfect play from the start, going on from the book's file if it is there
    #[arg(long, conflicts_with_all = ["files", "player", "positions"])]
    pub solve: bool,
    #[command(flatten)]
    pub force: Force,
}

/// A book that has been written.
#[derive(Serialize)]
pub struct BookAnswer {
    /// Its path.
    pub book: String,
    /// The positions in it.
    pub positions: usize,
    /// The games that it was made from, if it was made from records.
    pub games: Option<u64>,
    /// The games that were left out.
    pub skipped: u64,
}

/// Makes a book and writes it, unless it is stopped too soon. `on_skipped` hears why each game is left out.
pub fn build(
    game: &AnyGame,
    options: &BookOptions,
    context: &Context,
    on_skipped: &dyn Fn(InputError),
) -> Result<Option<BookAnswer>, Error> {
    let BookOptions { files, names, out, plies, min_games, player, positions, solve: solves, force } =
        options;
    ensure!(plies.is_none() || *solves || !files.is_empty(), "--plies needs files of games, or --solve");
    let searches = files.is_empty() || player.is_some() || positions.is_some();
    let (player, watch) = (PlayerSpec::parse(player.as_deref().unwrap_or("best"))?, &context.watch);
    // The solver's books are a kind of their own: they take hours, and --solve goes on from one.
    let origin = match (solves, plies) {
        (true, Some(plies)) => format!("of every position of {plies} moves"),
        (true, None) => "from the solver".to_owned(),
        (false, _) => "from records or a search".to_owned(),
    };
    let kind = format!("a book {origin} for {}", game.spec());
    let exact_scores = |path: &Path| Book::open(game.spec(), path).ok().and_then(|book| book.exact);
    let is_own = |path: &Path| {
        Book::origin_of(path, game.spec()).is_some_and(|origin| (origin == Origin::Solver) == *solves)
            && (!solves || exact_scores(path).map(|scores| scores.plies) == *plies)
    };
    let has_own = force.outputs().reading(files).reading(player.files()?).claim(out, &kind, is_own)?;
    let (mut draft, skipped) = (Draft::new(out)?, Cell::new(0u64));
    let (book, games) = if *solves {
        let mut checkpoint = |book: &Book| {
            // A pipe or a device can be written only once.
            if (out.is_file() || !out.exists())
                && let Err(error) = Draft::replace(out, book.write())
            {
                context.warn(&error.to_string());
            }
        };
        let unfinished = has_own.then_some(out.as_path());
        let book = match *plies {
            Some(plies) => {
                solve_every_position(game, plies, unfinished.and_then(exact_scores), watch, &mut checkpoint)
            }
            None => solve(game, unfinished, watch, &mut checkpoint),
        };
        (book?, None)
    } else {
        let complain = |place: GamePlace, error: InputError| {
            on_skipped(error.at(GamePlace { needs_file: true, ..place }));
            skipped.update(|count| count + 1);
        };
        let (plies, least_games) = (plies.unwrap_or(24) as usize, min_games.unwrap_or(1));
        let counting = Counting { plies, least_games, watch };
        let selection = GameSelection { files: files.clone(), numbers: Vec::new(), names: names.clone() };
        let records = Collection::new(game, &selection, context).map(|stored| match stored {
            Ok(StoredGame { place, record }) => Ok((place, record)),
            Err(Fault::Game(place, error)) => Ok((place, Err(error))),
            Err(Fault::Input(error)) => Err(error),
        });
        if searches {
            check_searchable(game)?;
        }
        let Tallied { book: played, games } = tally(game, records, &counting, complain)?;
        ensure!(files.is_empty() || games > 0 || watch.is_stopped(), "there is nothing to put in the book");
        let book =
            if searches { grow(game, &player, positions.unwrap_or(200), &played, watch)? } else { played };
        (book, (!files.is_empty()).then_some(games))
    };
    // A search that is cut short has still made a book, but it is no match for one that is there.
    let has_work = book.exact.is_some() || book.entries().iter().any(|it| it.1.games > 0);
    if watch.is_stopped() && (!searches || out.exists() && !solves || !has_work) {
        return Ok(None);
    }
    ensure!(book.positions() != 0 || watch.is_stopped(), "there is nothing to put in the book");
    draft.write(book.write()).and_then(|()| draft.finish())?;
    let positions = book.positions();
    Ok(Some(BookAnswer { book: out.to_string_lossy().into(), positions, games, skipped: skipped.get() }))
}

/// What a book says of a position.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct PageAnswer {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub page: Page,
}

/// Looks a position up in the book in a file, or else in the one that comes with the game.
pub fn show(game: &AnyGame, book: Option<&Path>, position: &AnyPosition) -> Result<PageAnswer> {
    Ok(PageAnswer { subject: Subject::new(position, None), page: Reader::open(game, book)?.page(position)? })
}
