//! Playing a tournament's games on a cluster. They come back to the same collector as a thread's do.

use std::time::Duration;

use plyforge_core::{InputError, MAX_SEATS, Payoffs, Seat};
use plyforge_engine::cluster::{Farm, Job, PackedPlayer, Site};
use plyforge_engine::{AnyGame, PackedPosition, catalogue};
use plyforge_protocols::{Cause, Fault};
use plyforge_search::{AnyPosition, GameClock, GameVisitor, Playable, Watch};
use serde::{Deserialize, Serialize};

use super::collector::Collector;
use super::plan::Queue;
use super::referee::Referee;
use super::workers::Batch;
use super::{Entrant, Tournament};
use crate::openings::Openings;
use crate::played::{Line, Played};
use crate::schedule::Fixture;
use crate::{Error, Settings};

/// The job of playing a tournament's games: all that a referee knows.
#[derive(Serialize, Deserialize)]
pub struct Fixtures {
    game: String,
    /// With their names, by their numbers in the roster.
    entrants: Vec<(PackedPlayer, String)>,
    openings: Option<Vec<PackedPosition>>,
    plies: u32,
    seed: u64,
    time: Option<Duration>,
    clock: Option<(Duration, Duration)>,
}

/// A game, with its place in the order of play.
#[derive(Serialize, Deserialize)]
pub struct Booking(u64, Fixture);

/// How a game went.
#[derive(Serialize, Deserialize)]
pub struct Scoresheet {
    booking: Booking,
    payoffs: Vec<f64>,
    thinking: [u64; MAX_SEATS],
    start: u32,
    line: Line,
    /// The seat, the cause, the detail and the error output.
    forfeit: Option<(usize, [String; 3])>,
}

impl Scoresheet {
    fn of(booking: Booking, Played { payoffs, thinking, start, line, forfeit, .. }: Played) -> Scoresheet {
        let forfeit = forfeit.map(|forfeit| {
            let (seat, Fault { cause, detail, errors }) = *forfeit;
            (seat.index(), [cause.name().to_owned(), detail, errors])
        });
        Scoresheet { booking, payoffs: payoffs.as_slice().to_vec(), thinking, start, line, forfeit }
    }

    fn read(self) -> (u64, Played) {
        let Scoresheet {
            booking: Booking(place, Fixture { id, players, .. }), thinking, start, line, ..
        } = self;
        let forfeit = self.forfeit.map(|(seat, [cause, detail, errors])| {
            Box::new((
                Seat::new(seat),
                Fault { cause: Cause::named(&cause).unwrap_or(Cause::Crash), detail, errors },
            ))
        });
        let payoffs = Payoffs::new(&self.payoffs);
        (place, Played { id, number: None, players, payoffs, thinking, start, line, forfeit })
    }
}

impl Fixtures {
    pub(super) fn of<G: Playable>(
        tournament: &Tournament<G>,
        referee: &Referee<G>,
    ) -> Result<Fixtures, InputError> {
        let pack = |&(entrant, name): &(&Entrant<G>, &str)| {
            let spec =
                entrant.spec().ok_or_else(|| InputError::new("a cluster needs players that have specs"))?;
            Ok((PackedPlayer::of(spec)?, name.to_owned()))
        };
        let openings = tournament.openings.as_ref().map(|positions| {
            positions
                .iter()
                .map(|position| PackedPosition::of(&AnyPosition::erase(position.clone())))
                .collect()
        });
        Ok(Fixtures {
            game: tournament.game.spec(),
            entrants: referee.entrants.iter().map(pack).collect::<Result<_, InputError>>()?,
            openings,
            plies: referee.openings.plies,
            seed: referee.seed,
            time: referee.settings.time,
            clock: referee.settings.clock.map(|clock| (clock.left, clock.increment)),
        })
    }
}

impl Job for Fixtures {
    const KIND: &str = "fixtures";
    type Part = Vec<Booking>;
    type Answer = Vec<Scoresheet>;

    fn run(self, bookings: Vec<Booking>, site: &Site) -> Result<Vec<Scoresheet>, InputError> {
        catalogue::visit(&self.game, Task(&self, bookings, site))?
    }
}

struct Task<'a>(&'a Fixtures, Vec<Booking>, &'a Site<'a>);

impl GameVisitor for Task<'_> {
    type Output = Result<Vec<Scoresheet>, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let (Task(brief, bookings, site), any) = (self, AnyGame::new(&game.spec())?);
        let unpack = |packed: &PackedPosition| {
            packed
                .unpack(&any)?
                .typed()
                .cloned()
                .ok_or_else(|| InputError::new("an opening is of another game"))
        };
        let given = brief.openings.as_ref().map(|all| all.iter().map(unpack).collect::<Result<Vec<_>, _>>());
        let mut openings = Openings::new(&game, given.transpose()?.as_deref(), Some(brief.plies))?;
        openings.seed(brief.seed);
        let entrants = brief.entrants.iter().map(|(player, _)| player.unpack(site).map(Entrant::listed));
        let entrants = entrants.collect::<Result<Vec<_>, _>>()?;
        let settings = Settings {
            time: brief.time,
            clock: brief.clock.map(|(left, increment)| GameClock::new(left, increment)),
            watch: site.watch.clone(),
            ..Settings::default()
        };
        let referee = Referee {
            entrants: entrants.iter().zip(brief.entrants.iter().map(|entrant| entrant.1.as_str())).collect(),
            openings: &openings,
            seed: brief.seed,
            settings: &settings,
        };
        let mut table = referee.table(&[]);
        let play = |booking: Booking| {
            let game = table(&booking.1)?.ok_or_else(|| InputError::new("a task was stopped"))?;
            Ok(Scoresheet::of(booking, game))
        };
        bookings.into_iter().map(play).collect()
    }
}

/// Plays the queue, until it ends, the collector has had enough, or something fails.
pub(super) fn work(
    mut farm: Farm<Fixtures>,
    queue: &Queue,
    collector: &mut Collector,
    watch: &Watch,
) -> Result<(), Error> {
    let mut places = 0..queue.games;
    while !collector.is_decided() && !watch.is_stopped() {
        while let Some(lot) = farm.next_lot(places.end - places.start) {
            let open = places.by_ref().filter_map(|place| Some(Booking(place, queue.get(place)?)));
            let bookings = Vec::from_iter(open.take(lot as usize));
            if !bookings.is_empty() {
                farm.submit(bookings.len() as u64, &bookings)?;
            }
        }
        if farm.is_idle() {
            break;
        }
        let (places, games) = farm.wait()?.into_iter().flatten().map(Scoresheet::read).unzip();
        collector.take(Batch { places, games }, queue)?;
    }
    Ok(())
}
