//! The classic experiment: what each depth costs over a whole game, and what it is worth against the
//! depth below.

use plyforge_core::{Result, Rng, Seat, Turn, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Request, Watch};
use rayon::prelude::*;
use serde::Serialize;

use crate::parse;

/// The random moves that begin each pair of games.
const OPENING: usize = 2;

#[derive(clap::Args)]
#[allow(missing_docs)]
pub struct DepthsOptions {
    /// The deepest depth
    #[arg(long, value_name = "N", default_value = "7", value_parser = parse::depth)]
    pub depth: u32,
    /// Who is timed. The last also plays the games
    #[arg(long = "player", short, value_name = "PLAYER", default_values = ["minimax", "alphabeta:plain=yes"])]
    pub players: Vec<String>,
    /// The games between each depth and the one below
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    pub games: u64,
}

/// A player's mean cost for a move.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Cost {
    pub name: String,
    pub nodes: f64,
    pub seconds: f64,
}

/// What one depth costs, and how it did against the one below.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct DepthAnswer {
    pub depth: u32,
    pub turns: usize,
    pub players: Vec<Cost>,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The mean number of the winner's own moves, in the games that the deeper search won.
    pub moves_to_win: Option<f64>,
}

/// The experiment for one game.
pub struct Experiment<'a> {
    game: &'a AnyGame,
    options: &'a DepthsOptions,
    /// Chooses the openings.
    seed: u64,
    /// Stops it. What it gives after that means nothing.
    watch: &'a Watch,
    /// The game over whose turns the costs are measured.
    timed: AnyPosition,
}

impl<'a> Experiment<'a> {
    /// Plays the game that is to be timed.
    pub fn new(game: &'a AnyGame, options: &'a DepthsOptions, seed: u64, watch: &'a Watch) -> Result<Self> {
        options.players.iter().try_for_each(|spec| game.player(spec).map(drop))?;
        ensure!(game.seats() == 2, "the experiment needs a game for two");
        let experiment = Experiment { game, options, seed, watch, timed: game.start() };
        Ok(Experiment { timed: experiment.play(0, [options.depth; 2])?, ..experiment })
    }

    fn request(&self, depth: u32) -> Request<'static> {
        let mut request = Request::watched(self.watch);
        request.depth = Some(depth);
        request
    }

    /// A game from the opening with this number, with a depth for each seat. Depth 0 plays at random.
    fn play(&self, opening: u64, depths: [u32; 2]) -> Result<AnyPosition> {
        let (mut position, mut rng) = (self.game.start(), Rng::stream(self.seed, opening));
        position.play_randomly(OPENING, &mut rng);
        let seat = |depth| {
            let mut player = self.game.player(match self.options.players.last() {
                Some(spec) if depth > 0 => spec,
                _ => "random",
            })?;
            player.new_game(rng.bits());
            Ok((player, self.request(depth)))
        };
        let mut players = depths.map(seat).into_iter().collect::<Result<Vec<_>>>()?;
        let ending = position.play_to_end(&mut rng, |position, seat, _| {
            let (player, request) = &mut players[seat.index()];
            if self.watch.is_stopped() {
                Err(None)
            } else {
                player.play(position, request).map(drop).map_err(Some)
            }
        });
        if let Err(Some(error)) = ending {
            return Err(error.into());
        }
        Ok(position)
    }

    /// What a search to this depth costs, each time afresh, over the turns of the timed game.
    fn cost(&self, spec: &str, depth: u32) -> Result<Cost> {
        let (mut player, mut position) = (self.game.player(spec)?, self.timed.clone());
        let (mut nodes, mut seconds, mut turns) = (0, 0.0, 0.0);
        while position.undo() && !self.watch.is_stopped() {
            if let Turn::Seat(_) = position.turn() {
                player.new_game(self.seed);
                let analysis = player.choose(&position, &self.request(depth))?;
                (nodes, seconds, turns) = (nodes + analysis.nodes, seconds + analysis.seconds, turns + 1.0);
            }
        }
        Ok(Cost { name: player.name().to_owned(), nodes: nodes as f64 / turns, seconds: seconds / turns })
    }

    /// Times a depth, and plays it against the one below, with each opening from both seats.
    pub fn measure(&self, depth: u32) -> Result<DepthAnswer> {
        let players =
            self.options.players.iter().map(|spec| self.cost(spec, depth)).collect::<Result<_, _>>()?;
        let play = |index: u64| {
            let seat = Seat::new(index as usize % 2);
            let mut end = self.play(1 + index / 2, [[depth, depth - 1], [depth - 1, depth]][seat.index()])?;
            let share = if let Turn::Over(payoffs) = end.turn() { payoffs.share(seat) } else { 0.5 };
            let turns = std::iter::from_fn(|| end.undo().then(|| end.turn()));
            Ok((share, turns.filter(|&turn| turn == Turn::Seat(seat)).count()))
        };
        let results = (0..self.options.games).into_par_iter().map(play).collect::<Result<Vec<_>>>()?;
        let with = |share: f64| results.iter().filter(move |result| result.0 == share);
        let (wins, losses) = (with(1.0).count(), with(0.0).count());
        let moves_to_win =
            (wins > 0).then(|| with(1.0).map(|result| result.1).sum::<usize>() as f64 / wins as f64);
        let draws = results.len() - wins - losses;
        Ok(DepthAnswer { depth, turns: self.timed.plies(), players, wins, draws, losses, moves_to_win })
    }
}
