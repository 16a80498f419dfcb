//! What `plyforge games` says about a game.

use crate::InputError;

/// A game's name and the words that describe it. Begin from [`About::named`], as more fields may come.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Its name in a spec.
    pub name: &'static str,
    /// Its name on the page.
    pub title: &'static str,
    /// Other names, each with the spec that it stands for.
    pub aliases: &'static [(&'static str, &'static str)],
    /// What it is, in a few words.
    pub summary: &'static str,
    /// Its options, each with its values, the default first.
    pub options: &'static [(&'static str, &'static str)],
    /// The values of those options that a list can offer, the default first.
    pub choices: &'static [(&'static str, &'static [&'static str])],
    /// How a position is written.
    pub position: &'static str,
    /// What an exact score means.
    pub score: &'static str,
    /// Its evaluations, the default first, each with what it counts.
    pub evaluations: &'static [(&'static str, &'static str)],
    /// The players that only it has, each with what it does.
    pub players: &'static [(&'static str, &'static str)],
}

impl About {
    /// The description of a game that has a name, and as yet nothing else.
    pub const fn named(name: &'static str) -> About {
        About {
            name,
            title: name,
            aliases: &[],
            summary: "",
            options: &[],
            choices: &[],
            position: "",
            score: "1, 0 or -1",
            evaluations: &[],
            players: &[],
        }
    }

    /// The error for an evaluation that is none of the game's.
    pub fn unknown_evaluation(&self, name: &str) -> InputError {
        InputError::unknown("evaluation", name, self.evaluations.iter().map(|known| known.0))
    }

    /// The game's spec with those of these options that are there.
    pub fn spec(&self, options: impl IntoIterator<Item = Option<String>>) -> String {
        let options: Vec<String> = options.into_iter().flatten().collect();
        if options.is_empty() { self.name.to_owned() } else { format!("{}:{}", self.name, options.join(",")) }
    }
}
