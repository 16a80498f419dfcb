//! Writing PDN 3.0: a capture has its route only if it needs it, and every game ends with `*`.

use plyforge_core::simd::{Level, Portable};
use plyforge_core::{Game, InputError, Notation, Spec};
use plyforge_records::{Record, Sheet};

use super::player_tags;
use crate::{ABOUT, Draughts};

pub(super) fn game(record: &Record) -> Result<String, InputError> {
    let mut spec = Spec::parse(record.tag("Game").unwrap_or(ABOUT.name))?;
    let game = Draughts::from_spec(&mut spec, Level::Portable(Portable))?;
    let first = record.tag("Position").map_or(Ok(game.start()), |fen| game.read_position(fen))?;
    let (mut state, mut moves) = (first, Vec::new());
    for name in game.split_moves(&record.moves) {
        let mv = game.read_move(&state, name)?;
        let alike =
            game.legal_moves(&state).iter().filter(|it| (it.from(), it.to()) == (mv.from(), mv.to())).count();
        moves.push(if alike > 1 {
            game.write_move(&state, mv)
        } else {
            game.join(mv, &[mv.from(), mv.to()])
        });
        state = game.play(&state, mv);
    }
    let fen = (first != game.start()).then(|| ("FEN", game.write_position(&first)));
    let sheet = Sheet {
        players: player_tags(&game),
        results: if game.variant().board.size == 10 {
            ["2-0", "1-1", "0-2"]
        } else {
            ["1-0", "1/2-1/2", "0-1"]
        },
        tags: [("GameType", game.variant().game_type.to_string())].into_iter().chain(fen).collect(),
        first_ply: game.viewpoint(&first).index(),
        moves,
        ends_with_result: false,
    };
    Ok(sheet.write(record))
}
