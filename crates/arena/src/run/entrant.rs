//! A player as it is entered, from which each thread makes its own.

use plyforge_core::InputError;
use plyforge_engine::{PlayerSpec, catalogue};
use plyforge_protocols::{Bot, Protocol};
use plyforge_search::{Playable, Player};

use super::workers::Resources;
use crate::store::Member;

type Maker<G> = Box<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>;
type Build<G> = fn(&PlayerSpec, &G, usize) -> Result<Box<dyn Player<G>>, InputError>;

enum Source<G> {
    Spec(Box<PlayerSpec>, Build<G>),
    Own(String, Maker<G>),
}

/// One of a tournament's players.
pub struct Entrant<G: Playable> {
    source: Source<G>,
    /// Whether a bot's handshake has been tried already.
    pub has_shaken_hands: bool,
}

/// A player that is ready for a game.
pub(super) enum Seated<G> {
    Inside(Box<dyn Player<G>>),
    Bot(Box<Bot>, Protocol),
}

impl<G: Playable> Entrant<G> {
    /// The player that a spec names, in any game.
    pub fn new(spec: PlayerSpec) -> Self {
        Entrant { source: Source::Spec(Box::new(spec), PlayerSpec::build), has_shaken_hands: false }
    }

    /// The same in a game of the catalogue, whose searches are compiled already.
    pub(super) fn listed(spec: PlayerSpec) -> Self {
        Entrant { source: Source::Spec(Box::new(spec), catalogue::player), has_shaken_hands: false }
    }

    pub(crate) fn own(name: &str, make: Maker<G>) -> Self {
        Entrant { source: Source::Own(name.to_owned(), make), has_shaken_hands: false }
    }

    pub(super) fn name(&self) -> &str {
        match &self.source {
            Source::Spec(spec, _) => spec.name(),
            Source::Own(name, _) => name,
        }
    }

    pub(super) fn spec(&self) -> Option<&PlayerSpec> {
        if let Source::Spec(spec, _) = &self.source { Some(spec) } else { None }
    }

    pub(super) fn needs(&self) -> Resources {
        // A bad number is reported when the player is built.
        let (threads, hash) = self.spec().and_then(|spec| spec.demands().ok()).unwrap_or_default();
        let bot = self.spec().and_then(PlayerSpec::bot);
        Resources {
            threads: bot.map(|bot| bot.threads).or(threads).unwrap_or(1),
            hash: hash.unwrap_or(0),
            is_bot: bot.is_some(),
        }
    }

    pub(super) fn seat(&self, game: &G) -> Result<Seated<G>, InputError> {
        match &self.source {
            Source::Own(_, make) => Ok(Seated::Inside(make())),
            Source::Spec(spec, build) => match spec.bot() {
                Some(bot) => Ok(Seated::Bot(Box::new(Bot::new(bot.clone())), bot.protocol)),
                None => build(spec, game, 1).map(Seated::Inside),
            },
        }
    }
}

/// The entrants as a results file knows them. A name that is taken gets a number.
pub(super) fn members<G: Playable>(entrants: &[Entrant<G>], hashed: bool) -> Result<Vec<Member>, InputError> {
    let mut members: Vec<Member> = Vec::new();
    for entrant in entrants {
        let mut names = [entrant.name().to_owned()]
            .into_iter()
            .chain((2..).map(|count| format!("{} ({count})", entrant.name())));
        members.push(Member {
            name: names.find(|name| members.iter().all(|member| member.name != *name)).unwrap_or_default(),
            spec: entrant.spec().map_or("", PlayerSpec::text).to_owned(),
            hash: entrant
                .spec()
                .filter(|_| hashed)
                .map(PlayerSpec::hash_of_files)
                .transpose()?
                .unwrap_or_default(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            withdrawn: false,
        });
    }
    Ok(members)
}
