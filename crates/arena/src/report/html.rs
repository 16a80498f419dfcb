//! A report as one HTML file, which has no script and loads nothing.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plyforge_core::printable;

use super::public_names::{public_setting, with_public_names};
use super::tables::forfeit_causes;
use super::{Cell, TABLES, Table, charts, conclusions, warnings};
use crate::Standings;

/// With `shaded`, the percentages after the names are coloured by their size.
pub(super) fn grid(table: &Table, shaded: bool) -> Markup {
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
            @for row in &table.rows[1..] {
                tr { @for (column, cell) in row.iter().enumerate() {
                    @let style = if shaded && column > 1 { cell.number().map(shade) } else { None };
                    td class=[class(column)] style=[style] { (cell.text()) }
                } }
            }
        } }
    }
}

/// The page of a report, with `settings` at its foot. The page is meant to be published, so its names have
/// no folders, and it gives only the cause of a forfeit: what a bot wrote may hold its source and its paths.
pub fn html(title: &str, mark: &str, standings: &Standings, settings: &[(String, String)]) -> String {
    let standings = &with_public_names(standings);
    let tables = TABLES.map(|(name, build)| (name, build(standings)));
    let settings =
        settings.iter().map(|(key, value)| format!("{key}: {}", public_setting(value))).join(" · ");
    let body = html! {
        @for line in conclusions(standings) { p { (line) } }
        @for line in warnings(standings) { p.warning { (line) } }
        @for (name, table) in tables.iter().filter(|(_, table)| table.rows.len() > 1) {
            h2 { (table.title) }
            @match *name {
                "standings" => { (charts::ratings(standings)) (grid(table, false)) },
                "seats" | "lengths" | "moves" => {
                    (charts::bars(table))
                    details { summary { "The figures" } (grid(table, false)) }
                },
                "forfeits" => (grid(&forfeit_causes(standings), false)),
                _ => (grid(table, *name == "cross")),
            }
        }
        footer { (settings) }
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
