//! Portable Game Notation, read forgivingly and written with the seven standard tags and SAN.

use cozy_chess::Board;
use cozy_chess::util::display_san_move;
use plyforge_core::{Game, Notation, Result, input_error, quoted};
use plyforge_records::{Format, Games, Mark, Passage, PortableGame, Record, Scoresheet, respelled};

use crate::{Chess, fen};

const PLAYERS: [&str; 2] = ["White", "Black"];

/// The format.
pub const PGN: Format = Format {
    name: "pgn",
    read: |_, passage| read_all(passage),
    begins_game: PortableGame::begins,
    writer: || Box::new(write),
    left_out: |_| Vec::new(),
};

fn read_all(passage: Passage) -> Option<Games> {
    let mut games = PortableGame::read_all(passage, &[])?;
    games.iter_mut().flatten().for_each(PortableGame::take_closing_result);
    if let Some(Ok(last)) = games.last_mut()
        && passage.is_last
        && !last.is_closed()
        && last.tag("Result").is_some_and(|result| result.contains('-'))
    {
        let line = last.moves.moves.last().map_or(last.line, |word| word.place.line);
        last.warn(line, "no result follows the moves, so the file may be cut short");
    }
    Some(games.into_iter().map(|game| read(game?)).collect())
}

/// The moves that both sides have made.
pub(crate) fn plies(board: &Board) -> usize {
    2 * usize::from(board.fullmove_number() - 1) + board.side_to_move() as usize
}

fn read(mut game: PortableGame) -> Result<Record> {
    let is_usual =
        |name: &&str| ["", "standard", "chess", "normal", "from position"].contains(&&*name.to_lowercase());
    if let Some(name) = game.tag("Variant").filter(|name| !is_usual(name)) {
        let error = input_error!("{} is not ordinary chess", quoted(name));
        return Err(game.at_tag("Variant", error));
    }
    let first = game.tag("FEN").filter(|fen| !fen.trim().is_empty()).map(|fen| Chess.read_position(fen));
    let first = first.transpose().map_err(|error| game.at_tag("FEN", error))?;
    if let Some(warning) = game.tag("FEN").and_then(fen::warning) {
        game.warn(game.line, &warning);
    }
    // A check that stands apart from its move is written with the move, and a star is an early end of the moves.
    game.moves.change_lines(&mut |line| {
        for node in &mut line.moves {
            let marks = std::mem::take(&mut node.annotations.marks);
            let marks = marks.iter().map(|mark| mark.text().trim_end_matches('*'));
            let marks = marks.filter(|mark| !["+", "++", "#"].contains(mark));
            node.annotations.marks = marks.filter_map(Mark::parse).collect();
        }
    });
    game.drop_bare_numbers(first.as_ref().map_or(0, plies));
    Ok(game.into_record(Chess.spec(), first.map(|board| board.to_string()), PLAYERS))
}

fn write(record: &Record) -> Result<String> {
    let first = record.tag("Position").map_or(Ok(Chess.start()), |fen| Chess.read_position(fen))?;
    let moves =
        respelled(&Chess, &first, &record.moves, |board, mv| display_san_move(board, mv).to_string())?;
    let setup = vec![("SetUp", "1".into()), ("FEN", first.to_string())];
    let sheet = Scoresheet {
        players: PLAYERS,
        results: ["1-0", "1/2-1/2", "0-1"],
        tags: if first == Chess.start() { Vec::new() } else { setup },
        first_ply: plies(&first),
        moves,
        line_comment: ';',
        ends_with_result: true,
    };
    Ok(sheet.write(record))
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_records::Line;

    use super::*;
    use crate::tests::position;

    #[test]
    fn written_games_read_back() {
        for (fen, seed) in ["", "r3k2r/1P6/8/8/8/8/6p1/R3K2R b KQkq - 4 30"].into_iter().cycle().zip(0..60) {
            let played = random_game(&position(fen, ""), seed);
            let tags = vec![("Position".to_owned(), played.states()[0].to_string())];
            let text =
                write(&Record { tags, moves: Line::of(played.move_names()), ..Record::default() }).unwrap();
            let record = (PGN.read)("chess", text.as_str().into()).unwrap().remove(0).unwrap();
            assert_eq!(
                position(record.tag("Position").unwrap_or_default(), &record.moves.text()).states(),
                played.states()
            );
        }
    }

    #[test]
    fn a_game_is_written_with_the_seven_tags_and_san() {
        let text = "[Black \"Duke\"]\n[ECO \"C41\"]\n1 e4 e5 2 Nf3 d6 3 d4 Bg4 4 de5 Bf3 5 Qf3 de5 6 Bc4 Nf6 7 Qb3 Qe7 8 Nc3 c6 \
            9 Bg5 b5 10 Nb5 cb5 11 Bb5 Nbd7 12 0-0-0 Rd8 13 Rd7 Rd7 14 Rd1 Qe6 15 Bd7 Nd7 16 Qb8 Nb8 17 Rd8 1-0";
        insta::assert_snapshot!(
            write(&(PGN.read)("chess", text.into()).unwrap().remove(0).unwrap()).unwrap()
        );
    }

    #[test]
    fn a_move_number_may_lack_its_dots_or_stand_apart_from_them() {
        for (text, moves) in [
            ("1 . e4 1 ... e5 2 Nf3 2 Nc6 *", "e4 e5 Nf3 Nc6"),
            ("[FEN \"k7/8/8/8/8/8/8/K6R b - - 0 30\"] 30 Kb7 31 Rh2 Kb6 *", "Kb7 Rh2 Kb6"),
        ] {
            let record = read_all(text.into()).unwrap().remove(0).unwrap();
            assert_eq!((&*record.moves.text(), record.warnings), (moves, vec![]));
        }
    }

    #[test]
    fn a_file_that_ends_before_its_last_result_is_warned_of() {
        let record = read_all("[Result \"1-0\"]\n\n1. e4 e5".into()).unwrap().remove(0).unwrap();
        assert!(record.warnings[0].starts_with("line 3: no result follows"));
    }
}
