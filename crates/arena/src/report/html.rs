//! A report as one HTML file, which has no script and loads nothing.

use std::collections::HashMap;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plyforge_core::printable;

use super::public_names::{public_setting, with_public_names};
use super::tables::{forfeit_causes, ranked};
use super::{Cell, Pairings, TABLES, Table, boards, charts, conclusions, warnings};
use crate::Standings;

/// With `shaded`, the percentages after the names are coloured by their size.
pub(super) fn grid(table: &Table, shaded: bool) -> Markup {
    linked_grid(table, shaded, &|_, _| None)
}

/// The same, where `link` may give the address that a cell leads to, by its row below the headings and its column.
fn linked_grid(table: &Table, shaded: bool, link: &dyn Fn(usize, usize) -> Option<String>) -> Markup {
    let class =
        |column: usize| matches!(table.rows.last()?.get(column)?, Cell::Number(_)).then_some("number");
    let shade = |share: f64| {
        let hue = if share < 50.0 { 25 } else { 205 };
        format!("background:hsl({hue} 70% 50%/{:.0}%)", (share - 50.0).abs())
    };
    html! {
        .wide { table {
            tr { @for (column, cell) in table.rows[0].iter().enumerate() {
                th class=[class(column)] { (cell.text()) }
            } }
            @for (index, row) in table.rows[1..].iter().enumerate() {
                tr { @for (column, cell) in row.iter().enumerate() {
                    @let style = if shaded && column > 1 { cell.number().map(shade) } else { None };
                    td class=[class(column)] style=[style] {
                        @match link(index, column) {
                            Some(address) => a href=(address) { (cell.text()) },
                            None => (cell.text()),
                        }
                    }
                } }
            }
        } }
    }
}

/// The page of a report, with `settings` at its foot. The page is meant to be published, so its names have
/// no folders, and it gives only the cause of a forfeit: what a bot wrote may hold its source and its paths.
pub fn html(
    title: &str,
    mark: &str,
    standings: &Standings,
    settings: &[(String, String)],
    pairings: &Pairings,
) -> String {
    let (private, standings) = (standings, &with_public_names(standings));
    let names: HashMap<_, _> =
        private.players.iter().zip(&standings.players).map(|(a, b)| (&a.name, &b.name)).collect();
    let number = |&(index, _): &(usize, _)| pairings.number_of(&private.players[index].name);
    let numbers = Vec::from_iter(ranked(standings).iter().map(number));
    // The cross-table has a rank and a name before its players' columns.
    let pairing =
        |row: usize, column: usize| pairings.address(numbers[row]?, numbers[column.checked_sub(2)?]?);
    let tables = TABLES.map(|(name, build)| (name, build(standings)));
    let settings =
        settings.iter().map(|(key, value)| format!("{key}: {}", public_setting(value))).join(" · ");
    let body = html! {
        @for line in conclusions(standings) { p { (line) } }
        @for line in warnings(standings) { p.warning { (line) } }
        @for (name, table) in tables.iter().filter(|(_, table)| table.rows.len() > 1) {
            h2 id=(name) { (table.title) }
            @match *name {
                "standings" => { (charts::ratings(standings)) (grid(table, false)) },
                "seats" | "lengths" | "moves" => {
                    (charts::bars(table))
                    details { summary { "The figures" } (grid(table, false)) }
                },
                "forfeits" => (grid(&forfeit_causes(standings), false)),
                "cross" => {
                    p { "Each figure leads to the games of that pairing." }
                    (linked_grid(table, true, &pairing))
                },
                _ => (grid(table, false)),
            }
        }
        footer { (settings) }
        (boards::style())
        (pairings.sections(|name| names.get(name).map_or(String::new(), |&public| public.clone())))
    };
    page(title, mark, body)
}

/// A whole file around `body`, with any control characters escaped. `mark` names its generator.
pub(super) fn page(title: &str, mark: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="generator" content=(mark);
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(include_str!("style.css"))) }
            h1 { (title) }
            (body)
        }
    };
    page.0.lines().map(|line| printable(line) + "\n").collect()
}
