//! A book from records: how often each position was reached, and how the games then ended.

use std::collections::HashMap;
use std::path::PathBuf;

use plyforge_core::{InputError, Turn, quoted};
use plyforge_records::book::{Book, Entry, Origin, key};
use plyforge_search::{GameVisitor, Playable, Watch};
use rayon::prelude::*;

use crate::{AnyGame, Replayed, catalogue};

/// Games are replayed this many at a time.
const LOT: usize = 2048;

/// What is to be counted.
pub struct Counting<'a> {
    /// Files of games.
    pub files: &'a [PathBuf],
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
pub fn tally(game: &AnyGame, counting: &Counting) -> Result<Tallied, InputError> {
    catalogue::visit(game.spec(), Count(game, counting))?
}

struct Count<'a>(&'a AnyGame, &'a Counting<'a>);

/// The key of each of a game's first positions, with the share of first place of whoever moved there.
fn visits<G: Playable>(
    game: &G,
    replayed: Replayed,
    plies: usize,
) -> Result<Vec<(u64, Option<f64>)>, InputError> {
    let (payoffs, spec) = (replayed.payoffs(), replayed.position.game_spec());
    replayed.error.map_or(Ok(()), Err)?;
    let position = replayed.position.typed::<G>().filter(|_| spec == game.spec());
    let states = position
        .ok_or_else(|| InputError::new(format!("it is a game of {spec}, not {}", game.spec())))?
        .states();
    let (mut visits, mut turns) = (vec![(key(game, &states[0]), None)], 0);
    for pair in states.windows(2) {
        let mover = if let Turn::Seat(seat) = game.turn(&pair[0]) { Some(seat) } else { None };
        turns += usize::from(mover.is_some());
        if turns > plies {
            break;
        }
        let key = key(game, &pair[1]);
        if visits.iter().all(|visit| visit.0 != key) {
            visits.push((key, payoffs.zip(mover).map(|(payoffs, seat)| payoffs.share(seat))));
        }
    }
    Ok(visits)
}

impl GameVisitor for Count<'_> {
    type Output = Result<Tallied, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let Count(any, &Counting { files, plies, least_games, watch, complain }) = self;
        let (mut counts, mut games) = (HashMap::<u64, (u32, u32, f64)>::new(), 0);
        for path in files {
            let (mut records, mut numbers) = (catalogue::read_file(any, path)?, 1u64..);
            let lots = std::iter::repeat_with(|| Vec::from_iter(records.by_ref().take(LOT)));
            for lot in lots.take_while(|lot| !lot.is_empty() && !watch.is_stopped()) {
                let replay = |record| visits(&game, Replayed::new(any, record), plies);
                for (visits, number) in
                    lot.into_par_iter().map(replay).collect::<Vec<_>>().into_iter().zip(&mut numbers)
                {
                    let place = || format!("{}, game {number}", quoted(&path.to_string_lossy()));
                    games += u64::from(visits.is_ok());
                    for (key, share) in
                        visits.map_err(|error| complain(error.at(place()))).unwrap_or_default()
                    {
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
        Ok(Tallied {
            book: Book::new(&game, Origin::Records, format!("{plies} turns of {games} games"), entries),
            games,
        })
    }
}
