//! The totals of many reviews as tables.

use std::path::Path;

use itertools::chain;
use plyforge_analysis::review::{PlayerTotals, Totals, WorstMove, decimals, loss_unit};

use super::units::{SUMS, rate_headings, rates, sums};
use crate::report::public_names::public_names;
use crate::report::tables::{Cell, Table, count, rounded, text};

/// Totals, as they are shown.
pub struct TotalsReport(pub Totals);

impl TotalsReport {
    /// The same totals for a page, in which neither players nor files have folders in their names.
    #[must_use]
    pub fn with_public_names(mut self) -> TotalsReport {
        let names = Vec::from_iter(self.0.players.iter().map(|player| player.name.clone()));
        for (player, name) in self.0.players.iter_mut().zip(public_names(&names)) {
            player.name = name;
            for worst in &mut player.worst {
                worst.file =
                    Path::new(&worst.file).file_name().unwrap_or_default().to_string_lossy().into_owned();
            }
        }
        self
    }

    /// What the numbers mean.
    pub fn legend(&self) -> String {
        let Totals { games, unit, shown_unit, .. } = self.0;
        format!(
            "{games} game{}. Losses are in {}.",
            if games == 1 { "" } else { "s" },
            loss_unit(unit, shown_unit)
        )
    }

    /// The players, their play in each phase, and their worst moves.
    pub fn tables(&self) -> [Table; 3] {
        let players = self.0.by_games();
        let whole = |it: &&PlayerTotals| {
            chain!([text(&it.name), count(it.games)], sums(&it.all, self.0.unit), rates(it.rating))
        };
        let rated = rate_headings(players.iter().any(|player| player.rating.is_some())).iter().copied();
        let phases = players.iter().flat_map(|player| {
            let played = player.phases.iter().filter(|(_, summary)| summary.choices > 0);
            played.map(|(phase, summary)| {
                chain!([text(&player.name), text(phase.name())], sums(summary, self.0.unit))
            })
        });
        let worst =
            players.iter().flat_map(|player| player.worst.iter().map(|it| self.worst(&player.name, it)));
        let of_moves = ["player", "file", "game", "move", "played", "better", "lost", "position"];
        [
            Table::new("Players", chain!(["player", "games"], SUMS, rated), players.iter().map(whole)),
            Table::new("By phase", chain!(["player", "phase"], SUMS), phases),
            Table::new("Worst moves", of_moves, worst),
        ]
    }

    fn worst(&self, name: &str, WorstMove { file, number, choice }: &WorstMove) -> [Cell; 8] {
        let [played, better] = choice.labels.each_ref().map(text);
        let (mv, lost) =
            (Cell::Number(choice.number.to_string()), rounded(choice.shown_loss, decimals(self.0.unit)));
        [text(name), text(file), count(*number), mv, played, better, lost, text(&choice.position)]
    }
}
