//! The line that lists a game which a search has found. A search may write millions of them.

use plyforge_core::{Turn, printable};
use serde::{Serialize, Serializer};
use serde_json::Number;

use crate::{Replayed, words};

/// A game, and where it reaches the position. `docs/finding.md` explains its JSON.
#[allow(missing_docs)]
pub struct Listing<'a> {
    pub file: &'a str,
    pub number: u64,
    /// None if no position was asked for.
    pub ply: Option<usize>,
    pub replayed: &'a Replayed,
}

#[derive(Serialize)]
struct Fields<'a> {
    file: &'a str,
    number: u64,
    ply: usize,
    players: Vec<&'a str>,
    payoffs: Option<Vec<Number>>,
    #[serde(serialize_with = "as_map")]
    tags: &'a [(String, String)],
}

fn as_map<S: Serializer>(tags: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tags.iter().map(|(name, value)| (name, value)))
}

/// A whole number has no fraction, as in all our JSON.
fn number(payoff: &f64) -> Option<Number> {
    if *payoff == f64::from(*payoff as i32) {
        Some((*payoff as i32).into())
    } else {
        Number::from_f64(*payoff)
    }
}

impl Serialize for Listing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Listing { file, ply, replayed, .. } = self;
        let payoffs = replayed.payoffs().and_then(|payoffs| payoffs.as_slice().iter().map(number).collect());
        let (players, tags) = (replayed.names(), &replayed.record.tags);
        Fields { file, number: self.number, ply: ply.unwrap_or(0), players, payoffs, tags }
            .serialize(serializer)
    }
}

impl Listing<'_> {
    /// As a line of JSON.
    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }

    /// As a line of text.
    pub fn to_text(&self) -> String {
        let &Listing { file, number, ply, replayed } = self;
        let mut text = match ply {
            Some(1) => format!("{file}, game {number}, after 1 move: "),
            Some(ply) => format!("{file}, game {number}, after {ply} moves: "),
            None => format!("{file}, game {number}: "),
        };
        let result = match replayed.turn() {
            Turn::Over(payoffs) => words::result(&replayed.game, payoffs),
            _ => "no result".to_owned(),
        };
        let players = replayed.names().join(" - ");
        let is_known = |value: &&str| !value.trim_matches(['?', '.']).is_empty();
        let tags = ["Score", "Event", "Date"].into_iter().filter_map(|name| replayed.record.tag(name));
        text +=
            &Vec::from_iter([players.as_str(), &result].into_iter().chain(tags).filter(is_known)).join(", ");
        if text.contains(char::is_control) { printable(&text) } else { text }
    }
}
