//! The players that the command line gave, and the processes of those that are bots.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use plyforge_core::{Result, Turn, bail, first_success, quoted};
use plyforge_registry::{AnyGame, PlayerSpec, games};
use plyforge_routes::seeded;
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request};

use crate::audience::Audience;
use crate::work::lock;

/// A bot's process is kept this long for its next move.
const IDLE_TIME: Duration = Duration::from_secs(300);
const MOST_IDLE: usize = 16;

/// A bot between two moves of a game.
struct IdleBot {
    /// Its name, the game's spec and seed, and its seat.
    key: (String, String, u64, usize),
    player: AnyPlayer,
    since: Instant,
}

pub struct Players {
    /// Under the names that the audience is shown.
    named: Vec<PlayerSpec>,
    /// Their names on the command line, by which a request may also ask for them.
    original_names: Vec<String>,
    audience: Audience,
    idle: Mutex<Vec<IdleBot>>,
}

/// Every game with each value of each of its options.
pub fn variants() -> impl Iterator<Item = AnyGame> {
    let mut specs = Vec::new();
    for about in games() {
        specs.push(about.spec([None]));
        for (key, values) in about.choices {
            specs.extend(values[1..].iter().map(|value| about.spec([Some(format!("{key}={value}"))])));
        }
    }
    specs.into_iter().filter_map(|spec| AnyGame::new(&spec).ok())
}

impl Players {
    /// Each must have a name of its own, and suit some game.
    pub fn new(named: Vec<PlayerSpec>, audience: Audience) -> Result<Players> {
        for (index, spec) in named.iter().enumerate() {
            let name = quoted(spec.name());
            if named[..index].iter().any(|earlier| earlier.name() == spec.name()) {
                bail!("two players are called {name}; give one a name=");
            }
            spec.hash_of_files().map_err(|error| error.at(&name))?;
            let built = first_success(variants().map(|game| game.build(spec, 1)));
            built.transpose().map_err(|error| error.at(name))?;
        }
        let original_names = Vec::from_iter(named.iter().map(|spec| spec.name().to_owned()));
        let names = audience.names(&original_names);
        let named = named.into_iter().zip(names).map(|(spec, name)| spec.renamed(name)).collect();
        Ok(Players { named, original_names, audience, idle: Mutex::default() })
    }

    pub fn names(&self) -> Vec<&str> {
        self.named.iter().map(PlayerSpec::name).collect()
    }

    /// The player from the command line that has this name.
    pub fn find(&self, name: &str) -> Option<&PlayerSpec> {
        let mut players = self.named.iter().zip(&self.original_names);
        players.find(|(spec, original)| spec.name() == name || *original == name).map(|(spec, _)| spec)
    }

    /// A new player. Only the owner is told what is wrong with its files.
    pub fn build(&self, game: &AnyGame, spec: &PlayerSpec) -> Result<AnyPlayer> {
        game.build(spec, 1).map_err(|error| {
            if spec.bot().is_some() || spec.files().is_ok_and(|files| files.is_empty()) {
                return error;
            }
            self.audience.summary(error, &format!("{} cannot play {}", quoted(spec.name()), game.spec()))
        })
    }

    /// A player's move. A built-in player is made anew for each move, and seeded by `seed` and the ply.
    /// A bot keeps its process for the game of that seed.
    pub fn choose(
        &self,
        (game, position): (&AnyGame, &AnyPosition),
        spec: &PlayerSpec,
        seed: u64,
        request: &Request,
    ) -> Result<Analysis<String>> {
        let key = (spec.name().to_owned(), position.game_spec(), seed, position.viewpoint().index());
        let kept = lock(&self.idle).extract_if(.., |idle| idle.key == key).next();
        let mut player = match kept {
            Some(idle) => idle.player,
            None => seeded(self.build(game, spec)?, seed, position),
        };
        let analysis = player.choose(position, request).map_err(|error| {
            if spec.bot().is_none() || !matches!(position.turn(), Turn::Seat(_)) {
                return error;
            }
            self.audience.summary(error, &format!("the bot {} failed to move", quoted(spec.name())))
        })?;
        if spec.bot().is_some() && !request.watch.is_stopped() {
            let mut idle = lock(&self.idle);
            let oldest = (idle.len() == MOST_IDLE).then(|| idle.remove(0));
            idle.push(IdleBot { key, player, since: Instant::now() });
            drop((idle, oldest));
        }
        Ok(analysis)
    }

    /// Ends the bots that have waited too long, on another thread since that may take a moment.
    pub fn dismiss_idle_bots(&self) {
        let expired =
            Vec::from_iter(lock(&self.idle).extract_if(.., |idle| idle.since.elapsed() > IDLE_TIME));
        if !expired.is_empty() {
            tokio::task::spawn_blocking(|| drop(expired));
        }
    }
}
