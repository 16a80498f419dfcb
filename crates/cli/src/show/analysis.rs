//! An analysis as text. Every score says whose it is.

use plyforge_api::analyse::Projection;
use plyforge_search::{Analysis, Assessment, DepthRow, Estimate, MoveRow, Outcome, Source, Unit, Verdict};

use super::numbers::{average, count, hundredths, large, signed, time};
use super::table::{headed, row};

/// A score for a table whose heading names the side. A proof has a number only if that is exact.
fn score(verdict: Option<Verdict>) -> String {
    let Some(verdict) = verdict else { return "-".to_owned() };
    match (verdict.assessment(), result(verdict)) {
        (Assessment::Estimated(_), _) => signed(hundredths(verdict.score)),
        (Assessment::Proven(proof), Some(result)) if proof.is_exact() => {
            format!("{} ({result})", signed(proof.score()))
        }
        (Assessment::Proven(_), Some(result)) => result,
        (Assessment::Proven(proof), None) => average(proof.score()),
    }
}

/// A proven result in words.
fn result(verdict: Verdict) -> Option<String> {
    verdict.outcome.map(|outcome| match verdict.plies {
        Some(plies) if outcome != Outcome::Draw => format!("{} in {plies}", outcome.name()),
        _ => outcome.name().to_owned(),
    })
}

/// A score in a column of estimates. A proof whose number is in another unit gives only its result.
fn score_among_estimates(unit: Unit, verdict: Option<Verdict>) -> String {
    match (unit, verdict.and_then(result)) {
        (Unit::Outcome { .. }, Some(result)) => result,
        _ => score(verdict),
    }
}

/// A score in a sentence.
pub fn score_for(side: &str, verdict: Verdict) -> String {
    let certainty = match verdict.outcome {
        _ if verdict.exact => "exact",
        Some(_) => "proven",
        None => "estimated",
    };
    format!("{} for {side}, {certainty}", score(Some(verdict)))
}

/// The heading of the rows of [`depth`]. They have fixed widths, because they are printed as they come.
pub fn depth_heading(side: &str) -> String {
    depth_line(["depth", "nodes", "time", "branching", &format!("score for {side}"), "line"])
}

pub fn depth(unit: Unit, row: &DepthRow<String>) -> String {
    let branching = row.branching.map_or("-".to_owned(), |factor| format!("{factor:.2}"));
    let score = score_among_estimates(unit, Some(row.verdict));
    let (nodes, seconds) = (count(row.nodes), time(row.seconds));
    depth_line([&row.depth.to_string(), &nodes, &seconds, &branching, &score, &row.pv.join(" ")])
}

fn depth_line([depth, nodes, time, branching, score, line]: [&str; 6]) -> String {
    format!("{depth:>5}  {nodes:>13}  {time:>8}  {branching:>9}  {score:>16}  {line}")
}

/// A row for each move, with its line if `shows_lines`. Proofs and estimates in different units have a column each.
pub fn moves(side: &str, unit: Unit, rows: &[MoveRow<String>], shows_lines: bool) -> String {
    // A game's own account of a move begins with its score.
    let described = rows.iter().map(|row| Some(row![row.mv, row.details.as_ref()?.text()]));
    if let Some(described) = described.collect::<Option<Vec<_>>>() {
        return headed("<<", row!["move", format!("score for {side}")], described);
    }
    let assessments = || rows.iter().filter_map(|row| row.verdict).map(Verdict::assessment);
    let is_mixed = matches!(unit, Unit::Outcome { .. })
        && assessments().any(|it| it.proof().is_some())
        && assessments().any(|it| matches!(it, Assessment::Estimated(Estimate::Evaluation(_))));
    let mut heading = match is_mixed {
        true => row!["move", format!("proven for {side}"), format!("estimate for {side}")],
        false => row!["move", format!("score for {side}")],
    };
    if rows.iter().any(|row| row.visits.is_some()) {
        heading.extend(row!["visits", "wins", "won"]);
    }
    let shows_lines = shows_lines && rows.iter().any(|row| !row.pv.is_empty());
    let alignment = format!("<{}<", ">".repeat(heading.len() - 1));
    heading.extend(shows_lines.then(|| "line".to_owned()));
    let line = |row: &MoveRow<String>| {
        let mut cells = match row.verdict.map(Verdict::assessment) {
            Some(Assessment::Estimated(_)) if is_mixed => row![row.mv, "", score(row.verdict)],
            _ if is_mixed => row![row.mv, score(row.verdict), ""],
            _ => row![row.mv, score(row.verdict)],
        };
        if let Some((visits, wins)) = row.visits.zip(row.wins) {
            let share =
                if visits > 0 { format!("{:.1}%", 100.0 * wins / visits as f64) } else { "-".to_owned() };
            cells.extend(row![count(visits), count(wins.round() as u64), share]);
        }
        cells.extend(shows_lines.then(|| row.pv.join(" ")));
        cells
    };
    headed(&alignment, heading, rows.iter().map(line))
}

/// The move, its score and its cost.
pub fn conclusion(side: &str, analysis: &Analysis<String>) -> String {
    let Analysis { best, source, depth, nodes, seconds, pv, .. } = analysis;
    let Some(verdict) = analysis.verdict else {
        return format!("Move: {best}{}", if *source == Source::Book { "\nFrom the book" } else { "" });
    };
    let unit = if analysis.moves.iter().any(|row| row.visits.is_some()) { "simulations" } else { "nodes" };
    let cost = format!("depth {depth}, {} {unit}, {}", count(*nodes), time(*seconds));
    let (score, line) = (score_for(side, verdict), pv.join(" "));
    format!("Move: {best}\nScore: {score}\nLine: {line}\nFrom the {}: {cost}", source.name())
}

/// Each side's score, in a game of more than two.
pub fn scores(sides: &[String], scores: &[f64]) -> String {
    let each = sides.iter().zip(scores).map(|(side, score)| format!("{side} {score:+.2}"));
    format!("For each side: {}", Vec::from_iter(each).join(", "))
}

/// Each side's chance of winning.
pub fn chances(sides: &[String], chances: &[f64]) -> String {
    let each = sides.iter().zip(chances).map(|(side, chance)| format!("{side} {:.1}%", 100.0 * chance));
    format!("Chance of winning: {}", Vec::from_iter(each).join(", "))
}

pub fn estimate(estimate: Option<Projection>) -> String {
    let Some(Projection { depth, branching, nodes, seconds }) = estimate else {
        return "No estimate: that needs a search of two depths or more.".to_owned();
    };
    let (nodes, time) = (large(nodes), time(seconds));
    format!("Depth {depth} takes about {nodes} nodes and {time}, at a branching factor of {branching:.2}.")
}

/// Several players' analyses of one position: their nodes depth by depth, and then their answers.
pub fn side_by_side(side: &str, unit: Unit, analyses: &[(String, Analysis<String>)]) -> String {
    let deepest = analyses.iter().flat_map(|(_, analysis)| analysis.depths.last()).map(|row| row.depth).max();
    let cost = |depth, (_, analysis): &(String, Analysis<String>)| {
        let row = analysis.depths.iter().find(|row| row.depth == depth);
        row.map_or("-".to_owned(), |row| count(row.nodes))
    };
    let names = analyses.iter().map(|(name, _)| name.clone());
    let heading = [row!["nodes at depth"], names.collect()].concat();
    let by_depth = |depth: u32| [row![depth], analyses.iter().map(|it| cost(depth, it)).collect()].concat();
    let depths = deepest.map(|deepest| headed("", heading, (1..=deepest).map(by_depth)) + "\n\n");

    let first = analyses[0].1.nodes;
    let answer = |(name, analysis): &(String, Analysis<String>)| {
        let Analysis { best, verdict, depth, nodes, seconds, pv, .. } = analysis;
        let share =
            if first > 0 { format!("{:.2}%", 100.0 * *nodes as f64 / first as f64) } else { "-".to_owned() };
        let score = score_among_estimates(unit, *verdict);
        row![name, best, score, depth, count(*nodes), share, time(*seconds), pv.join(" ")]
    };
    let heading =
        row!["player", "move", format!("score for {side}"), "depth", "nodes", "of the first", "time", "line"];
    depths.unwrap_or_default() + &headed("<<>>>>><", heading, analyses.iter().map(answer))
}
