//! Writing a page for each entrant, and their marks.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use plyforge_analysis::review::Review;
use plyforge_arena::Standings;
use plyforge_arena::report::{Archive, Feedback, GameRecord, ShownGame};
use plyforge_core::{Error, Result, ensure};
use plyforge_files::{Draft, Mark, Outputs, quoted_path};
use plyforge_registry::AnyGame;
use plyforge_search::Watch;
use rayon::prelude::*;

use crate::Context;

/// Ctrl-C is passed on to the searches this soon.
const POLL_PERIOD: Duration = Duration::from_millis(50);

/// The feedback that is being collected for a folder, whose files have been claimed.
pub(super) struct FeedbackFolder {
    folder: PathBuf,
    feedback: Feedback,
    game: AnyGame,
    mark: Mark,
}

/// The spec of the player that scores the moves. It has no limit of time, so that marks do not depend on the machine.
fn reviewer(game: &AnyGame, depth: Option<u32>) -> String {
    let needs_expectimax = game.seats() > 2 || game.start().has_chance();
    let limits = match depth {
        // Here `best` is a Monte Carlo search, which would ignore the depth and think for a second.
        Some(depth) if needs_expectimax && game.plugin.interpreted.is_some() => {
            return format!("expectimax:depth={depth}");
        }
        Some(depth) => format!("depth={depth}"),
        None if needs_expectimax => "depth=2,nodes=2000".to_owned(),
        None => "depth=6,nodes=20000".to_owned(),
    };
    format!("best:book=exact,threads=1,hash=8,{limits}")
}

impl FeedbackFolder {
    /// Claims the files that the entrants of these results will get.
    pub fn claim(folder: &Path, archive: &Archive, outputs: &mut Outputs) -> Result<FeedbackFolder, Error> {
        ensure!(folder.is_dir() || !folder.exists(), "{} is a file; name a folder", quoted_path(folder));
        let (feedback, game) = (Feedback::new(archive), archive.game.clone());
        let mark = Mark::new("feedback", game.spec());
        std::fs::create_dir_all(folder).map_err(|error| {
            Error::Failed(format!("cannot make the folder {}: {error}", quoted_path(folder)))
        })?;
        for file in feedback.files().chain([Feedback::MARKS]) {
            outputs.claim(&folder.join(file), &format!("a file {}", mark.description()), |path| {
                mark.is_on(path)
            })?;
        }
        Ok(FeedbackFolder { folder: folder.to_owned(), feedback, game, mark })
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.feedback.add(record);
    }

    /// Reviews the games, and writes the files. If it is stopped meanwhile, it writes none.
    pub fn finish(
        self,
        title: &str,
        standings: &Standings,
        depth: Option<u32>,
        context: &Context,
    ) -> Result<(), Error> {
        let FeedbackFolder { folder, feedback, mark, .. } = &self;
        let reviews = self.review(depth, context)?;
        if context.watch.is_stopped() {
            context.inform("No feedback has been written.");
            return Ok(());
        }
        let write = |file: &str, text: String| {
            let mut draft = Draft::marked(&folder.join(file), mark.clone())?;
            draft.write(text).and_then(|()| draft.finish())
        };
        let mark = mark.text();
        for (file, page) in feedback.files().zip(feedback.pages(title, &mark, standings, &reviews)) {
            context.watch.set_note(format!("writing {file}"));
            write(file, page)?;
        }
        write(Feedback::MARKS, feedback.marks(&mark, standings, &reviews))?;
        let (pages, marks) = (feedback.files().count(), Feedback::MARKS);
        context
            .inform(&format!("{} has {marks} and the pages of the entrants: {pages}.", quoted_path(folder)));
        Ok(())
    }

    fn review(&self, depth: Option<u32>, context: &Context) -> Result<Vec<Review>> {
        let (games, spec, done) = (self.feedback.games(), reviewer(&self.game, depth), AtomicUsize::new(0));
        // The searches have a watch of their own, or their notes would hide how far the whole review has come.
        let searches = Watch::default();
        context.watch.set_note(format!("0 of {} games reviewed", games.len()));
        let review = |ShownGame { position, opening_plies, .. }: &ShownGame| {
            let mut player = self.game.player(&spec)?;
            player.new_game(0);
            let review = Review::new(&self.game, position, *opening_plies, &mut player, &searches, &|_| ());
            let done = done.fetch_add(1, Relaxed) + 1;
            context.watch.set_note(format!("{done} of {} games reviewed", games.len()));
            review
        };
        std::thread::scope(|scope| {
            let (_working, ended) = channel::<()>();
            let searches = &searches;
            // Without this thread, the review stops between two games.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while !context.watch.is_stopped()
                    && ended.recv_timeout(POLL_PERIOD) == Err(RecvTimeoutError::Timeout)
                {}
                searches.stop();
            });
            games.par_iter().with_max_len(1).filter(|_| !context.watch.is_stopped()).map(review).collect()
        })
    }
}
