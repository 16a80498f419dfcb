//! One entrant's page. Of the others it has only names, results and moves.

use itertools::Itertools;
use maud::{Markup, html};
use plyforge_analysis::review::{Choice, Review};
use plyforge_protocols::Fault;
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Unit};

use super::entrant::{Entrant, Forfeit, SlowestTurn};
use super::error_output::Redactor;
use super::marks::margin;
use crate::report::boards::{self, board};
use crate::report::html::{grid, page};
use crate::report::public_names;
use crate::report::shown_game::{ShownGame, link};
use crate::report::tables::{Table, count, ranked, rounded, text};
use crate::{FailedStart, Standing, Standings};

const WORST_MOVES: usize = 3;

/// All that a page is written from.
pub(super) struct Page<'a> {
    pub entrant: &'a Entrant,
    pub failures: &'a [FailedStart],
    pub redactor: Redactor,
    pub game: &'a AnyGame,
    /// Those of the roster.
    pub names: &'a [String],
    pub standings: &'a Standings,
    pub games: &'a [ShownGame],
    pub reviews: &'a [Review],
}

fn figure(caption: &str, position: &AnyPosition, mv: Option<&str>) -> Markup {
    html! { figure { figcaption { (caption) } (board(position, mv)) } }
}

impl Page<'_> {
    pub fn write(&self, title: &str, mark: &str) -> String {
        let body = match self.entrant.standing(self.standings) {
            None => self.failed_start(),
            Some(standing) if standing.games == 0 => html! { p { "Your entry has not played a game yet." } },
            Some(standing) => html! {
                (boards::style())
                (self.results(standing))
                (self.forfeits(standing))
                (self.slowest_move())
                (self.worst_moves())
                (self.game_list(standing))
            },
        };
        page(&format!("{} in {title}", self.entrant.name), mark, body)
    }

    fn fault(&self, fault: &Fault) -> Markup {
        let detail = self.redactor.without_folders(&fault.detail);
        html! {
            p { "What happened: " (detail) "." }
            @if !fault.errors.is_empty() {
                p { "The end of your error output:" }
                pre { (self.redactor.redact(&fault.errors)) }
            }
        }
    }

    fn failed_start(&self) -> Markup {
        html! {
            p.warning { "Your entry did not start, so it played no games and has no rank." }
            @for FailedStart { attempt, fault } in self.failures {
                @if !attempt.is_empty() { h2 { "Tried " (attempt) } }
                (self.fault(fault))
            }
        }
    }

    fn results(&self, standing: &Standing) -> Markup {
        let Standing { rank, games, wins, draws, against, .. } = standing;
        let names =
            public_names(&Vec::from_iter(self.standings.players.iter().map(|player| player.name.clone())));
        let opponents = ranked(self.standings).into_iter().filter(|&(index, _)| against[index] != [0; 3]);
        let row = |(index, it): (usize, &Standing)| {
            [count(it.rank as u64), text(&names[index])].into_iter().chain(against[index].map(count))
        };
        let table = Table::new("", ["rank", "opponent", "you won", "level", "you lost"], opponents.map(row));
        let [rating, margin] = [standing.rating, margin(standing)].map(|number| rounded(number, 0));
        html! {
            h2 { "Results" }
            p {
                "Your rank is " (rank) " of " (names.len()) ". Your rating is " (rating.text()) " ± " (margin.text())
                ", where the average is 0. Of " (games) " games, you won " (wins) ", drew " (draws) " and lost "
                (games - wins - draws) "."
            }
            (grid(&table, false))
        }
    }

    /// A game's number, as a link if the page has that game.
    fn game_number(&self, number: u64) -> Markup {
        let is_shown = self.entrant.games.iter().any(|&(index, _)| self.games[index].number == number);
        html! { @if is_shown { (link(number)) } @else { "Game " (number) } }
    }

    fn forfeits(&self, standing: &Standing) -> Markup {
        let causes = standing.faults.iter().map(|it| format!("{} ({})", it.count, it.cause)).join(", ");
        html! {
            h2 { "Forfeits" }
            @if standing.forfeits == 0 { p { "You forfeited no game." } } @else {
                p.warning { "The games that you forfeited, by cause: " (causes) "." }
            }
            @for Forfeit { fault, count, games, position } in &self.entrant.forfeits {
                h3 {
                    (fault.cause.name()) ": "
                    @for (index, &number) in games.iter().enumerate() {
                        @if index > 0 { ", " }
                        (self.game_number(number))
                    }
                    @if *count > games.len() as u64 { " and " (count - games.len() as u64) " more" }
                }
                (self.fault(fault))
                .boards { (figure(&format!("The last position of game {}", games[0]), position, None)) }
            }
        }
    }

    fn slowest_move(&self) -> Markup {
        html! {
            h2 { "Your slowest move" }
            @if let Some(SlowestTurn { seconds, game, ply, position, played }) = &self.entrant.slowest {
                p {
                    (self.game_number(*game)) ", move " (ply + 1) ", took " (format!("{:.1} ms", 1e3 * seconds))
                    @if let Some(played) = played { ". You played " (played) "." } @else { ", and ended in a forfeit." }
                }
                .boards { (figure("The position", position, None)) }
            } @else {
                p { "The results hold no time for a move of yours." }
            }
        }
    }

    fn loss(&self, lost: f64) -> String {
        match self.game.plugin.unit {
            Unit::Score { .. } => format!("{lost:.2} points of the final score"),
            _ => format!("{lost:.3} of expected payoff, where a win is 1 and a loss -1"),
        }
    }

    fn worst_moves(&self) -> Markup {
        let choices = || self.entrant.choices(self.reviews);
        let worst = choices().filter(|it| it.1.lost > 0.0).sorted_by(|a, b| b.1.lost.total_cmp(&a.1.lost));
        // A bot that repeats itself makes the same mistake in many games.
        let before = |(index, choice): (usize, &Choice)| self.games[index].position.state_at(choice.ply - 1);
        let worst =
            Vec::from_iter(worst.unique_by(|&it| (before(it).text(), &it.1.played.0)).take(WORST_MOVES));
        html! {
            h2 { "Your worst moves" }
            @if let Some(loss) = self.entrant.loss_a_move(self.reviews) {
                p {
                    "A search has compared " (choices().count()) " moves of yours with the best that it found. "
                    "An average one lost " (self.loss(loss)) "."
                }
            } @else {
                p { "You made no move that was a choice." }
            }
            @for (index, choice) in worst {
                @let (position, played, best) = (before((index, choice)), &choice.played.0, &choice.best.0);
                h3 { (link(self.games[index].number)) ", move " (choice.ply) }
                p {
                    "You played " (played) " in place of " (best) ". That lost "
                    (if choice.exact { "exactly " } else { "about " }) (self.loss(choice.lost)) "."
                }
                .boards {
                    (figure(&format!("{} to move", self.game.seat_name(choice.seat)), &position, None))
                    (figure(&format!("After your {played}"), &position, Some(played)))
                    (figure(&format!("After {best}"), &position, Some(best)))
                }
            }
        }
    }

    fn game_list(&self, standing: &Standing) -> Markup {
        let games = || self.entrant.games.iter().map(|&(index, _)| &self.games[index]);
        html! {
            h2 #games { "Your games" }
            @if (games().len() as u64) < standing.games { p { "These are the first " (games().len()) " of them." } }
            ul { @for game in games() { (game.item(self.names)) } }
            @for game in games() { (game.section(self.names, "games")) }
        }
    }
}
