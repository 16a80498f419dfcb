//! A book from records: how often each position was reached, and how the games then ended.

use std::collections::HashMap;
use std::path::PathBuf;

use plyforge_core::{InputError, Result, Turn, bail};
use plyforge_files::quoted_path;
use plyforge_files::text::TextEncoding;
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_registry::AnyGame;
use plyforge_search::Watch;
use rayon::prelude::*;

use crate::Replayed;

/// Games are replayed this many at a time.
const BATCH: usize = 2048;

/// What is to be counted.
pub struct Counting<'a> {
    /// Files of games.
    pub files: &'a [PathBuf],
    /// Their encoding, if it is known.
    pub encoding: Option<TextEncoding>,
    /// The turns of each game that count.
    pub plies: usize,
    /// A position that fewer games reached is left out.
    pub least_games: u32,
    /// Stops the work.
    pub watch: &'a Watch,
    /// Hears of each game that is left out.
    pub complain: &'a dyn Fn(InputError),
}

/// A book, and the games that it was made from.
#[allow(missing_docs)]
pub struct Tallied {
    pub book: Book,
    pub games: u64,
}

/// Makes the book.
pub fn tally(game: &AnyGame, counting: &Counting) -> Result<Tallied> {
    let &Counting { files, encoding, plies, least_games, watch, complain } = counting;
    let (mut counts, mut games) = (HashMap::<u64, (u32, u32, f64)>::new(), 0);
    for path in files {
        let (mut records, mut numbers) = (game.read_file(path, encoding)?, 1u64..);
        let batches = std::iter::repeat_with(|| Vec::from_iter(records.by_ref().take(BATCH)));
        for batch in batches.take_while(|batch| !batch.is_empty() && !watch.is_stopped()) {
            let replay = |record| visits(game, Replayed::new(game, record), plies);
            let replayed: Vec<_> = batch.into_par_iter().map(replay).collect();
            for (visits, number) in replayed.into_iter().zip(&mut numbers) {
                let place = || format!("{}, game {number}", quoted_path(path));
                games += u64::from(visits.is_ok());
                for (key, share) in visits.map_err(|error| complain(error.at(place()))).unwrap_or_default() {
                    let (games, results, shares) = counts.entry(key).or_default();
                    (*games, *results) = (*games + 1, *results + u32::from(share.is_some()));
                    *shares += share.unwrap_or(0.0);
                }
            }
            watch.set_note(format!("{games} games"));
        }
    }
    let entry = |(key, (games, results, shares)): (u64, (u32, u32, f64))| {
        (key, Entry { games, results, score: (shares / f64::from(results.max(1))) as f32 })
    };
    let entries = counts.into_iter().map(entry).filter(|it| it.1.games >= least_games).collect();
    let book = Book::new(game.spec(), Origin::Records, format!("{plies} turns of {games} games"), entries);
    Ok(Tallied { book, games })
}

/// The key of each of a game's first positions, with the share of first place of whoever moved there.
fn visits(game: &AnyGame, replayed: Replayed, plies: usize) -> Result<Vec<(u64, Option<f64>)>> {
    let (payoffs, position) = (replayed.payoffs(), replayed.position);
    replayed.error.map_or(Ok(()), Err)?;
    if replayed.game != *game {
        bail!("it is a game of {}, not {}", replayed.game.spec(), game.spec());
    }
    let (mut visits, mut mover, mut turns) = (Vec::<(u64, Option<f64>)>::new(), None, 0);
    for state in (0..=position.plies()).map(|ply| position.state_at(ply)) {
        let key = game.plugin.rules.book_key(&state)?;
        if visits.iter().all(|visit| visit.0 != key) {
            visits.push((key, payoffs.zip(mover).map(|(payoffs, seat)| payoffs.share(seat))));
        }
        mover = if let Turn::Seat(seat) = state.turn() { Some(seat) } else { None };
        turns += usize::from(mover.is_some());
        if turns > plies {
            break;
        }
    }
    Ok(visits)
}
