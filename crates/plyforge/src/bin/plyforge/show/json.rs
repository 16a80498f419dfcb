//! The JSON of positions and analyses.

use plyforge::{Analysis, AnyPosition, DepthRow, MoveRow, Outcome, Turn, Verdict};
use serde_json::{Value, json};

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

pub fn analysis(analysis: &Analysis<String>) -> Value {
    let Analysis { best, source, depth, nodes, seconds, pv, .. } = analysis;
    merged([
        json!({ "move": best }),
        verdict(analysis.verdict),
        if analysis.scores.is_empty() { Value::Null } else { json!({ "scores": analysis.scores }) },
        json!({ "source": source.name(), "depth": depth, "nodes": nodes, "seconds": seconds, "pv": pv }),
        json!({ "depths": analysis.depths.iter().map(depth_row).collect::<Value>() }),
        json!({ "moves": analysis.moves.iter().map(move_row).collect::<Value>() }),
    ])
}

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

fn move_row(row: &MoveRow<String>) -> Value {
    let visits = row.visits.map_or(Value::Null, |visits| json!({ "visits": visits, "wins": row.wins }));
    merged([json!({ "move": row.mv }), verdict(row.verdict), visits])
}
