//! The charts of the HTML pages. Plotters draws the axes, the grid and their labels. The marks on top of
//! those are SVG elements of our own, because they have tooltips and take their colours from the style sheet.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::{ChartBuilder, IntoDrawingArea, SVGBackend};

use super::tables::{Table, ranked};
use crate::Standings;

const WIDTH: u32 = 720;

/// An axis of numbers or, if it has `names`, of categories that lie at 0, 1, 2 and so on.
pub(super) struct Axis<'a> {
    range: Range<f64>,
    most_ticks: usize,
    names: &'a [&'a str],
}

impl<'a> Axis<'a> {
    /// An axis whose ticks are at least `step` apart.
    pub(super) fn numbers(range: Range<f64>, step: f64) -> Axis<'a> {
        Axis { most_ticks: 1 + ((range.end - range.start) / step).min(8.0) as usize, range, names: &[] }
    }

    fn label(&self, tick: f64) -> String {
        if self.names.is_empty() {
            // Adding zero turns -0 into 0.
            return ((tick * 100.0).round() / 100.0 + 0.0).to_string();
        }
        shortened(self.names.get(tick.round() as usize).unwrap_or(&""))
    }
}

pub(super) fn shortened(name: &str) -> String {
    name.chars().take(30).chain((name.chars().count() > 30).then_some('…')).collect()
}

/// Gives the pixel of a point of the data.
type ToPixel<'a> = &'a dyn Fn(f64, f64) -> (i32, i32);

/// A chart whose plot is `height` pixels high.
pub(super) fn chart(
    title: &str,
    height: u32,
    [x, y]: [Axis; 2],
    marks: &dyn Fn(ToPixel) -> Markup,
) -> Markup {
    let mut axes = String::new();
    let area = SVGBackend::with_string(&mut axes, (WIDTH, height + 48)).into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    builder.margin_top(24).margin_right(20).x_label_area_size(24);
    builder.y_label_area_size(if y.names.is_empty() { 48 } else { 230 });
    let mut plot =
        builder.build_cartesian_2d(x.range.clone(), y.range.clone()).expect("a string takes any drawing");
    plot.configure_mesh()
        .max_light_lines(0)
        .x_labels(x.most_ticks)
        .y_labels(y.most_ticks)
        .x_label_formatter(&|&tick| x.label(tick))
        .y_label_formatter(&|&tick| y.label(tick))
        .draw()
        .expect("a string takes any drawing");
    let marks = marks(&|x, y| plot.backend_coord(&(x, y)));
    drop((plot, area));
    let view_box = format!("0 0 {WIDTH} {}", height + 48);
    html! { svg role="img" aria-label=(title) viewBox=(view_box) { (PreEscaped(axes)) (marks) } }
}

pub(super) fn line(class: &str, (x1, y1): (i32, i32), (x2, y2): (i32, i32)) -> Markup {
    html! { line class=(class) x1=(x1) y1=(y1) x2=(x2) y2=(y2) {} }
}

/// Each rating as a dot on its interval.
pub(super) fn ratings(standings: &Standings) -> Markup {
    let players = ranked(standings);
    let names = Vec::from_iter(players.iter().map(|(_, player)| player.name.as_str()));
    let low = players.iter().map(|(_, player)| player.rating_low).fold(-1.0, f64::min);
    let high = players.iter().map(|(_, player)| player.rating_high).fold(1.0, f64::max);
    let rows = Axis { range: names.len() as f64 - 0.5..-0.5, most_ticks: names.len(), names: &names };
    let marks = |at: ToPixel| {
        html! {
            @for (row, (_, player)) in players.iter().enumerate() {
                @let row = row as f64;
                @let (x, y) = at(player.rating, row);
                (line("interval", at(player.rating_low, row), at(player.rating_high, row)))
                circle cx=(x) cy=(y) r="5" {}
            }
        }
    };
    let axes = [Axis::numbers(low..high, 1.0), rows];
    chart("Ratings with their 95% intervals", 24 * names.len() as u32, axes, &marks)
}

/// A bar for each row, named by its first column and as high as its last, which is a percentage.
pub(super) fn bars(table: &Table) -> Markup {
    let rows = table.rows[1..].iter().filter_map(|row| Some((row.first()?.text(), row.last()?.number()?)));
    let (names, values): (Vec<&str>, Vec<f64>) = rows.unzip();
    let tallest = values.iter().copied().fold(0.01, f64::max);
    // A few bars do not fill the width, and many have room for only some of their names.
    let slots = names.len().max(7);
    let columns = Axis { range: -0.5..slots as f64 - 0.5, most_ticks: slots.min(20), names: &names };
    chart(table.title, 130, [columns, Axis::numbers(0.0..tallest, 0.01)], &|at| {
        html! {
            @for (column, &value) in values.iter().enumerate() {
                @let (left, top) = at(column as f64 - 0.4, value);
                @let (right, bottom) = at(column as f64 + 0.4, 0.0);
                rect x=(left) y=(top) width=(right - left) height=(bottom - top) {}
                @if slots <= 20 {
                    text x=((left + right) / 2) y=(top - 5) text-anchor="middle" { (format!("{value:.0}%")) }
                }
            }
        }
    })
}
