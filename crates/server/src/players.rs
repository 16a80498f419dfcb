//! The players that a request may have: ours within the limits, and any that the command line gave, by name.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use plyforge_core::{InputError, Spec, Turn, first_success, quoted};
use plyforge_registry::{AnyGame, PlayerSpec, games};
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request};

use crate::audience::Audience;
use crate::limits::{self, HASH, MOVE_TIME, SPEC_BYTES, at_most};

/// A bot's process is kept this long for its next move.
const IDLE_TIME: Duration = Duration::from_secs(300);
const MOST_IDLE: usize = 16;

/// A bot between two moves of a game.
struct Idle {
    /// Its name, the game's spec and seed, and its seat.
    key: (String, String, u64, usize),
    player: AnyPlayer,
    since: Instant,
}

pub struct Players {
    /// Under the names that the audience is shown.
    named: Vec<PlayerSpec>,
    /// Their names on the command line, by which a request may also ask for them.
    given_names: Vec<String>,
    audience: Audience,
    idle: Mutex<Vec<Idle>>,
}

/// Every game with each value of each of its options.
pub fn variants() -> impl Iterator<Item = AnyGame> {
    let specs = games().into_iter().flat_map(|about| {
        let options = about
            .choices
            .iter()
            .flat_map(|(key, values)| values[1..].iter().map(move |it| format!("{key}={it}")));
        [None].into_iter().chain(options.map(Some)).map(move |option| about.spec([option]))
    });
    specs.filter_map(|spec| AnyGame::new(&spec).ok())
}

impl Players {
    /// Each must have a name of its own, and suit some game.
    pub fn new(named: Vec<PlayerSpec>, audience: Audience) -> Result<Players, InputError> {
        for (index, spec) in named.iter().enumerate() {
            let name = quoted(spec.name());
            if named[..index].iter().any(|earlier| earlier.name() == spec.name()) {
                return Err(InputError::new(format!("two players are called {name}; give one a name=")));
            }
            spec.hash_of_files().map_err(|error| error.at(&name))?;
            first_success(variants().map(|game| game.build(spec, 1)))
                .transpose()
                .map_err(|error| error.at(name))?;
        }
        let given_names = Vec::from_iter(named.iter().map(|spec| spec.name().to_owned()));
        let names = audience.names(&given_names);
        let named = named.into_iter().zip(names).map(|(spec, name)| spec.renamed(name)).collect();
        Ok(Players { named, given_names, audience, idle: Mutex::default() })
    }

    pub fn names(&self) -> Vec<&str> {
        self.named.iter().map(PlayerSpec::name).collect()
    }

    /// The player from the command line that has this name.
    pub fn find(&self, name: &str) -> Option<&PlayerSpec> {
        let mut players = self.named.iter().zip(&self.given_names);
        players.find(|(spec, given)| spec.name() == name || *given == name).map(|(spec, _)| spec)
    }

    /// The player of that name, or else the one of that spec if a request may have it.
    pub fn admit(&self, text: &str) -> Result<PlayerSpec, InputError> {
        if let Some(named) = self.find(text) {
            return Ok(named.clone());
        }
        at_most(text.len(), SPEC_BYTES, "bytes in a spec")?;
        let refusal = |deed: &str| {
            InputError::new(format!(
                "a request cannot {deed}; give that player to plyforge serve, and use its name"
            ))
        };
        // Even reading a bot's spec looks at files.
        let mut options = Spec::parse(text)?;
        if options.name() == "bot" {
            return Err(refusal("start a program"));
        }
        let spec = PlayerSpec::parse(text)?;
        if !spec.files()?.is_empty() {
            return Err(refusal("name a file"));
        }
        let (threads, hash) = spec.demands()?;
        at_most(threads.unwrap_or(1), 1, "thread for a player")?;
        at_most(hash.unwrap_or(0), HASH, "MB for a player")?;
        limits::seconds(
            options.duration("time")?.unwrap_or_default().as_secs_f64(),
            MOVE_TIME,
            "for a move",
        )?;
        Ok(spec)
    }

    /// A new player. Only the owner is told what is wrong with its files.
    fn build(&self, game: &AnyGame, spec: &PlayerSpec) -> Result<AnyPlayer, InputError> {
        game.build(spec, 1).map_err(|error| {
            if spec.bot().is_some() || spec.files().is_ok_and(|files| files.is_empty()) {
                return error;
            }
            self.audience.summary(error, &format!("{} cannot play {}", quoted(spec.name()), game.spec()))
        })
    }

    /// A player's move. Ours begin afresh, with the seed and the number of the move; a bot keeps its process
    /// for the game of that seed.
    pub fn choose(
        &self,
        (game, position): (&AnyGame, &AnyPosition),
        spec: &PlayerSpec,
        seed: u64,
        request: &Request,
    ) -> Result<Analysis<String>, InputError> {
        let key = (spec.name().to_owned(), position.game_spec(), seed, position.viewpoint().index());
        let kept = self.idle().extract_if(.., |idle| idle.key == key).next();
        let mut player = kept.map(|idle| Ok(idle.player)).unwrap_or_else(|| {
            let mut player = self.build(game, spec)?;
            player.new_game(seed.wrapping_add((position.plies() as u64) << 32));
            Ok::<_, InputError>(player)
        })?;
        let analysis = player.choose(position, request).map_err(|error| {
            if spec.bot().is_none() || !matches!(position.turn(), Turn::Seat(_)) {
                return error;
            }
            self.audience.summary(error, &format!("the bot {} failed to move", quoted(spec.name())))
        })?;
        if spec.bot().is_some() && !request.watch.is_stopped() {
            let mut idle = self.idle();
            let oldest = (idle.len() == MOST_IDLE).then(|| idle.remove(0));
            idle.push(Idle { key, player, since: Instant::now() });
            drop((idle, oldest));
        }
        Ok(analysis)
    }

    /// Ends the bots that have waited too long, on another thread since that may take a moment.
    pub fn dismiss_idle_bots(&self) {
        let tired = Vec::from_iter(self.idle().extract_if(.., |idle| idle.since.elapsed() > IDLE_TIME));
        if !tired.is_empty() {
            tokio::task::spawn_blocking(|| drop(tired));
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
