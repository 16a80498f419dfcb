//! The JSON that the command line, the server and Python share.

use plyforge_core::scene::{Scene, Spot, Token};
use plyforge_core::{Seat, Tint, Turn};
use plyforge_search::{Analysis, AnyPosition, Assessment, DepthRow, MoveRow, Outcome, Verdict};
use serde_json::{Value, json};

use crate::AnyGame;
use crate::book::{BookMove, Page};
use crate::review::{Choice, Review};

/// The fields of several objects in one.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().filter_map(|object| match object {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}

/// Which position an answer is about.
pub fn subject(position: &AnyPosition, line: Option<usize>) -> Value {
    let (to_move, payoffs) = match position.turn() {
        Turn::Seat(seat) => (Some(seat.index()), None),
        Turn::Chance => (None, None),
        Turn::Over(payoffs) => (None, Some(payoffs.as_slice().to_vec())),
    };
    merged([
        line.map_or(Value::Null, |line| json!({ "line": line })),
        json!({ "position": position.text(), "over": payoffs.is_some(), "payoffs": payoffs, "to_move": to_move }),
    ])
}

/// A move that was chosen in a position and the reasons for it, but for its trace.
pub fn analysis(game: &AnyGame, position: &AnyPosition, analysis: &Analysis<String>) -> Value {
    let Analysis { best, source, depth, nodes, seconds, pv, .. } = analysis;
    let chances = game.chances(position.viewpoint(), analysis);
    let moves = analysis.moves.iter().zip(game.unit().table(analysis)).map(move_row);
    merged([
        json!({ "move": best }),
        verdict(analysis.verdict),
        if analysis.scores.is_empty() { Value::Null } else { json!({ "scores": analysis.scores }) },
        chances.map_or(Value::Null, |chances| json!({ "chances": chances })),
        json!({ "source": source.name(), "depth": depth, "nodes": nodes, "seconds": seconds, "pv": pv }),
        json!({ "depths": analysis.depths.iter().map(depth_row).collect::<Value>() }),
        json!({ "moves": moves.collect::<Value>() }),
    ])
}

/// A score, and what is certain about it.
pub fn verdict(verdict: Option<Verdict>) -> Value {
    json!({
        "score": verdict.map(|verdict| verdict.score),
        "exact": verdict.is_some_and(|verdict| verdict.exact),
        "outcome": verdict.and_then(|verdict| verdict.outcome).map(Outcome::name),
        "plies": verdict.and_then(|verdict| verdict.plies),
    })
}

fn depth_row(row: &DepthRow<String>) -> Value {
    let DepthRow { depth, nodes, seconds, branching, pv, .. } = row;
    let cost = json!({ "depth": depth, "nodes": nodes, "seconds": seconds, "branching": branching });
    merged([cost, verdict(Some(row.verdict)), json!({ "pv": pv })])
}

/// `score` is in the unit of the whole table, and `estimate` is the search's own number.
fn move_row((row, score): (&MoveRow<String>, Option<f64>)) -> Value {
    let visits = row.visits.map_or(Value::Null, |visits| json!({ "visits": visits, "wins": row.wins }));
    let estimate = row.verdict.filter(|it| it.assessment().proof().is_none()).map(|it| it.score);
    merged([
        json!({ "move": row.mv }),
        verdict(row.verdict),
        json!({ "score": score, "estimate": estimate }),
        visits,
    ])
}

/// A review of a game between players of these names.
pub fn review(review: &Review, names: &[String]) -> Value {
    let score = |assessment| match assessment {
        Assessment::Proven(proof) => proof.score(),
        Assessment::Estimated(estimate) => review.unit.evaluation(estimate),
    };
    let choice = |it: &Choice| {
        json!({
            "ply": it.ply, "seat": it.seat.index(), "move": it.played.0, "score": score(it.played.1),
            "best": it.best.0, "best_score": score(it.best.1), "value": review.value(it), "lost": it.lost,
            "exact": it.exact, "judgement": it.judgement,
            "outcome": it.played.1.proof().map(|proof| proof.outcome().name()),
            "best_outcome": it.best.1.proof().map(|proof| proof.outcome().name()),
        })
    };
    let player = |(seat, name): (usize, &String)| {
        let it = review.summary(Seat::new(seat));
        json!({
            "name": name, "choices": it.choices, "best_moves": it.best_moves, "mistakes": it.mistakes,
            "blunders": it.blunders, "lost": it.lost,
        })
    };
    json!({
        "unit": review.unit.name(),
        "moves": Value::from_iter(review.choices.iter().map(choice)),
        "turning_point": review.turning_point().map(|choice| choice.ply),
        "players": Value::from_iter(names.iter().enumerate().map(player)),
    })
}

/// What a book says of a position.
pub fn book_page(Page { origin, opening, moves }: &Page) -> Value {
    let row = |it: &BookMove| {
        let outcome = it.outcome.map(Outcome::name);
        json!({ "move": it.mv, "games": it.games, "score": it.score, "outcome": outcome, "name": it.opening })
    };
    json!({ "origin": origin.name(), "name": opening, "moves": Value::from_iter(moves.iter().map(row)) })
}

fn colour(tint: Tint) -> String {
    format!("{tint:?}").to_lowercase()
}

/// A board to draw.
pub fn scene(scene: &Scene) -> Value {
    let spot = |Spot { name, at: [x, y], kind, label, tint }: &Spot| json!({ "name": name, "x": x, "y": y, "kind": kind, "label": label, "colour": tint.map(colour) });
    let piece = |it: &Token| json!({ "spot": it.spot, "seat": it.seat.index(), "kind": it.kind });
    json!({
        "look": scene.look,
        "width": scene.size[0],
        "height": scene.size[1],
        "spots": Value::from_iter(scene.spots.iter().map(spot)),
        "pieces": Value::from_iter(scene.tokens.iter().map(piece)),
        "kinds": scene.kinds,
        "colours": Value::from_iter(scene.tints.iter().copied().map(colour)),
        "columns": scene.columns,
        "rows": scene.rows,
        "near": scene.near.map(Seat::index),
        "dice": Value::from_iter(scene.dice.iter().map(|(face, played)| json!({ "face": face, "played": played }))),
        "tallies": scene.tallies,
        "alerts": scene.alerts,
    })
}
