//! Transcripts: a game a line, as its squares run together. The score may follow or, each after a tab,
//! Black, White, the score and the event.

use plyforge_core::{InputError, Turn, quoted};
use plyforge_records::{Format, Games, Record};

use super::{Played, payoffs_tag, read_score, score_tags, tag};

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
    let mut fields = Vec::from_iter(rest.split('\t').map(str::trim));
    if read_score(fields[0]).is_some() {
        fields.splice(..0, ["", ""]);
    }
    let field = |place: usize| fields.get(place).copied().filter(|field| !field.is_empty());
    let named =
        [("Name1", 0), ("Name2", 1), ("Event", 3)].map(|(name, place)| Some(tag(name, field(place)?)));
    let (mut tags, mut warnings) = (Vec::from_iter(named.into_iter().flatten()), Vec::new());
    match field(2).map(|result| (result, read_score(result))) {
        Some((_, Some(score))) => tags.extend(score_tags(score)),
        Some(("1-0", _)) => tags.push(payoffs_tag(1)),
        Some(("0-1", _)) => tags.push(payoffs_tag(-1)),
        Some(("1/2-1/2", _)) => tags.push(payoffs_tag(0)),
        Some((result, _)) => warnings.push(format!("{} is not a score such as 28-36", quoted(result))),
        None => {}
    }
    Some(Record { tags, warnings, moves: moves.to_owned(), ..Record::default() })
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
    let played = Played::new(record)?;
    // The moves of a game that was given up do not say who won.
    let score = played.score.filter(|_| !matches!(played.position.turn(), Turn::Over(_)));
    let score = score.map(|[black, white]| format!(" {black}-{white}")).unwrap_or_default();
    Ok(format!("{}{score}\n", played.squares().concat()))
}
