//! A match, as the public library offers it.

use plyforge_core::{InputError, Position, Result};
use plyforge_plugin::Plugin;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::{AnyPlayer, AnyPosition, Playable, Player, Watch};

use crate::run::{Entrant, Tournament};
use crate::{Error, Format, Settings, Standings};

/// A match to be played. Each opening is played once in every seating, and a game's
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
pub struct Match<G: Playable>(Tournament, G);

impl<G: Playable> Match<G> {
    /// A match of about 100 games with seed 0, which has no players yet.
    pub fn new(game: G) -> Self {
        let settings = Settings { seed: Some(0), ..Settings::default() };
        let any = AnyGame::of(Plugin::new(game.clone()));
        Match(Tournament { game: any, entrants: Vec::new(), openings: None, settings }, game)
    }

    /// Adds the player that a spec names.
    pub fn player(mut self, spec: &str) -> Result<Self> {
        self.0.entrants.push(Entrant::Spec(PlayerSpec::parse(spec)?.into(), false));
        Ok(self)
    }

    /// Adds a player of your own. Each thread makes one.
    pub fn own_player<P>(mut self, name: &str, make: impl Fn() -> P + Send + Sync + 'static) -> Self
    where
        P: Player<G> + 'static,
    {
        let game = self.1.clone();
        let make = move || AnyPlayer::erase(&game, "", Box::new(make()));
        self.0.entrants.push(Entrant::Own(name.to_owned(), Box::new(make)));
        self
    }

    /// Makes it a tournament of any number of players: every table, in every seating.
    pub fn round_robin(self) -> Self {
        self.with(|settings| settings.format = Format::RoundRobin)
    }

    /// Sets the number of games.
    pub fn games(self, games: u64) -> Self {
        self.with(|settings| settings.games = Some(games))
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|settings| settings.seed = Some(seed))
    }

    /// Sets how many games are played at once. The default fills the cores.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|settings| settings.threads = Some(threads))
    }

    /// Begins the games from these positions, in a seeded order.
    pub fn openings(mut self, positions: Vec<Position<G>>) -> Self {
        self.0.openings = Some(positions.into_iter().map(AnyPosition::erase).collect());
        self
    }

    /// Sets how many random moves begin each game. The default is a few, and none if there are
    /// openings or the game has chance.
    pub fn random_plies(self, plies: u32) -> Self {
        self.with(|settings| settings.random_plies = Some(plies))
    }

    /// Lets another thread follow the match, or stop it and have the games finished so far.
    pub fn watch(self, watch: &Watch) -> Self {
        self.with(|settings| settings.watch = watch.clone())
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.0.settings);
        self
    }

    /// Plays the games.
    pub fn run(&self) -> Result<Standings> {
        self.0.run(&|_| ()).map_err(|error| match error {
            Error::Input(error) => error,
            Error::Failed(message) => InputError::new(message),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use plyforge_core::Game;
    use plyforge_core::toys::{Pile, Ring};
    use plyforge_search::{Analysis, Request};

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
    fn a_round_robin_of_four_seats_gives_every_player_as_many_games_and_ranks_random_last() {
        let contest = Match::new(Pile { seats: 4, dice: true }).round_robin().games(1200);
        let specs = ["random", "mcts:sims=200", "mcts:sims=200", "mcts:sims=200", "mcts:sims=200"];
        let players = specs.into_iter().try_fold(contest, Match::player).unwrap().run().unwrap().players;
        assert!(players.iter().all(|player| player.games == 960) && players[2].name == "mcts:sims=200 (2)");
        assert!(players[1..].iter().all(|player| player.rating > players[0].rating));
    }

    #[test]
    fn deterministic_players_without_openings_repeat_two_games() {
        let contest = Match::new(Ring).player("minimax:depth=1").unwrap().player("minimax:depth=2").unwrap();
        let standings = contest.openings(vec![Position::from_state(Ring, Ring.start())]).run().unwrap();
        assert_eq!((standings.games, standings.distinct_games), (100, 2));
    }
}
