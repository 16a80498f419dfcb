//! A book from records: how often each position was reached, and how the games then ended.

use std::collections::HashMap;

use plyforge_core::{InputError, Result, Turn, bail};
use plyforge_records::Record;
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_registry::AnyGame;
use plyforge_search::Watch;
use rayon::prelude::*;

use crate::Replayed;

/// Games are replayed this many at a time.
const BATCH: usize = 2048;

/// What is to be counted.
pub struct Counting<'a> {
    /// The turns of each game that count.
    pub plies: usize,
    /// A position that fewer games reached is left out.
    pub least_games: u32,
    /// Stops the work.
    pub watch: &'a Watch,
}

/// A book, and the games that it was made from.
#[allow(missing_docs)]
pub struct Tallied {
    pub book: Book,
    pub games: u64,
}

/// Makes the book. Each record comes with its place, which `complain` is given with the reason if the game is left out.
pub fn tally<Place>(
    game: &AnyGame,
    mut records: impl Iterator<Item = Result<(Place, Result<Record>)>>,
    counting: &Counting,
    complain: impl Fn(Place, InputError),
) -> Result<Tallied> {
    let &Counting { plies, least_games, watch } = counting;
    let (mut counts, mut games) = (HashMap::<u64, (u32, u32, f64)>::new(), 0);
    while !watch.is_stopped() {
        let (places, batch): (Vec<_>, Vec<_>) = records.by_ref().take(BATCH).collect::<Result<_>>()?;
        if batch.is_empty() {
            break;
        }
        let replay = |record| visits(game, Replayed::main_line(game, record), plies);
        let replayed: Vec<_> = batch.into_par_iter().map(replay).collect();
        for (visits, place) in replayed.into_iter().zip(places) {
            games += u64::from(visits.is_ok());
            for (key, share) in visits.map_err(|error| complain(place, error)).unwrap_or_default() {
                let (games, results, shares) = counts.entry(key).or_default();
                (*games, *results) = (*games + 1, *results + u32::from(share.is_some()));
                *shares += share.unwrap_or(0.0);
            }
        }
        watch.set_note(format!("{games} games"));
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
