//! The games that a public report holds, by the pair of players that met in them.

use std::collections::BTreeMap;

use itertools::Itertools;
use maud::{Markup, html};

use super::GameRecord;
use super::shown_game::ShownGame;

/// A game takes about 10 KB, so a page keeps the first so many of a pairing, and the first so many in all.
const MOST_OF_A_PAIRING: usize = 100;
const USUAL_MOST: usize = 2500;
/// Beyond those, a pairing that has no game yet gets one, until the page has this many.
const MOST: usize = 10_000;

/// Two players' numbers in the roster, the lower first.
type Pair = (usize, usize);

#[derive(Default)]
struct Pairing {
    played: u64,
    /// The indices of its games among those that are kept.
    kept: Vec<usize>,
}

/// The games of each pairing, as many as a page has room for.
#[derive(Default)]
pub struct Pairings {
    games: Vec<ShownGame>,
    pairings: BTreeMap<Pair, Pairing>,
    /// The roster's names.
    names: Vec<String>,
}

fn pairs(players: impl Iterator<Item = usize>) -> impl Iterator<Item = Pair> {
    players.sorted().array_combinations().map(|[low, high]| (low, high))
}

fn anchor((low, high): Pair) -> String {
    format!("pairing-{low}-{high}")
}

impl Pairings {
    /// Counts a game, and keeps it if there is room.
    pub fn add(&mut self, record: &GameRecord) {
        if self.names.is_empty() {
            self.names = record.roster.iter().map(|member| member.name.clone()).collect();
        }
        let (index, mut is_kept) = (self.games.len(), false);
        for pair in pairs(record.played.seats().map(|seat| seat.1)) {
            let Pairing { played, kept } = self.pairings.entry(pair).or_default();
            *played += 1;
            if kept.len() < MOST_OF_A_PAIRING && index < if kept.is_empty() { MOST } else { USUAL_MOST } {
                kept.push(index);
                is_kept = true;
            }
        }
        self.games.extend(is_kept.then(|| ShownGame::of(record)));
    }

    /// The number in the roster of the player with this name.
    pub(super) fn number_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// The address of the list of two players' games, if the page has any.
    pub(super) fn address(&self, a: usize, b: usize) -> Option<String> {
        let pair = (a.min(b), a.max(b));
        self.pairings.get(&pair).filter(|it| !it.kept.is_empty()).map(|_| format!("#{}", anchor(pair)))
    }

    /// The lists and the games, each of which is shown while the page's address names it.
    pub(super) fn sections(&self, public_name: impl Fn(&String) -> String) -> Markup {
        let names = &Vec::from_iter(self.names.iter().map(public_name));
        let mut lists = vec![None; self.games.len()];
        for (&pair, pairing) in self.pairings.iter().rev() {
            pairing.kept.iter().for_each(|&index| lists[index] = Some(pair));
        }
        html! {
            @for (&pair, Pairing { played, kept }) in self.pairings.iter().filter(|it| !it.1.kept.is_empty()) {
                section.linked id=(anchor(pair)) {
                    h2 { (names[pair.0]) " and " (names[pair.1]) }
                    p {
                        @if (kept.len() as u64) < *played {
                            "These are the first " (kept.len()) " of their " (played) " games. "
                        }
                        a href="#cross" { "Back to the cross-table" }
                    }
                    ul { @for &index in kept { (self.games[index].item(names)) } }
                }
            }
            @for (game, list) in self.games.iter().zip(lists) {
                (game.section(names, &list.map(anchor).unwrap_or_default()))
            }
        }
    }
}
