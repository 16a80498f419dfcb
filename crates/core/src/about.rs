//! What `plyforge games` says about a game.

/// A game's description.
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
    /// The game's spec with those of these options that are there.
    pub fn spec(&self, options: impl IntoIterator<Item = Option<String>>) -> String {
        let options: Vec<String> = options.into_iter().flatten().collect();
        if options.is_empty() { self.name.to_owned() } else { format!("{}:{}", self.name, options.join(",")) }
    }
}
