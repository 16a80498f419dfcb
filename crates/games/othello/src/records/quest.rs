//! The JSON of the app Othello Quest. Its list of moves ends in a status such as `LOSE:RESIGN`, for the side to move.

use plyforge_core::{Result, Turn, input_error, quoted};
use plyforge_records::{Comment, Node, Record};
use serde_json::Value;

use super::{Played, number, payoffs_tag, tag};
use crate::ABOUT;

const ENDINGS: [(&str, &str); 3] =
    [("RESIGN", "resignation"), ("TIMEUP", "time forfeit"), ("DISCONNECT", "abandoned")];

/// The game that a value is, if it is one of the app's.
pub fn quest_game(value: &Value) -> Option<Result<Record>> {
    Some(read(value, value["position"]["moves"].as_array()?))
}

fn read(game: &Value, entries: &[Value]) -> Result<Record> {
    if let Some(kind) =
        game["gtype"].as_str().filter(|kind| !kind.trim().to_lowercase().starts_with("reversi"))
    {
        return Err(input_error!("{} is another game", quoted(kind)));
    }
    let size = game["position"]["size"].as_u64().filter(|&size| size != 8);
    let mut record = Record::default();
    record.tags.push(tag("Game", ABOUT.spec([size.map(|size| format!("size={size}"))])));
    for (player, [name, rating]) in game["players"]
        .as_array()
        .into_iter()
        .flatten()
        .zip([["Name1", "BlackRating"], ["Name2", "WhiteRating"]])
    {
        record.tags.extend(player["name"].as_str().map(|it| tag(name, it)));
        record.tags.extend(player["oldR"].as_f64().map(|it| tag(rating, it)));
    }
    record.tags.push(tag("Site", "Othello Quest"));
    for (key, name) in [("created", "Date"), ("id", "GameId")] {
        record.tags.extend(game[key].as_str().map(|it| tag(name, it)));
    }
    let start = game["position"]["startPos"].as_str().filter(|start| !start.is_empty());
    record.tags.extend(start.map(|start| tag("Position", start)));
    for entry in entries {
        let Some(name) = entry["m"].as_str() else { continue };
        let mut node = Node::new(if name == "-" { "pass" } else { name });
        let spent = entry["t"]
            .as_f64()
            .or_else(|| number(entry["t"].as_str()?))
            .map(|milliseconds| format!("[%emt {}]", milliseconds / 1000.0));
        node.annotations.comments.extend(spent.as_deref().map(Comment::new));
        record.moves.moves.push(node);
    }
    let status = entries.iter().rev().find_map(|entry| entry["s"].as_str());
    record.tags.extend(status.map(|status| result_tags(&record, status)).unwrap_or_default());
    Ok(record)
}

/// The result of a game that did not end on the board.
fn result_tags(record: &Record, status: &str) -> Vec<(String, String)> {
    let Ok(Turn::Seat(seat)) = Played::new(record).map(|played| played.position.turn()) else {
        return Vec::new();
    };
    let (outcome, reason) = status.split_once(':').unwrap_or((status, ""));
    let gets = match outcome {
        "WIN" => 1.0,
        "LOSE" => -1.0,
        "DRAW" => 0.0,
        _ => return vec![tag("OriginalResult", status)],
    };
    let ending = ENDINGS.iter().find(|ending| ending.0 == reason).map(|ending| tag("Termination", ending.1));
    [payoffs_tag([gets, -gets][seat.index()])].into_iter().chain(ending).collect()
}
