//! Othello's own formats for games. Most give a result as the two sides' discs, which our records
//! keep in the tag `Score`.

mod ggf;
mod pgn;
mod quest;
mod transcript;
mod wthor;

use plyforge_core::simd::Level;
use plyforge_core::{Position, Result, Seat, Spec, Turn};
use plyforge_records::Record;
use plyforge_records::result::is_dash;

pub use self::ggf::GGF;
pub use self::pgn::PGN;
pub use self::quest::quest_game;
pub use self::transcript::TRANSCRIPT;
pub use self::wthor::WTHOR;
use crate::{ABOUT, Move, Othello};

fn tag(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

/// Black's and White's discs, from text such as `28-36`.
fn read_score(text: &str) -> Option<[i32; 2]> {
    let (black, white) = text.split_once(|letter| is_dash(letter) || letter == ':')?;
    let discs = |text: &str| text.trim().parse().ok().filter(|discs| (0..=64).contains(discs));
    // `1-0` only says who won.
    Some([discs(black)?, discs(white)?]).filter(|[black, white]| black + white > 2)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Black's payoff for a lead: 1, 0 or -1.
fn payoff(lead: f64) -> i32 {
    i32::from(lead > 0.0) - i32::from(lead < 0.0)
}

fn lead([black, white]: [i32; 2]) -> f64 {
    f64::from(black - white)
}

fn payoffs_tag(lead: f64) -> (String, String) {
    Record::payoffs_tag(&[payoff(lead).into(), payoff(-lead).into()])
}

fn score_tags([black, white]: [i32; 2]) -> [(String, String); 2] {
    [payoffs_tag(lead([black, white])), tag("Score", format!("{black}-{white}"))]
}

/// What is taken off Black's lead before the winner is found.
fn komi(record: &Record) -> f64 {
    record.tag("Komi").and_then(number).unwrap_or(0.0)
}

/// Gives a game with a komi its result if it has none, since the rules know no komi.
fn settle_komi(record: &mut Record) {
    if komi(record) != 0.0
        && record.payoffs().is_none()
        && let Ok(Played { payoff: Some(payoff), .. }) = Played::new(record)
    {
        record.tags.push(payoffs_tag(payoff.into()));
    }
}

/// One of our own records, played through.
struct Played {
    position: Position<Othello>,
    /// Each side's discs if the game is over, the empty squares being the winner's.
    final_discs: Option<[i32; 2]>,
    /// The discs as the record has them or else as the board does, if they lead to the result.
    score: Option<[i32; 2]>,
    /// Black's payoff: the recorded one, or else what the discs and the komi give.
    payoff: Option<i32>,
    komi: f64,
}

/// The position that a record's tags describe.
fn first_position(record: &Record) -> Result<Position<Othello>> {
    let mut spec = Spec::parse(record.tag("Game").unwrap_or(ABOUT.name))?;
    let game = Othello::from_spec(&mut spec, Level::chosen()?)?;
    Position::parse(game, record.tag("Position").unwrap_or_default())
}

/// Whether the text has tags, or numbered moves that go on from one line to the next. Otherwise each
/// line is a game.
fn is_pgn(text: &str) -> bool {
    let goes_on =
        |line: &str| line.split_once('.').is_some_and(|(number, _)| matches!(number.parse(), Ok(2..=64)));
    text.lines().map(str::trim_start).any(|line| line.starts_with('[') || goes_on(line))
}

impl Played {
    fn new(record: &Record) -> Result<Played> {
        let mut position = first_position(record)?;
        position.play_text(&record.moves.text())?;
        let (board, state) = (position.game().board, position.state());
        let margin = board.final_margin(state.discs(Seat::FIRST), state.discs(Seat::SECOND));
        let is_over = matches!(position.turn(), Turn::Over(_));
        let final_discs = is_over.then(|| [(board.area + margin) / 2, (board.area - margin) / 2]);

        let komi = komi(record);
        let payoff_of = |discs| payoff(lead(discs) - komi);
        let discs = record.tag("Score").and_then(read_score).or(final_discs);
        let recorded = record.payoffs().and_then(|payoffs| payoffs.first().copied());
        let payoff = recorded.map(payoff).or(discs.map(payoff_of));
        let score = discs.filter(|&discs| Some(payoff_of(discs)) == payoff);
        Ok(Played { position, final_discs, score, payoff, komi })
    }

    /// The result as the discs, such as `28-36`, if those alone say who won.
    fn result_in_discs(&self) -> Option<String> {
        let [black, white] = self.score?;
        (self.komi == 0.0).then(|| format!("{black}-{white}"))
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
