//! A report as one HTML file, which has no script and loads nothing.

use super::public_names::{public_setting, with_public_names};
use super::tables::forfeit_causes;
use super::{Cell, TABLES, Table, charts, conclusions, warnings};
use crate::Standings;

const STYLE: &str = include_str!("style.css");

/// Text that stays text, in an element or in an attribute.
pub(super) fn escape(text: &str) -> String {
    let text = text.lines().map(plyforge_core::printable).collect::<Vec<_>>().join("\n");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// With `shaded`, the percentages after the names are coloured by their size.
pub(super) fn grid(table: &Table, shaded: bool) -> String {
    let is_number =
        |column: usize| matches!(table.rows.last().and_then(|row| row.get(column)), Some(Cell::Number(_)));
    let line = |(index, row): (usize, &Vec<Cell>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cell = |(column, cell): (usize, &Cell)| {
            let shade =
                cell.text().parse::<f64>().ok().filter(|_| shaded && index > 0 && column > 1).map(|share| {
                    format!(
                        r#" style="background:hsl({} 70% 50%/{:.0}%)""#,
                        if share < 50.0 { 25 } else { 205 },
                        (share - 50.0).abs()
                    )
                });
            let class = if is_number(column) { r#" class="number""# } else { "" };
            format!("<{tag}{class}{}>{}</{tag}>", shade.unwrap_or_default(), escape(cell.text()))
        };
        format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>())
    };
    format!(
        "<div class=\"wide\"><table>\n{}</table></div>\n",
        table.rows.iter().enumerate().map(line).collect::<String>()
    )
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{}</summary>{body}</details>\n", escape(summary))
}

/// The page. `settings` are shown at its foot. It is made to be posted, so of a forfeit it tells the cause
/// alone: what a bot wrote may hold its source and the paths of its files. Nor do its names have folders.
pub fn html(title: &str, mark: &str, standings: &Standings, settings: &[(String, String)]) -> String {
    let standings = &with_public_names(standings);
    let paragraphs = |class: &str, lines: Vec<String>| {
        lines.iter().map(|line| format!("<p{class}>{}</p>\n", escape(line))).collect::<String>()
    };
    let mut body =
        paragraphs("", conclusions(standings)) + &paragraphs(r#" class="warning""#, warnings(standings));
    for (name, table) in
        TABLES.map(|(name, build)| (name, build(standings))).iter().filter(|(_, table)| table.rows.len() > 1)
    {
        body += &format!("<h2>{}</h2>\n", escape(table.title));
        body += &match *name {
            "standings" => charts::ratings(standings) + &grid(table, false),
            "seats" | "lengths" | "moves" => {
                charts::bars(table) + &folded("The figures", &grid(table, false))
            }
            "forfeits" => grid(&forfeit_causes(standings), false),
            _ => grid(table, *name == "cross"),
        };
    }
    let settings: Vec<String> =
        settings.iter().map(|(key, value)| escape(&format!("{key}: {}", public_setting(value)))).collect();
    page(title, mark, &format!("{body}<footer>{}</footer>\n", settings.join(" · ")))
}

/// A whole file, around the HTML of its `body`. `mark` names its generator.
pub(super) fn page(title: &str, mark: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="{mark}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
<h1>{title}</h1>
{body}</html>
"#,
        title = escape(title),
        mark = escape(mark),
    )
}
