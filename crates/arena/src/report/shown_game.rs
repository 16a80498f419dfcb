//! A game of a results file, as a page shows it.

use itertools::Itertools;
use maud::{Markup, html};
use plyforge_analysis::words;
use plyforge_core::Turn;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use super::GameRecord;
use super::boards::stepped_game;
use crate::played::Played;

/// A game that is kept until its page is written.
pub struct ShownGame {
    /// Its last position, with its moves.
    pub position: AnyPosition,
    /// How many of those were its opening, which no player chose.
    pub opening_plies: usize,
    pub(super) number: u64,
    played: Played,
    game: AnyGame,
}

impl ShownGame {
    pub(super) fn of(record: &GameRecord) -> ShownGame {
        ShownGame {
            position: record.position.clone(),
            opening_plies: record.openings.of(record.played, record.position.plies()),
            number: record.number(),
            played: record.played.clone(),
            game: record.game.clone(),
        }
    }

    /// Who sat where. `names` are those of the roster.
    fn seating(&self, names: &[String]) -> String {
        let seats = self.played.seats();
        seats.map(|(seat, player)| format!("{}: {}", self.game.seat_name(seat), names[player])).join(", ")
    }

    /// How it ended. Of a forfeit it gives only the cause.
    fn ending(&self) -> String {
        let result = words::turn(&self.game, Turn::Over(self.played.payoffs));
        match self.played.forfeit.as_deref() {
            Some((seat, fault)) => {
                format!("{} forfeits ({}).", self.game.seat_name(*seat), fault.cause.name())
            }
            None if self.played.is_adjudicated => format!("{result} It was adjudicated."),
            None => result,
        }
    }

    /// Its item in a list of games, which links to its [section](Self::section).
    pub(super) fn item(&self, names: &[String]) -> Markup {
        html! { li { (link(self.number)) ". " (self.seating(names)) ". " (self.ending()) } }
    }

    /// The game itself, which is shown while the page's address names it. `list` is the anchor to go back to.
    pub(super) fn section(&self, names: &[String], list: &str) -> Markup {
        html! {
            section.linked id={ "game-" (self.number) } {
                h2 { "Game " (self.number) ". " (self.seating(names)) }
                p {
                    (self.ending())
                    @if self.opening_plies > 0 { " The opening, up to move " (self.opening_plies) ", was assigned." }
                    " " a href={ "#" (list) } { "Back to the list" }
                }
                (stepped_game(&self.position))
            }
        }
    }
}

/// A link to the section of the game with this number.
pub(super) fn link(number: u64) -> Markup {
    html! { a href={ "#game-" (number) } { "Game " (number) } }
}
