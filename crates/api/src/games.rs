//! The list of games.

use plyforge_registry::PLAYERS;
use serde::{Serialize, Serializer};

/// Names, each with what it means, in the order in which they are shown.
#[derive(Clone, Debug)]
pub struct Glossary(Vec<(&'static str, &'static str)>);

impl Serialize for Glossary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// A game's description. [`plyforge_core::About`] explains the fields.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct About {
    pub game: &'static str,
    pub summary: &'static str,
    pub aliases: Glossary,
    pub options: Glossary,
    pub position: &'static str,
    pub score: &'static str,
    pub evaluations: Glossary,
    /// The players of every game, and then its own.
    pub players: Glossary,
}

/// Describes every game, in the order in which they were registered.
pub fn games() -> Vec<About> {
    let describe = |about: &plyforge_core::About| About {
        game: about.name,
        summary: about.summary,
        aliases: Glossary(about.aliases.to_vec()),
        options: Glossary(about.options.to_vec()),
        position: about.position,
        score: about.score,
        evaluations: Glossary(about.evaluations.to_vec()),
        players: Glossary([PLAYERS, about.players].concat()),
    };
    plyforge_registry::games().iter().map(describe).collect()
}
