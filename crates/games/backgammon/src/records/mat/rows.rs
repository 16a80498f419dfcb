//! The rows of one game of a `.mat` file. The left column is White.

use plyforge_core::{Result, Seat, bail, ensure, quoted};

use super::header;
use crate::board::{BAR, Side, completed};
use crate::position_text::read_roll;
use crate::records::played::name;
use crate::records::transcript::{Action, Entry, Transcript, WrittenPlay};

/// The left column's entries begin well before this place in a line, and the right's well after.
const GUTTER: usize = 20;
/// The words that begin an entry without a roll. Some programs leave off the last letter.
const ACTIONS: [&str; 10] =
    ["doubles", "takes", "drops", "passes", "beavers", "raccoons", "otters", "resigns", "wins", "losses"];
/// No line of two names and two scores is longer.
const LONGEST_NAMES: usize = 1000;
/// eXtreme Gammon writes this in place of a play, and then in brackets the position that was reached.
const ILLEGAL_PLAY: &str = "Illegal play (";

pub(super) fn read(lines: &[(&str, usize)]) -> Result<Transcript> {
    let mut transcript = Transcript::default();
    transcript.record.line = lines.first().map_or(0, |line| line.1);
    for (index, &(line, number)) in lines.iter().enumerate() {
        let line = line.replace('\t', "        ");
        match (index == 0 && line.len() <= LONGEST_NAMES).then(|| names(&line)).flatten() {
            Some((names, points)) => {
                transcript.score = points;
                let tags = ["Name1", "Name2"].map(String::from).into_iter().zip(names);
                transcript.record.tags.extend(tags.filter(|tag| !tag.1.is_empty()));
            }
            None => read_line(&mut transcript, &line, number)
                .map_err(|error| error.at(format!("line {number}")))?,
        }
    }
    Ok(transcript)
}

/// Reads `Ann : 0    Bo : 2`. A name may be missing.
fn names(line: &str) -> Option<([String; 2], [u32; 2])> {
    let (rest, right) = line.rsplit_once(':')?;
    let right = right.trim().parse::<i32>().ok()?;
    rest.match_indices(':').find_map(|(at, _)| {
        let (left, second) = rest[at + 1..].trim_start().split_once(' ')?;
        let score = [left.parse().ok()?, right].map(|points| points.max(0) as u32);
        (!rest.trim_start().starts_with("1)"))
            .then(|| ([&rest[..at], second].map(|name| name.trim().to_owned()), score))
    })
}

/// The action that a word names. `pass` is a play.
fn action(word: &str) -> Option<&'static str> {
    ACTIONS.into_iter().find(|it| [*it, &it[..it.len() - 1]].iter().any(|it| it.eq_ignore_ascii_case(word)))
}

fn row_number(word: &str) -> Option<u32> {
    word.strip_suffix(')')?.trim().parse().ok()
}

fn is_roll(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b':', ..])
}

/// The line with each position of an illegal play as one word, its board's numbers with commas between them.
fn with_boards_as_words(line: &str) -> String {
    let mut parts = line.split(ILLEGAL_PLAY);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |line, part| {
        let (position, rest) = part.split_once(";)").or(part.split_once(')')).unwrap_or((part, ""));
        // The two dice follow the board.
        let board = Vec::from_iter(position.rsplit(';').skip(2).take(usize::from(BAR) + 1).map(str::trim));
        format!("{line}={}{rest}", board.join(","))
    })
}

/// The boards that such a word may mean. The game tells which side is which, and from which end the points count.
fn boards(word: &str) -> Option<Vec<[Side; 2]>> {
    let counts: Vec<i8> =
        word.strip_prefix('=')?.split(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let [one_bar, ref points @ .., other_bar] = <[i8; BAR as usize + 1]>::try_from(counts).ok()?;
    let board = |choices: u8| {
        let mut sides = [Side::default(); 2];
        for (&count, place) in points.iter().zip(1..) {
            let side = usize::from(count < 0);
            sides[side][if usize::from(choices & 1) == side { place } else { BAR - place }] =
                count.unsigned_abs();
        }
        let first = usize::from(choices >> 1 & 1);
        (sides[first][BAR], sides[1 - first][BAR]) = (one_bar.unsigned_abs(), other_bar.unsigned_abs());
        sides.rotate_left(usize::from(choices >> 2));
        completed(sides).ok()
    };
    Some((0..8).filter_map(board).collect())
}

fn read_line(transcript: &mut Transcript, line: &str, number: usize) -> Result<()> {
    let line = with_boards_as_words(line);
    let (line, comment) = line.split_once([';', '#']).unwrap_or((&line, ""));
    let numbered = line.find(')').and_then(|at| Some((row_number(&line[..=at])?, &line[at + 1..])));
    let (row, body) = numbered.map_or((None, line), |(row, body)| (Some(row), body));
    if !comment.trim().is_empty() {
        let when = row.map(|row| format!("move {row}: ")).unwrap_or_default();
        transcript.record.moves.before.comments.extend(header::comment(&(when + comment.trim())));
    }
    let words = Vec::from_iter(body.split_whitespace());
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    // A site may write the row of a resignation on the line of the last play.
    for words in words.chunk_by(|_, next| row_number(next).is_none()) {
        let (margin, words) =
            if row_number(words[0]).is_some() { (offset(words[0]), &words[1..]) } else { (0, words) };
        for (index, entry) in words.chunk_by(|_, next| !is_roll(next) && action(next).is_none()).enumerate() {
            let seat = Seat::new(usize::from(index > 0 || offset(entry[0]) - margin > GUTTER));
            let Some(action) = read_entry(transcript, seat, entry)? else { continue };
            ensure!(transcript.result.is_none(), "play goes on after the game has ended");
            let place = row.map_or(format!("line {number}"), |row| {
                format!("move {row} of {} (line {number})", name(&transcript.record, seat))
            });
            transcript.entries.push(Entry { seat, action, place, comments: Vec::new() });
        }
    }
    Ok(())
}

/// What an entry does, unless it only tells the result.
fn read_entry(transcript: &mut Transcript, seat: Seat, entry: &[&str]) -> Result<Option<Action>> {
    if let Some((roll, step)) = entry[0].split_once(':').filter(|_| is_roll(entry[0])) {
        let text = format!("{step} {}", entry[1..].join(" "));
        let play = match boards(text.trim()) {
            Some(boards) => WrittenPlay::Reached(boards),
            None if text.trim().trim_matches('?').is_empty() => WrittenPlay::Blank,
            None => WrittenPlay::Steps(text.trim().to_owned()),
        };
        return Ok(Some(Action::Turn(read_roll(roll)?, play)));
    }
    let points =
        entry.iter().find_map(|word| word.parse().ok()).filter(|points| (1..1_000_000).contains(points));
    let Some(action) = action(entry[0]) else {
        bail!("expected a roll or a cube action, found {}", quoted(&entry.join(" ")))
    };
    match action {
        "takes" => return Ok(Some(Action::Take)),
        "drops" | "passes" => return Ok(Some(Action::Drop)),
        "wins" => transcript.result = Some((seat, points.unwrap_or(1))),
        "losses" => _ = transcript.result.get_or_insert((seat.opponent(), points.unwrap_or(1))),
        "resigns" => {}
        _ => return Ok(Some(Action::Double)),
    }
    Ok(None)
}
