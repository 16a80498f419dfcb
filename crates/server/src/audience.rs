//! Who can read the server's answers, and so what they may hold.
//!
//! A bot's output may quote its source, and paths say where the owner keeps things. Neither is for the public.

use plyforge_arena::Standings;
use plyforge_arena::report::{Archive, GameRecord, public_names};
use plyforge_core::{Error, InputError};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// The server listens on loopback alone.
    Owner,
    /// Anybody on the network.
    Public,
}

impl Audience {
    pub fn names(self, names: &[String]) -> Vec<String> {
        match self {
            Audience::Owner => names.to_vec(),
            Audience::Public => public_names(names),
        }
    }

    pub fn archive(self, archive: Archive) -> Archive {
        match self {
            Audience::Owner => archive,
            Audience::Public => archive.with_public_names(),
        }
    }

    pub fn standings(self, mut standings: Standings) -> Standings {
        if self == Audience::Public {
            for forfeits in standings.players.iter_mut().flat_map(|player| &mut player.faults) {
                forfeits.detail.clear();
                forfeits.errors.clear();
            }
        }
        standings
    }

    pub fn game(self, game: &GameRecord) -> Value {
        let mut shown = game.to_json();
        if self == Audience::Public && game.forfeit().is_some() {
            shown["forfeit"]["detail"] = json!("");
            shown["forfeit"]["errors"] = json!("");
        }
        shown
    }

    /// A training run, whose opponents are written as specs in its settings and its log.
    pub fn run(self, mut run: Value) -> Value {
        let mut specs = Vec::new();
        collect_opponents("", &mut run, &mut specs);
        let mut distinct = Vec::from_iter(specs.iter().map(|spec| spec.to_string()));
        distinct.sort();
        distinct.dedup();
        let names = self.names(&distinct);
        for spec in specs {
            if let Ok(index) = distinct.binary_search(spec) {
                spec.clone_from(&names[index]);
            }
        }
        run
    }

    /// An error that may quote a bot or a player's files. The public is told only `what` happened.
    pub fn summary(self, error: InputError, what: &str) -> InputError {
        match self {
            Audience::Owner => error,
            Audience::Public => InputError::new(withheld(what)),
        }
    }

    /// An error that may be about the request, or about one of the owner's files and then name its path.
    pub fn without_paths(self, error: Error, what: &str) -> Error {
        if self == Audience::Owner || !error.to_string().contains(std::path::is_separator) {
            return error;
        }
        match error {
            Error::Input(_) => InputError::new(withheld(what)).into(),
            Error::Failed(_) => Error::Failed(withheld(what)),
        }
    }
}

fn withheld(what: &str) -> String {
    format!("{what}; a server that other machines can reach does not say why")
}

fn collect_opponents<'a>(key: &str, value: &'a mut Value, specs: &mut Vec<&'a mut String>) {
    match value {
        Value::String(spec) if matches!(key, "against" | "opponents" | "opponent") => specs.push(spec),
        Value::Array(items) => items.iter_mut().for_each(|item| collect_opponents(key, item, specs)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| collect_opponents(key, it, specs)),
        _ => {}
    }
}
