//! The charts of the HTML report, as SVG that takes its colours from the page.

use super::html::escape;
use super::tables::{Table, ranked};
use crate::Standings;

pub(super) const WIDTH: f64 = 720.0;
/// The room for names, and the height of each one's line.
const NAMES: f64 = 230.0;
const LINE: f64 = 24.0;

pub(super) fn svg(label: &str, height: f64, body: &str) -> String {
    format!(r#"<svg role="img" aria-label="{}" viewBox="0 0 {WIDTH} {height}">{body}</svg>"#, escape(label))
}

pub(super) fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    let shown: String = text.chars().take(30).chain((text.chars().count() > 30).then_some('…')).collect();
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(&shown))
}

pub(super) fn line(class: &str, (x1, y1): (f64, f64), (x2, y2): (f64, f64)) -> String {
    format!(r#"<line class="{class}" x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}"/>"#)
}

/// Round numbers for an axis, at least `least` apart.
pub(super) fn ticks(low: f64, high: f64, least: f64) -> impl Iterator<Item = f64> {
    let mut steps = (0..).map(|index| least * [1.0, 2.0, 5.0][index % 3] * 10f64.powi(index as i32 / 3));
    let step = steps.find(|step| (high - low) / step <= 8.0).unwrap_or(least);
    ((low / step).ceil() as i32..=(high / step).floor() as i32).map(move |tick| f64::from(tick) * step)
}

/// Each rating as a dot on its interval.
pub(super) fn ratings(standings: &Standings) -> String {
    let players = ranked(standings);
    let (low, high) = players
        .iter()
        .fold((-1f64, 1f64), |(low, high), (_, it)| (low.min(it.rating_low), high.max(it.rating_high)));
    let (x, bottom) = (
        |rating: f64| NAMES + (WIDTH - NAMES - 20.0) * (rating - low) / (high - low),
        LINE * players.len() as f64,
    );
    let grid = ticks(low, high, 1.0).map(|tick| {
        line("grid", (x(tick), 0.0), (x(tick), bottom))
            + &label(x(tick), bottom + 16.0, "middle", &tick.to_string())
    });
    let marks = players.iter().enumerate().map(|(rank, (_, player))| {
        let y = LINE * (rank as f64 + 0.5);
        let interval = line("interval", (x(player.rating_low), y), (x(player.rating_high), y));
        format!(
            r#"{}{interval}<circle cx="{:.1}" cy="{y}" r="5"/>"#,
            label(NAMES - 12.0, y + 4.0, "end", &player.name),
            x(player.rating)
        )
    });
    svg("Ratings with their 95% intervals", bottom + LINE, &grid.chain(marks).collect::<String>())
}

/// A bar for each row, named by its first column and as high as its last, which is a percentage.
pub(super) fn bars(table: &Table) -> String {
    const HEIGHT: f64 = 130.0;
    let rows = table.rows[1..]
        .iter()
        .filter_map(|row| Some((row.first()?.text(), row.last()?.text().parse::<f64>().ok()?)));
    let rows: Vec<_> = rows.collect();
    let (tallest, width) =
        (rows.iter().map(|row| row.1).fold(0.01, f64::max), (WIDTH / rows.len() as f64).min(90.0));
    let bar = |(index, &(name, value)): (usize, &(&str, f64))| {
        let (left, height) = (width * index as f64, HEIGHT * value / tallest);
        let (x, top, middle) = (left + 0.1 * width, LINE + HEIGHT - height, left + width / 2.0);
        // Narrow bars have room for only some of their labels.
        let labels = index.is_multiple_of((34.0 / width).ceil() as usize).then(|| {
            label(middle, top - 5.0, "middle", &format!("{value:.0}%"))
                + &label(middle, LINE + HEIGHT + 16.0, "middle", name)
        });
        format!(
            r#"<rect x="{x:.1}" y="{top:.1}" width="{:.1}" height="{height:.1}"/>{}"#,
            0.8 * width,
            labels.unwrap_or_default()
        )
    };
    svg(table.title, HEIGHT + 2.0 * LINE, &rows.iter().enumerate().map(bar).collect::<String>())
}
