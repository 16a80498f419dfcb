//! What each move of a game lost.

mod answer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use plyforge_analysis::review::Review;
use plyforge_analysis::{Replayed, words};
use plyforge_arena::report::{ReviewReport, review_html};
use plyforge_core::{Result, Seat};
use plyforge_files::{Draft, Mark};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPlayer, AnyPosition};
use serde::Serialize;

use self::answer::{Annotation, ReviewAnswer};
use crate::outputs::{Force, marked_draft};
use crate::{Context, Error, parse};

/// The time for each move, unless a time or a depth is given.
const USUAL_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct ReviewOptions {
    /// The time for each move [default: 500ms, unless there is a --depth]
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub time: Option<Duration>,
    /// The moves to look ahead. Without --time, the result is the same on every run
    #[arg(long, value_name = "N", value_parser = parse::depth)]
    pub depth: Option<u32>,
    /// Threads to search with [default: one for each core, or one with --depth]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// The search's table in megabytes, if not the usual size.
    #[arg(skip)]
    pub hash: Option<usize>,
    /// Seeds the search's random choices. The default is 0.
    #[arg(skip)]
    pub seed: Option<u64>,
}

impl ReviewOptions {
    /// The player that scores the moves.
    fn player(&self, game: &AnyGame) -> Result<AnyPlayer> {
        let time = self.time.or(self.depth.is_none().then_some(USUAL_TIME));
        let options = [
            time.map(|time| format!(",time={}ms", time.as_millis())),
            self.depth.map(|depth| format!(",depth={depth}")),
            self.threads.map(|threads| format!(",threads={threads}")),
            self.hash.map(|hash| format!(",hash={hash}")),
        ];
        let spec = format!("best:book=no{}", String::from_iter(options.into_iter().flatten()));
        let mut player = game.player(&spec)?;
        player.new_game(self.seed.unwrap_or(0));
        Ok(player)
    }
}

/// The review of the game on a board.
#[derive(Serialize)]
pub struct BoardReview {
    #[serde(flatten)]
    answer: ReviewAnswer,
    /// The turning point, in a sentence.
    summary: String,
}

/// Reviews the moves that led to a position, but for the first `opening_plies`, and annotates each. It works from the
/// last move to the first, and `on_move` is told each one's number. If it is stopped, the first moves are missing.
pub fn review_position(
    game: &AnyGame,
    last: &AnyPosition,
    opening_plies: usize,
    options: &ReviewOptions,
    context: &Context,
    on_move: &dyn Fn(usize),
) -> Result<BoardReview> {
    let review = Review::new(game, last, opening_plies, &mut options.player(game)?, &context.watch, on_move)?;
    let mut answer = ReviewAnswer::new(&review, &game.seat_names());
    let report = ReviewReport { heading: String::new(), names: game.seat_names(), review };
    for (row, choice) in answer.moves.iter_mut().zip(&report.review.choices) {
        let lead = game.plugin.unit.lead(choice.played.1);
        row.annotation = Some(Annotation { lead, comment: report.comment(choice) });
    }
    Ok(BoardReview { answer, summary: report.turning_point() })
}

/// The review of a recorded game.
#[derive(Serialize)]
pub struct RecordReview {
    /// The game's number in its file.
    pub number: u64,
    /// How it ended.
    pub payoffs: Option<Vec<f64>>,
    #[serde(flatten)]
    answer: ReviewAnswer,
    /// The same, for writing as sentences and tables.
    #[serde(skip)]
    pub report: ReviewReport,
}

/// Reviews a recorded game, which has been replayed without an error.
pub fn review_record(
    replayed: &Replayed,
    number: u64,
    options: &ReviewOptions,
    context: &Context,
) -> Result<RecordReview> {
    let on_move = |number| context.watch.set_note(format!("move {number}"));
    let Replayed { game, position, record, .. } = replayed;
    let mut player = options.player(game)?;
    let review = Review::new(game, position, record.opening_plies(), &mut player, &context.watch, &on_move)?;
    let names = names(replayed);
    Ok(RecordReview {
        number,
        payoffs: replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec()),
        answer: ReviewAnswer::new(&review, &names),
        report: ReviewReport { heading: words::played_game(replayed, number), names, review },
    })
}

/// The players' names or, where those do not tell them apart, the seats'.
fn names(replayed: &Replayed) -> Vec<String> {
    let known = replayed.names();
    let name = |seat: usize| {
        let name = known
            .get(seat)
            .filter(|&name| *name != "?" && known.iter().filter(|&other| other == name).count() == 1);
        name.map_or_else(|| replayed.game.seat_name(Seat::new(seat)), |name| (*name).to_owned())
    };
    (0..replayed.game.seats()).map(name).collect()
}

/// A page of reviews, whose file is claimed before the work starts.
pub struct ReviewPage {
    draft: Draft,
    mark: Mark,
    title: String,
    reviews: Vec<ReviewReport>,
}

impl ReviewPage {
    /// Claims `path` for the reviews of a game's records, which may come from the file `source`.
    pub fn new(path: &Path, game: &AnyGame, source: Option<&PathBuf>, force: Force) -> Result<Self, Error> {
        let mark = Mark::new("review", game.spec());
        let draft = marked_draft(&mut force.outputs().reading(source), path, "page", &mark, "")?;
        let name = source.and_then(|source| source.file_name());
        let title = format!("Review of {}", name.map_or("a game".into(), |name| name.to_string_lossy()));
        Ok(ReviewPage { draft, mark, title, reviews: Vec::new() })
    }

    /// Adds the review of a game.
    pub fn add(&mut self, replayed: &Replayed, review: &RecordReview) {
        self.reviews.push(review.report.clone().with_public_names(&replayed.names()));
    }

    /// Writes the page, unless it has no review.
    pub fn finish(mut self) -> Result<(), Error> {
        if !self.reviews.is_empty() {
            self.draft.write(review_html(&self.title, &self.mark.text(), &self.reviews))?;
            self.draft.finish()?;
        }
        Ok(())
    }
}
