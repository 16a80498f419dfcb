//! Writing PDN 3.0: a capture has its route only if it needs it, and every game ends with `*`.

use plyforge_core::simd::{Level, Portable};
use plyforge_core::{Game, Notation, Result, Spec};
use plyforge_records::{Record, Scoresheet, respelled};

use crate::state::Side;
use crate::{ABOUT, Draughts};

/// The tags that name the players, in seat order. A result has the first seat's points first.
pub(super) fn player_tags(game: &Draughts) -> [&'static str; 2] {
    let starts = game.variant().starts;
    [starts, starts.opponent()].map(Side::name)
}

pub(super) fn game(record: &Record) -> Result<String> {
    let mut spec = Spec::parse(record.tag("Game").unwrap_or(ABOUT.name))?;
    let game = Draughts::from_spec(&mut spec, Level::Portable(Portable))?;
    let first = record.tag("Position").map_or(Ok(game.start()), |fen| game.read_position(fen))?;
    let moves = respelled(&game, &first, &record.moves, |state, mv| {
        let alike =
            game.legal_moves(state).iter().filter(|it| (it.from(), it.to()) == (mv.from(), mv.to())).count();
        if alike > 1 { game.write_move(state, mv) } else { game.join(mv, &[mv.from(), mv.to()]) }
    })?;
    let fen = (first != game.start()).then(|| ("FEN", game.write_position(&first)));
    let is_large = game.variant().board.size == 10;
    let sheet = Scoresheet {
        players: player_tags(&game),
        results: if is_large { ["2-0", "1-1", "0-2"] } else { ["1-0", "1/2-1/2", "0-1"] },
        tags: [("GameType", game.variant().game_type.to_string())].into_iter().chain(fen).collect(),
        first_ply: 2 * record.earlier_moves() + game.viewpoint(&first).index(),
        moves,
        line_comment: '%',
        ends_with_result: false,
    };
    Ok(sheet.write(record))
}
