//! Transcripts: a game a line, as its squares run together. The score may follow or, each after a tab,
//! Black, White, the score and the event.

use plyforge_core::InputError;
use plyforge_records::{Format, Games, Record};

use super::{Played, read_score, score_tags, tag};

/// The format.
pub const TRANSCRIPT: Format = Format { name: "transcript", read, writer: || Box::new(write) };

fn is_moves(text: &str) -> bool {
    matches!(text.trim().as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', ..])
}

/// The game of a line that has more than moves.
fn with_fields(line: &str) -> Option<Record> {
    let last_word = || line.rsplit_once(' ').filter(|(_, word)| read_score(word).is_some());
    let (moves, rest) =
        line.split_once('\t').or_else(last_word).filter(|(moves, _)| is_moves(moves) && moves.len() > 2)?;
    let (mut tags, mut names) = (Vec::new(), ["Name1", "Name2", "Event"].into_iter());
    for field in rest.split('\t').map(str::trim) {
        match read_score(field) {
            Some(score) => tags.extend(score_tags(score)),
            None => tags.extend(names.next().filter(|_| !field.is_empty()).map(|name| tag(name, field))),
        }
    }
    Some(Record { tags, moves: moves.to_owned(), ..Record::default() })
}

/// Lines of nothing but moves are our own records as they stand.
fn read(_: &str, text: &str) -> Option<Games> {
    let lines =
        || text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let is_ours =
        !lines().any(|line| line.starts_with('[')) && lines().any(|line| with_fields(line).is_some());
    is_ours.then(|| lines().map(|line| with_fields(line).map_or_else(|| Record::parse(line), Ok)).collect())
}

fn write(record: &Record) -> Result<String, InputError> {
    if record.tag("Position").is_some() {
        return Err(InputError::new("a transcript begins at the usual start, and this game does not"));
    }
    Ok(Played::new(record)?.squares().concat() + "\n")
}
