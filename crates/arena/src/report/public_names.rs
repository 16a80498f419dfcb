//! Names that are safe to publish. A player without a `name` is called by its spec, which may hold paths.

use std::collections::HashMap;

use plyforge_core::Spec;
use plyforge_registry::PlayerSpec;

use super::Archive;
use crate::Standings;
use crate::store::GAUNTLET;

/// The names, with each path cut down to its file's name. A new name that is taken gets a number.
pub fn public_names(names: &[String]) -> Vec<String> {
    let mut public = Vec::new();
    for name in names {
        let short = without_folders(name);
        let mut candidate = short.clone();
        let mut count = 1;
        while candidate != *name && (names.contains(&candidate) || public.contains(&candidate)) {
            count += 1;
            candidate = format!("{short} ({count})");
        }
        public.push(candidate);
    }
    public
}

fn without_folders(name: &str) -> String {
    // A bot's command can hold anything.
    if Spec::parse(name).is_ok_and(|spec| spec.name() == "bot") && name.contains(':') {
        return PlayerSpec::parse(name).map_or("bot".to_owned(), |spec| spec.name().to_owned());
    }
    let mut paths = PlayerSpec::parse(name).and_then(|spec| spec.files()).unwrap_or_default();
    // One path may be the end of another.
    paths.sort_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
    paths.iter().fold(name.to_owned(), |name, path| {
        // The games may have been played on another system.
        let path = path.to_string_lossy();
        name.replace(&*path, path.rsplit(['/', '\\']).next().unwrap_or_default())
    })
}

/// The same standings, in which the players have their [`public_names`].
pub(super) fn with_public_names(standings: &Standings) -> Standings {
    let names = Vec::from_iter(standings.players.iter().map(|player| player.name.clone()));
    let public: HashMap<&String, String> = names.iter().zip(public_names(&names)).collect();
    let mut standings = standings.clone();
    let neighbours = standings.too_close.iter_mut().flat_map(|(a, b)| [a, b]);
    for name in standings.players.iter_mut().map(|player| &mut player.name).chain(neighbours) {
        *name = public[name].clone();
    }
    standings
}

/// A value of a results file's settings, in which a player has no folders in its name.
pub(super) fn public_setting(value: &str) -> String {
    value.strip_prefix(GAUNTLET).map_or(value.to_owned(), |name| GAUNTLET.to_owned() + &without_folders(name))
}

impl Archive {
    /// The same results, in which the players have their [`public_names`].
    pub fn with_public_names(mut self) -> Archive {
        let names = Vec::from_iter(self.header.roster.iter().map(|member| member.name.clone()));
        for (member, name) in self.header.roster.iter_mut().zip(public_names(&names)) {
            member.name = name;
        }
        if let Some(first) = self.header.notes.get_mut("first player")
            && let Some(index) = names.iter().position(|name| name == first)
        {
            first.clone_from(&self.header.roster[index].name);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_folders_and_players_stay_apart() {
        let cases = [
            ("net:model=/home/ann/a/latest.bin,sims=5", "net:model=latest.bin,sims=5"),
            ("net:model=runs/b/latest.bin,sims=5", "net:model=latest.bin,sims=5 (2)"),
            ("best:book=../my.book", "best:book=my.book (2)"),
            ("best:book=my.book", "best:book=my.book"),
            (r#"greedy:eval="lines:file=/home/ann/w.txt""#, r#"greedy:eval="lines:file=w.txt""#),
            ("bot:cmd=/home/ann/gone.py --key 7", "bot"),
            ("smith/agent", "smith/agent"),
        ];
        assert_eq!(public_names(&cases.map(|case| case.0.to_owned())), cases.map(|case| case.1));
    }
}
