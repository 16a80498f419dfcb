//! A run's losses and strength, drawn against its games.

use plotters::coord::Shift;
use plotters::prelude::*;
use plyforge_core::{Error, printable};

use crate::Entry;

type Curve = (String, Vec<(f64, f64)>);
type Failure<'a> = DrawingAreaErrorKind<<SVGBackend<'a> as DrawingBackend>::ErrorType>;

/// Okabe and Ito's, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

/// The picture, as SVG.
pub(crate) fn draw(log: &[Entry]) -> Result<String, Error> {
    let curve = |name: &str, height: &dyn Fn(&Entry) -> Option<f64>| {
        (printable(name), log.iter().filter_map(|entry| Some((entry.games as f64, height(entry)?))).collect())
    };
    let losses = [
        curve("value", &|entry| entry.value_loss),
        curve("policy", &|entry| entry.policy_loss),
        curve("value, held out", &|entry| entry.held_out_loss),
    ];
    let score = |name: &str| {
        curve(name, &|entry| Some(100.0 * entry.trials.iter().find(|it| it.opponent == name)?.score))
    };
    // A checkpoint that was interrupted has no trials.
    let rated = log.iter().rfind(|entry| !entry.trials.is_empty());
    let scores: Vec<Curve> =
        rated.iter().flat_map(|entry| &entry.trials).map(|it| score(&it.opponent)).collect();
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1000, 400)).into_drawing_area();
    let (left, right) = page.split_horizontally(500);
    let drawn = page.fill(&WHITE).and_then(|()| chart(&left, "Loss", &losses));
    let drawn =
        drawn.and_then(|()| chart(&right, "Score (%) against", &scores)).and_then(|()| page.present());
    drawn.map_err(|error| Error::Failed(format!("cannot draw the curves: {error}")))?;
    drop((page, left, right));
    Ok(svg)
}

fn chart<'a>(
    area: &DrawingArea<SVGBackend<'a>, Shift>,
    title: &str,
    curves: &[Curve],
) -> Result<(), Failure<'a>> {
    let points = || curves.iter().flat_map(|curve| &curve.1);
    let (Some(low), Some(high)) =
        (points().map(|it| it.1).reduce(f64::min), points().map(|it| it.1).reduce(f64::max))
    else {
        return Ok(());
    };
    let (games, room) = (points().map(|it| it.0).fold(1.0, f64::max), 0.05 * (high - low) + 0.01);
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(24)
        .x_label_area_size(40)
        .y_label_area_size(44)
        .build_cartesian_2d(0.0..games, (low - 5.0 * room).max(0.0)..high + room)?;
    let whole = |games: &f64| format!("{games:.0}");
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_labels(5)
        .x_label_formatter(&whole)
        .x_desc("games")
        .label_style(("sans-serif", 14))
        .draw()?;
    for ((name, points), colour) in
        curves.iter().filter(|curve| !curve.1.is_empty()).zip(COLOURS.into_iter().cycle())
    {
        let line = LineSeries::new(points.iter().copied(), colour.stroke_width(2)).point_size(2);
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2));
        chart.draw_series(line)?.label(name).legend(key);
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 14))
        .background_style(WHITE.mix(0.8))
        .draw()
}
