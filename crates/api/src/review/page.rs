//! Reviews as one HTML page.

use std::path::{Path, PathBuf};

use plyforge_analysis::Replayed;
use plyforge_analysis::review::Totals;
use plyforge_arena::report::{ReviewReport, TotalsReport, review_html};
use plyforge_core::Error;
use plyforge_files::{Draft, Mark};
use plyforge_registry::AnyGame;

use super::recorded::{RecordReview, no_totals};
use crate::outputs::{Force, marked_draft};

/// A page of reviews, whose file is claimed before the work starts.
pub struct ReviewPage {
    draft: Draft,
    mark: Mark,
    title: String,
    totals: Totals,
    reviews: Vec<ReviewReport>,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl ReviewPage {
    /// Claims `path` for the reviews of a game's records, which may come from the files `sources`.
    pub fn new<'a>(
        path: &Path,
        game: &AnyGame,
        sources: impl IntoIterator<Item = &'a PathBuf>,
        force: Force,
    ) -> Result<Self, Error> {
        let (mark, sources) = (Mark::new("review", game.spec()), Vec::from_iter(sources));
        let draft = marked_draft(&mut force.outputs().reading(sources.clone()), path, "page", &mark, "")?;
        let title = match sources[..] {
            [] => "Review of a game".to_owned(),
            [only] => format!("Review of {}", file_name(only)),
            _ => format!("Review of {} files", sources.len()),
        };
        Ok(ReviewPage { draft, mark, title, totals: no_totals(game), reviews: Vec::new() })
    }

    /// Adds the review of a game.
    pub fn add(&mut self, replayed: &Replayed, review: &RecordReview) {
        let mut report = review.report.clone().with_public_names(&replayed.names());
        if let Some(file) = &review.file {
            report.heading = format!("{}: {}", file_name(Path::new(file)), report.heading);
        }
        self.reviews.push(report.with_diagrams(&replayed.game, &replayed.position));
        review.add_to(&mut self.totals);
    }

    /// Writes the page, unless it has no review.
    pub fn finish(mut self) -> Result<(), Error> {
        if !self.reviews.is_empty() {
            let totals = TotalsReport(self.totals).with_public_names();
            self.draft.write(review_html(&self.title, &self.mark.text(), &totals, &self.reviews))?;
            self.draft.finish()?;
        }
        Ok(())
    }
}
