//! Othello's own formats for games. Most give a result as the two sides' discs, which our records
//! keep in the tag `Score`.

mod ggf;
mod pgn;
mod transcript;
mod wthor;

use plyforge_core::simd::Level;
use plyforge_core::{InputError, Position, Seat, Spec, Turn};
use plyforge_records::Record;

pub use self::ggf::GGF;
pub use self::pgn::PGN;
pub use self::transcript::TRANSCRIPT;
pub use self::wthor::WTHOR;
use crate::{ABOUT, Move, Othello};

fn tag(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

/// Black's and White's discs, from text such as `28-36`.
fn read_score(text: &str) -> Option<[i32; 2]> {
    let (black, white) = text.split_once(['-', '–', ':'])?;
    let discs = |text: &str| text.trim().parse().ok().filter(|discs| (0..=64).contains(discs));
    // `1-0` only says who won.
    Some([discs(black)?, discs(white)?]).filter(|[black, white]| black + white > 2)
}

fn payoffs_tag(lead: i32) -> (String, String) {
    Record::payoffs_tag(&[lead.signum().into(), (-lead).signum().into()])
}

fn score_tags([black, white]: [i32; 2]) -> [(String, String); 2] {
    [payoffs_tag(black - white), tag("Score", format!("{black}-{white}"))]
}

/// One of our own records, played through.
struct Played {
    position: Position<Othello>,
    /// Each side's discs at the end, the empty squares being the winner's, or else as the record has them.
    score: Option<[i32; 2]>,
}

/// The position that a record's tags describe.
fn first_position(record: &Record) -> Result<Position<Othello>, InputError> {
    let mut spec = Spec::parse(record.tag("Game").unwrap_or(ABOUT.name))?;
    Position::parse(
        Othello::from_spec(&mut spec, Level::chosen()?)?,
        record.tag("Position").unwrap_or_default(),
    )
}

/// Whether the text has tags, or numbered moves that go on from one line to the next. Otherwise each
/// line is a game.
fn is_pgn(text: &str) -> bool {
    let goes_on =
        |line: &str| line.split_once('.').is_some_and(|(number, _)| matches!(number.parse(), Ok(2..=64)));
    text.lines().map(str::trim_start).any(|line| line.starts_with('[') || goes_on(line))
}

impl Played {
    fn new(record: &Record) -> Result<Played, InputError> {
        let mut position = first_position(record)?;
        position.play_text(&record.moves)?;
        let board = position.game().board;
        let lead =
            board.final_margin(position.state().discs(Seat::FIRST), position.state().discs(Seat::SECOND));
        let score = match position.turn() {
            Turn::Over(_) => Some([(board.area + lead) / 2, (board.area - lead) / 2]),
            _ => record.tag("Score").and_then(read_score),
        };
        Ok(Played { position, score })
    }

    /// The moves but the passes.
    fn squares(&self) -> Vec<String> {
        let moves = self.position.move_names().into_iter().zip(self.position.moves());
        moves.filter(|(_, mv)| **mv != Move::PASS).map(|(name, _)| name).collect()
    }
}

#[cfg(test)]
mod tests {
    use plyforge_records::Format;

    use super::*;

    /// Each game's moves, payoffs and warnings, or its error.
    pub(super) fn read(format: Format, text: &str) -> Vec<String> {
        let describe = |record: Record| {
            let moves = Played::new(&record)?.position.move_names().join(" ");
            let payoffs = record.tag("Payoffs").map(str::to_owned);
            Ok(Vec::from_iter([moves].into_iter().chain(payoffs).chain(record.warnings)).join(" | "))
        };
        let games = (format.read)(ABOUT.name, text.into()).unwrap_or_else(|| Record::parse_all(text.into()));
        games
            .into_iter()
            .map(|game| game.and_then(describe).unwrap_or_else(|error| error.to_string()))
            .collect()
    }
}
