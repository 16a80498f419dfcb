//! `plyforge moves`.

use plyforge_api::drawing;
use plyforge_api::position::moves;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::console::{Console, Status};
use crate::input::Positions;

pub fn run(positions: &Positions, console: &Console) -> anyhow::Result<Status> {
    let game = positions.open(console)?;
    positions.answer_each(&game, console, |position, game, line, _| {
        console.answer(moves(position, line), || as_text(game, position, line))
    })
}

fn as_text(game: &AnyGame, position: &AnyPosition, line: Option<usize>) -> String {
    let mut moves = position.legal_moves();
    for (name, probability) in moves.iter_mut().zip(position.probabilities().unwrap_or_default()) {
        *name += &format!(" (probability {probability})");
    }
    let lines = [
        line.map(|line| format!("Line {line}")),
        Some(drawing::position(game, position)),
        position.view().map(|_| format!("Position: {}", position.text())),
        (!moves.is_empty()).then(|| format!("Moves: {}", moves.join(", "))),
        line.map(|_| String::new()),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
