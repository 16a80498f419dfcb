//! A match: one table of players, their seats rotated, its games shared among threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use plyforge_core::{InputError, Position, Rng, Turn, quoted};
use plyforge_engine::{MAX_THREADS, PlayerSpec, cores};
use plyforge_search::{Playable, Player, Request, Watch, memory};

use crate::Standings;
use crate::game::{self, Seating};
use crate::openings::Openings;
use crate::standings::Tally;

type Table<G> = Vec<Box<dyn Player<G>>>;
type Maker<G> = Box<dyn Fn() -> Result<Box<dyn Player<G>>, InputError> + Send + Sync>;

struct Entrant<G: Playable> {
    name: String,
    make: Maker<G>,
    threads: usize,
    hash: usize,
}

/// A match to be played. Each opening is played once with every player in every seat, and a game's
/// seed comes from the match's seed and the game's number, so threads do not change the results.
///
/// ```
/// # use plyforge_arena::Match;
/// # use plyforge_core::toys::Ring;
/// let standings = Match::new(Ring).player("alphabeta:depth=6")?.player("random")?.games(10).run()?;
/// assert_eq!(standings.players[0].games, 10);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[must_use]
pub struct Match<G: Playable> {
    game: G,
    entrants: Vec<Entrant<G>>,
    openings: Option<Vec<Position<G>>>,
    random_plies: Option<u32>,
    games: u64,
    seed: u64,
    threads: Option<usize>,
    watch: Watch,
}

impl<G: Playable> Match<G> {
    /// A match of 100 games with seed 0, which has no players yet.
    pub fn new(game: G) -> Self {
        let (entrants, watch) = (Vec::new(), Watch::default());
        Match {
            game,
            entrants,
            openings: None,
            random_plies: None,
            games: 100,
            seed: 0,
            threads: None,
            watch,
        }
    }

    /// Adds the player that a spec names.
    pub fn player(mut self, spec: &str) -> Result<Self, InputError> {
        let (spec, game) = (PlayerSpec::parse(spec)?, self.game.clone());
        let (name, (threads, hash)) = (spec.name().to_owned(), spec.demands()?);
        let make = Box::new(move || spec.build(&game, 1));
        self.entrants.push(Entrant { name, make, threads: threads.unwrap_or(1), hash: hash.unwrap_or(0) });
        Ok(self)
    }

    /// Adds a player of your own. Each thread makes one.
    pub fn own_player<P>(mut self, name: &str, make: impl Fn() -> P + Send + Sync + 'static) -> Self
    where
        P: Player<G> + 'static,
    {
        let make: Maker<G> = Box::new(move || Ok(Box::new(make())));
        self.entrants.push(Entrant { name: name.to_owned(), make, threads: 1, hash: 0 });
        self
    }

    /// Sets the number of games.
    pub fn games(self, games: u64) -> Self {
        Match { games, ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Match { seed, ..self }
    }

    /// Sets how many games are played at once. The default fills the cores.
    pub fn threads(self, threads: usize) -> Self {
        Match { threads: Some(threads), ..self }
    }

    /// Begins the games from these positions, in a seeded order.
    pub fn openings(self, positions: Vec<Position<G>>) -> Self {
        Match { openings: Some(positions), ..self }
    }

    /// Sets how many random moves begin each game. The default is a few, and none if there are
    /// openings or the game has chance.
    pub fn random_plies(self, plies: u32) -> Self {
        Match { random_plies: Some(plies), ..self }
    }

    /// Lets another thread follow the match, or stop it and have the games finished so far.
    pub fn watch(self, watch: &Watch) -> Self {
        Match { watch: watch.clone(), ..self }
    }

    /// Plays the games.
    pub fn run(&self) -> Result<Standings, InputError> {
        let started = Instant::now();
        let tables = self.lay_tables()?;
        let start = [Position::new(self.game.clone())];
        let varies = self.openings.is_some() || self.game.has_chance(start[0].state());
        let plies = self.random_plies.unwrap_or(if varies { 0 } else { self.game.opening_plies() });
        let positions = self.openings.as_deref().unwrap_or(&start);
        if positions.is_empty() || positions.iter().any(|position| matches!(position.turn(), Turn::Over(_))) {
            return Err(InputError::new("a match needs openings in which the game is not over"));
        }

        let (openings, next) = (&Openings::new(positions, plies, self.seed), &AtomicU64::new(0));
        let tally = std::thread::scope(|scope| {
            let start = |table| {
                std::thread::Builder::new().spawn_scoped(scope, move || self.work(table, openings, next))
            };
            let mut tables = tables.into_iter();
            let own = tables.next().unwrap_or_default();
            // A thread that the system refuses only leaves the others more to do.
            let helpers: Vec<_> = tables.filter_map(|table| start(table).ok()).collect();
            let own = self.work(own, openings, next)?;
            helpers.into_iter().try_fold(own, |tally, helper| {
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    .map(|it| tally.merged(it))
            })
        })?;
        let names = self.entrants.iter().map(|entrant| entrant.name.clone());
        Ok(tally.standings(names, started.elapsed().as_secs_f64()))
    }

    /// A set of players for each thread.
    fn lay_tables(&self) -> Result<Vec<Table<G>>, InputError> {
        let (seats, given) = (self.game.seats(), self.entrants.len());
        if given != seats {
            return Err(InputError::new(format!("this game needs {seats} players, not {given}")));
        }
        let widest = self.entrants.iter().map(|entrant| entrant.threads).max().unwrap_or(1);
        let threads = self.threads.unwrap_or(cores() / widest).min(self.games as usize).clamp(1, MAX_THREADS);
        memory::check(threads * self.entrants.iter().map(|entrant| entrant.hash).sum::<usize>())
            .map_err(|error| error.at(format!("{threads} games at once")))?;
        let make = |entrant: &Entrant<G>| (entrant.make)().map_err(|error| error.at(quoted(&entrant.name)));
        (0..threads).map(|_| self.entrants.iter().map(make).collect()).collect()
    }

    fn work(
        &self,
        mut table: Table<G>,
        openings: &Openings<G>,
        next: &AtomicU64,
    ) -> Result<Tally, InputError> {
        let (mut tally, mut request, seats) = (Tally::default(), Request::default(), table.len());
        request.watch = self.watch.clone();
        let mut noted = Instant::now();
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= self.games {
                return Ok(tally);
            }
            if noted.elapsed().as_millis() >= 50 {
                self.watch.set_note(format!("game {} of {}", number + 1, self.games));
                noted = Instant::now();
            }
            let (opening, shift) =
                (openings.of_round(number / seats as u64), (number % seats as u64) as usize);
            let rng = Rng::stream(self.seed, number);
            match game::play(opening, &mut table, Seating { shift, seats }, rng, &request) {
                Ok(Some(finished)) => tally.add(&finished),
                Ok(None) => return Ok(tally),
                Err(error) => {
                    next.store(self.games, Relaxed);
                    return Err(error);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use plyforge_core::Game;
    use plyforge_core::toys::{Pile, Ring};
    use plyforge_search::Analysis;

    use super::*;

    /// Plays the first legal move, and notes the two random moves that began the game.
    #[derive(Clone, Default)]
    struct Spy(Arc<Mutex<Vec<Vec<String>>>>);

    impl<G: Playable> Player<G> for Spy {
        fn choose(&mut self, position: &Position<G>, _: &Request) -> Result<Analysis<G::Move>, InputError> {
            if position.moves().len() == 2 {
                self.0.lock().unwrap().push(position.move_names());
            }
            Ok(Analysis::of(position.legal_moves()[0]))
        }
    }

    #[test]
    fn both_games_of_a_pair_start_from_the_same_position() {
        let Spy(seen) = Spy::default();
        let seat = |contest: Match<Pile>, spy: Spy| contest.own_player("spy", move || spy.clone());
        let spies = [Spy(seen.clone()), Spy(seen.clone())];
        spies
            .into_iter()
            .fold(Match::new(Pile { seats: 2, dice: false }), seat)
            .games(40)
            .threads(1)
            .run()
            .unwrap();
        let seen = seen.lock().unwrap();
        assert!(seen.len() == 40 && seen.chunks(2).all(|pair| pair[0] == pair[1]));
        assert!(seen.iter().any(|opening| *opening != seen[0]));
    }

    #[test]
    fn threads_do_not_change_the_results_of_a_game_with_dice_and_three_seats() {
        let results = [1, 3].map(|threads| {
            let contest = Match::new(Pile { seats: 3, dice: true }).seed(5).games(90).threads(threads);
            let contest =
                ["mcts:sims=50", "random", "best:level=2"].into_iter().try_fold(contest, Match::player);
            let mut standings = contest.unwrap().run().unwrap();
            standings.players.iter_mut().for_each(|player| player.think_seconds = 0.0);
            Standings { seconds: 0.0, ..standings }
        });
        assert_eq!(results[0], results[1]);
        assert!((results[0].players.iter().map(|player| player.score).sum::<f64>() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn deterministic_players_without_openings_repeat_two_games() {
        let contest = Match::new(Ring).player("minimax:depth=1").unwrap().player("minimax:depth=2").unwrap();
        let standings = contest.openings(vec![Position::from_state(Ring, Ring.start())]).run().unwrap();
        assert_eq!((standings.games, standings.distinct_games), (100, 2));
    }
}
