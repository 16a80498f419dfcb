//! `plyforge moves`.

use plyforge_core::InputError;
use plyforge_engine::{AnyGame, AnyPosition};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::input::Positions;
use crate::show::board;
use plyforge_api::position::Subject;
use plyforge_engine::json::merged;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
}

pub fn run(arguments: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = arguments.positions.game()?;
    arguments.positions.answer_each(&game, console, |position, line| {
        let moves = successors(position)?;
        console.answer(
            || merged([json!(Subject::new(position, line)), json!({ "moves": moves })]),
            || as_text(&game, position, line),
        )
    })
}

fn successors(position: &AnyPosition) -> Result<Vec<Value>, InputError> {
    let (mut next, probabilities) = (position.clone(), position.probabilities());
    let successor = |(index, name): (usize, String)| {
        next.play(&name)?;
        let chance = probabilities.as_ref().map_or(Value::Null, |all| json!({ "probability": all[index] }));
        let fields = merged([json!({ "move": name, "position": next.text() }), chance]);
        next.undo();
        Ok(fields)
    };
    position.legal_moves().into_iter().enumerate().map(successor).collect()
}

fn as_text(game: &AnyGame, position: &AnyPosition, line: Option<usize>) -> String {
    let mut moves = position.legal_moves();
    for (name, probability) in moves.iter_mut().zip(position.probabilities().unwrap_or_default()) {
        *name += &format!(" (probability {probability})");
    }
    let lines = [
        line.map(|line| format!("Line {line}")),
        Some(board::position(game, position)),
        position.view().map(|_| format!("Position: {}", position.text())),
        (!moves.is_empty()).then(|| format!("Moves: {}", moves.join(", "))),
        line.map(|_| String::new()),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
