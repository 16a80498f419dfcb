//! The classic experiment: what each depth costs over a whole game, and what it is worth against the
//! depth below.

use plyforge_core::{InputError, Rng, Seat, Turn};
use plyforge_search::{Request, Watch};
use rayon::prelude::*;

use crate::{AnyGame, AnyPlayer, AnyPosition};

/// The random moves that begin each pair of games.
const OPENING: usize = 2;

/// A player's mean cost for a move.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Cost {
    pub nodes: f64,
    pub seconds: f64,
}

/// How a depth did against the one below.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Ladder {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The mean number of the winner's own moves, in the games that the deeper search won.
    pub moves_to_win: Option<f64>,
}

/// The experiment for one game.
pub struct Experiment<'a> {
    /// A game for two.
    pub game: &'a AnyGame,
    /// The spec of the player that plays the games.
    pub player: &'a str,
    /// Chooses the openings.
    pub seed: u64,
    /// Stops it. What it gives after that means nothing.
    pub watch: &'a Watch,
}

impl Experiment<'_> {
    fn request(&self, depth: u32) -> Request<'static> {
        let mut request = Request::default();
        (request.watch, request.depth) = (self.watch.clone(), Some(depth));
        request
    }

    /// A game from the opening with this number, with a depth for each seat. Depth 0 plays at random.
    pub fn play(&self, opening: u64, depths: [u32; 2]) -> Result<AnyPosition, InputError> {
        if self.game.seats() != 2 {
            return Err(InputError::new("the experiment needs a game for two"));
        }
        let (mut position, mut rng) = (self.game.start(), Rng::stream(self.seed, opening));
        position.play_randomly(OPENING, &mut rng);
        let seat = |depth| {
            let mut player = self.game.player(if depth == 0 { "random" } else { self.player })?;
            player.new_game(rng.bits());
            Ok((player, self.request(depth)))
        };
        let mut players = depths.map(seat).into_iter().collect::<Result<Vec<_>, InputError>>()?;
        while !self.watch.is_stopped() && !matches!(position.turn(), Turn::Over(_)) {
            let (player, request) = &mut players[position.viewpoint().index()];
            let name = position
                .roll(&mut rng)
                .map_or_else(|| player.choose(&position, request).map(|it| it.best), Ok)?;
            position.play(&name)?;
        }
        Ok(position)
    }

    /// What a search to this depth costs, each time afresh, over the turns of a game.
    pub fn cost(&self, player: &mut AnyPlayer, played: &AnyPosition, depth: u32) -> Result<Cost, InputError> {
        let (mut position, mut total, mut turns) = (played.clone(), Cost::default(), 0.0);
        while position.undo() && !self.watch.is_stopped() {
            if let Turn::Seat(_) = position.turn() {
                player.new_game(self.seed);
                let analysis = player.choose(&position, &self.request(depth))?;
                total = Cost {
                    nodes: total.nodes + analysis.nodes as f64,
                    seconds: total.seconds + analysis.seconds,
                };
                turns += 1.0;
            }
        }
        Ok(Cost { nodes: total.nodes / turns, seconds: total.seconds / turns })
    }

    /// Plays a depth against the one below, with each opening from both seats.
    pub fn ladder(&self, depth: u32, games: u64) -> Result<Ladder, InputError> {
        let play = |index: u64| {
            let seat = Seat::new(index as usize % 2);
            let mut end = self.play(1 + index / 2, [[depth, depth - 1], [depth - 1, depth]][seat.index()])?;
            let share = if let Turn::Over(payoffs) = end.turn() { payoffs.share(seat) } else { 0.5 };
            let turns = std::iter::from_fn(|| end.undo().then(|| end.turn()));
            Ok((share, turns.filter(|&turn| turn == Turn::Seat(seat)).count()))
        };
        let results = (0..games).into_par_iter().map(play).collect::<Result<Vec<_>, InputError>>()?;
        let with = |share: f64| results.iter().filter(move |result| result.0 == share);
        let (wins, losses) = (with(1.0).count() as u64, with(0.0).count() as u64);
        let moves_to_win =
            (wins > 0).then(|| with(1.0).map(|result| result.1).sum::<usize>() as f64 / wins as f64);
        Ok(Ladder { wins, draws: games - wins - losses, losses, moves_to_win })
    }
}
