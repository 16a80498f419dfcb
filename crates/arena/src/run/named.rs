//! A tournament of a game and players that are named by specs.

use plyforge_engine::{AnyGame, PlayerSpec, catalogue};
use plyforge_search::{AnyPosition, GameVisitor, Playable};

use super::{Entrant, Tournament, Warn};
use crate::{Error, Settings, Standings};

/// A tournament of one of the catalogue's games.
pub struct AnyTournament {
    /// The players, each with whether its handshake has been tried.
    pub players: Vec<(PlayerSpec, bool)>,
    /// The positions that games begin from, if not the start.
    pub openings: Option<Vec<AnyPosition>>,
    /// Everything else.
    pub settings: Settings,
}

impl AnyTournament {
    /// Plays the games, by code that is compiled for each kind of game so that cheap players keep their speed.
    pub fn run(self, game: &AnyGame, warn: &dyn Fn(&str)) -> Result<Standings, Error> {
        catalogue::visit(game.spec(), Typed(self, warn))?
    }
}

struct Typed<'a>(AnyTournament, Warn<'a>);

impl GameVisitor for Typed<'_> {
    type Output = Result<Standings, Error>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let Typed(AnyTournament { players, openings, settings }, warn) = self;
        let enter = |(spec, has_shaken_hands)| {
            let mut entrant = Entrant::listed(spec);
            entrant.has_shaken_hands = has_shaken_hands;
            entrant
        };
        let openings =
            openings.map(|all| all.iter().filter_map(|position| position.typed().cloned()).collect());
        Tournament { game, entrants: players.into_iter().map(enter).collect(), openings, settings }.run(warn)
    }
}
