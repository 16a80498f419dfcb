//! WTHOR, the French Othello Federation's base: a file of games for each year, which names players and
//! tournaments by their places in `WTHOR.JOU` and `WTHOR.TRN`.

use std::io::{BufReader, Read};

use plyforge_core::{InputError, Result, bail, input_error};
use plyforge_records::{Archive, Line, Neighbours, Record, Stream};

use super::{score_tags, tag};
use crate::ABOUT;

/// The format.
pub const WTHOR: Archive = Archive { ending: "wtb", recognises, read };

// The sizes of its parts, in bytes.
const HEADER: usize = 16;
const GAME: usize = 68;
const PLAYER: usize = 20;
const TOURNAMENT: usize = 26;

/// The empty squares from which a game's theoretical score is that of perfect play, unless the header says.
const USUAL_EMPTIES: u8 = 22;

/// The names in the file with this ending that lies beside the games, if one does.
fn names(neighbours: Neighbours, ending: &str, width: usize) -> Vec<String> {
    let file = neighbours.read(ending).unwrap_or_default();
    // They are in Latin-1, and end at a zero.
    let name = |bytes: &[u8]| {
        String::from_iter(bytes.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)))
    };
    file.get(HEADER..).unwrap_or_default().chunks_exact(width).map(name).collect()
}

/// The header has the day on which the file was made, and counts its games but no names.
fn recognises(head: &[u8]) -> bool {
    matches!(head, [19..=21, 0..=99, 1..=12, 1..=31, _, _, _, _, 0, 0, _, 7 | 8, 0 | 8 | 10, 0, _, _, ..])
}

fn read(file: Box<dyn Read + Send>, neighbours: Neighbours) -> Result<Stream> {
    games(file, names(neighbours, "jou", PLAYER), names(neighbours, "trn", TOURNAMENT))
}

fn unreadable(error: std::io::Error) -> InputError {
    input_error!("cannot read it: {error}")
}

/// The next so many bytes, or those that are left.
fn take(file: &mut impl Read, size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size);
    file.take(size as u64).read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
}

fn games(file: impl Read + Send + 'static, players: Vec<String>, tournaments: Vec<String>) -> Result<Stream> {
    let mut file = BufReader::new(file);
    let header: [u8; HEADER] = (take(&mut file, HEADER)?.try_into())
        .map_err(|_| InputError::new("it is too short to be a WTHOR file"))?;
    match (header[0], header[12], header[13]) {
        (19..=21, 0 | 8, 0) => {}
        (19..=21, 10, _) => bail!("its games are on a 10x10 board"),
        _ => bail!("it is not a WTHOR file of games"),
    }
    let promised = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
    let year = u16::from_le_bytes([header[10], header[11]]).to_string();
    let solved_empties = if header[14] == 0 { USUAL_EMPTIES } else { header[14] }.to_string();
    // The tags for each number of black discs.
    let scores = Vec::from_iter((0..=64).map(|black| score_tags([black, 64 - black])));
    let game = move |bytes: &[u8]| {
        let name = |tag_name: &str, names: &[String], at: usize| {
            let name = names.get(usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])))?.trim();
            (!name.trim_matches('?').is_empty()).then(|| tag(tag_name, name))
        };
        let mut tags = Vec::with_capacity(10);
        tags.push(tag("Game", ABOUT.name));
        if bytes[6] <= 64 {
            tags.extend(scores[usize::from(bytes[6])].clone());
        }
        tags.extend(name("Name1", &players, 2));
        tags.extend(name("Name2", &players, 4));
        tags.extend(name("Event", &tournaments, 0));
        tags.push(("Date".to_owned(), year.clone()));
        if bytes[7] <= 64 {
            tags.push(("TheoreticalScore".to_owned(), scores[usize::from(bytes[7])][1].1.clone()));
            tags.push(("TheoreticalEmpties".to_owned(), solved_empties.clone()));
        }
        let mut moves = Vec::with_capacity(2 * GAME);
        // Zeros fill up a game that ended early. One among the moves is refused like any other bad byte.
        let length = bytes[8..].iter().rposition(|&square| square != 0).map_or(0, |last| last + 1);
        for (&square, number) in bytes[8..][..length].iter().zip(1..) {
            let (row @ 1..=8, column @ 1..=8) = (square / 10, square % 10) else {
                bail!("move {number}: the byte {square} is no square");
            };
            moves.extend_from_slice(&[b'a' + column - 1, b'0' + row]);
        }
        Ok(Record {
            tags,
            moves: Line::unsplit(String::from_utf8(moves).unwrap_or_default()),
            ..Record::default()
        })
    };
    let (mut whole, mut has_ended) = (0, false);
    let next = move || {
        while !has_ended {
            let bytes = take(&mut file, GAME);
            has_ended = !bytes.as_ref().is_ok_and(|bytes| bytes.len() == GAME);
            return Some(match bytes {
                // Old transfers padded a file to a whole block.
                Ok(bytes) if whole >= promised as usize && bytes.iter().all(|it| [0, 0x1a].contains(it)) => {
                    continue;
                }
                Ok(bytes) if has_ended => Err(input_error!(
                    "the file breaks off at byte {}, after {whole} whole games of its {promised}",
                    HEADER + whole * GAME + bytes.len()
                )),
                bytes => bytes.inspect(|_| whole += 1).and_then(|bytes| game(&bytes)),
            });
        }
        None
    };
    Ok(Box::new(std::iter::from_fn(next)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(moves: &[u8], tail: &[u8]) -> Vec<Result<String, String>> {
        let mut file =
            [&[20, 26, 1, 1, 1, 0, 0, 0, 0, 0, 0xcd, 0x07, 8, 0, 22, 0][..], &[0; 8], moves].concat();
        file.resize(HEADER + GAME, 0);
        let found = games(std::io::Cursor::new([&file, tail].concat()), Vec::new(), Vec::new()).unwrap();
        found.map(|game| game.map(|it| it.moves.text()).map_err(|error| error.to_string())).collect()
    }

    #[test]
    fn padding_after_the_last_game_is_no_game() {
        for tail in [&[][..], &[0x1a], &[0; 172]] {
            assert_eq!(read(&[56, 64], tail), [Ok("f5d6".to_owned())]);
        }
    }

    #[test]
    fn a_gap_among_the_moves_is_not_taken_for_the_end() {
        assert_eq!(read(&[56, 0, 33], &[]), [Err("move 2: the byte 0 is no square".to_owned())]);
    }
}
