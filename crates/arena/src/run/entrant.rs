//! A player as it is entered, from which each thread makes its own.

use plyforge_core::Result;
use plyforge_protocols::{Bot, Protocol};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::AnyPlayer;

use crate::store::Member;

/// What a player takes while it plays.
#[derive(Clone, Copy)]
pub(crate) struct Resources {
    pub threads: usize,
    pub hash: usize,
    pub is_bot: bool,
}

impl Resources {
    /// The most cores that a game needs: for its bots, and in all.
    pub(super) fn cores(needs: &[Resources], seats: usize) -> (usize, usize) {
        // Our own players take turns, but a bot may think while it waits, and so needs cores of its own.
        let mut needs = needs.to_vec();
        needs.sort_by_key(|needs| std::cmp::Reverse(needs.threads));
        let for_bots: usize =
            needs.iter().filter(|needs| needs.is_bot).take(seats).map(|needs| needs.threads).sum();
        (for_bots, for_bots.max(needs.first().map_or(1, |needs| needs.threads)))
    }
}

/// One of a tournament's players.
pub enum Entrant {
    /// The player of a spec. If it is a bot, the flag says whether its handshake has been tried already.
    Spec(Box<PlayerSpec>, bool),
    /// A library user's own player: its name, and how to make it.
    Own(String, Box<dyn Fn() -> AnyPlayer + Send + Sync>),
}

/// A player that is ready for a game.
pub(super) enum Seated {
    InProcess(AnyPlayer),
    Bot(Box<Bot>, Protocol),
}

impl Entrant {
    pub(super) fn name(&self) -> &str {
        match self {
            Entrant::Spec(spec, _) => spec.name(),
            Entrant::Own(name, _) => name,
        }
    }

    pub(super) fn spec(&self) -> Option<&PlayerSpec> {
        if let Entrant::Spec(spec, _) = self { Some(spec) } else { None }
    }

    pub(crate) fn needs(&self) -> Resources {
        // A bad number is reported when the player is built.
        let (threads, hash) = self.spec().and_then(|spec| spec.demands().ok()).unwrap_or_default();
        let bot = self.spec().and_then(PlayerSpec::bot);
        Resources {
            threads: bot.map(|bot| bot.threads).or(threads).unwrap_or(1),
            hash: hash.unwrap_or(0),
            is_bot: bot.is_some(),
        }
    }

    pub(super) fn seat(&self, game: &AnyGame) -> Result<Seated> {
        match self {
            Entrant::Own(_, make) => Ok(Seated::InProcess(make())),
            Entrant::Spec(spec, _) => match spec.bot() {
                Some(bot) => Ok(Seated::Bot(Box::new(Bot::new(bot.clone())), bot.protocol)),
                None => game.build(spec, 1).map(Seated::InProcess),
            },
        }
    }
}

/// The names that a player may get in a results file: its own, and then that with a number.
pub fn numbered_names(name: &str) -> impl Iterator<Item = String> {
    [name.to_owned()].into_iter().chain((2..).map(move |count| format!("{name} ({count})")))
}

/// What a results file calls these entrants. A name that is taken gets a number.
pub fn roster_names(entrants: &[Entrant]) -> Vec<String> {
    let mut names = Vec::new();
    for entrant in entrants {
        names.extend(numbered_names(entrant.name()).find(|name| !names.contains(name)));
    }
    names
}

/// The entrants as a results file knows them.
pub(super) fn members(entrants: &[Entrant], hashed: bool) -> Result<Vec<Member>> {
    let mut members: Vec<Member> = Vec::new();
    for (entrant, name) in entrants.iter().zip(roster_names(entrants)) {
        members.push(Member {
            name,
            spec: entrant.spec().map_or("", PlayerSpec::text).to_owned(),
            hash: match entrant.spec() {
                Some(spec) if hashed => spec.hash_of_files()?,
                _ => String::new(),
            },
            version: env!("CARGO_PKG_VERSION").to_owned(),
            withdrawn: false,
        });
    }
    Ok(members)
}
