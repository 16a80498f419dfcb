//! Checking a file of games against the rules.

use std::path::Path;

use plyforge_core::{InputError, Payoffs, Result, Turn};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_records::{Record, Stream};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::SavedGame;
use crate::saved::play_moves;

/// A game without tags is wrapped over no more lines than this.
const MOST_LINES: usize = 200;

/// One game of a file, as far as it could be played.
pub struct Replayed {
    /// Its rules, with the options that its record gives.
    pub game: AnyGame,
    /// The last position that was reached, with its moves.
    pub position: AnyPosition,
    /// Its tags and its warnings, and those moves as we write them.
    pub record: Record,
    /// What is wrong with it.
    pub error: Option<InputError>,
}

impl Replayed {
    /// The games of a file, in whichever of the game's formats it is.
    pub fn all<'a>(
        game: &'a AnyGame,
        path: &Path,
        encoding: Option<TextEncoding>,
    ) -> Result<impl Iterator<Item = Replayed> + use<'a>> {
        Ok(unwrapped(game, game.read_file(path, encoding)?).map(|record| Replayed::new(game, record)))
    }

    /// The games of a text, in whichever of the game's formats it is.
    pub fn all_in<'a>(game: &'a AnyGame, text: Lines) -> Result<impl Iterator<Item = Replayed> + use<'a>> {
        Ok(unwrapped(game, game.read_lines(text)?).map(|record| Replayed::new(game, record)))
    }

    /// How many games a text has, without playing them.
    pub fn count_in(game: &AnyGame, text: Lines) -> Result<usize> {
        Ok(unwrapped(game, game.read_lines(text)?).count())
    }

    /// Plays the moves of a record, or keeps the reason why there is none.
    pub fn new(game: &AnyGame, record: Result<Record>) -> Replayed {
        let mut replayed =
            Replayed { game: game.clone(), position: game.start(), record: Record::default(), error: None };
        replayed.error = record.and_then(|record| replayed.play(record)).err();
        replayed
    }

    fn play(&mut self, given: Record) -> Result<()> {
        (self.record.tags, self.record.warnings) = (given.tags.clone(), given.warnings.clone());
        let (game, first) = SavedGame::before_moves(&self.game, &given)?;
        (self.game, self.position) = (game, first.position);
        let played = play_moves(&mut self.position, &given);

        let mut ours = SavedGame::new(self.position.clone()).record_with(&self.game, given.tags);
        ours.warnings = std::mem::take(&mut self.record.warnings);
        if let Ok(Some(place)) = &played {
            ours.warnings.push(format!("{place}: the game goes on past a draw by the rules"));
        }
        if contradicts(&ours, &self.position) {
            let last = self.position.text();
            ours.warnings.push(format!("the recorded result is not that of the last position, {last}"));
        }
        self.record = ours;
        played.map(drop)
    }

    /// How it ended: as its record says or, if that does not say, by the rules.
    pub fn payoffs(&self) -> Option<Payoffs> {
        let is_over = matches!(self.position.turn(), Turn::Over(_));
        let is_sound =
            |payoffs: &Vec<f64>| payoffs.len() == self.position.seats() && (self.error.is_none() || is_over);
        self.record.payoffs().filter(is_sound).map(|payoffs| Payoffs::new(&payoffs))
    }

    /// How it ended, or what would happen next. A draw that nobody claimed has not ended it.
    pub fn turn(&self) -> Turn {
        match (self.payoffs(), self.position.turn()) {
            (Some(payoffs), _) => Turn::Over(payoffs),
            (None, Turn::Over(_)) if self.is_draw_unclaimed() => Turn::Seat(self.position.viewpoint()),
            (None, turn) => turn,
        }
    }

    /// Whether its last position is a draw by rule, and yet its record has no result.
    pub fn is_draw_unclaimed(&self) -> bool {
        self.error.is_none() && self.record.tags.contains(&Record::no_result_tag())
    }

    /// The players' names, as far as the record has them.
    pub fn names(&self) -> Vec<&str> {
        let names: Vec<_> = (0..self.position.seats()).map(|seat| self.record.player(seat)).collect();
        let known = names.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        names[..known].iter().map(|name| name.unwrap_or("?")).collect()
    }
}

/// Whether the game cannot go on, and its record has another result without giving a reason.
fn contradicts(record: &Record, position: &AnyPosition) -> bool {
    let Turn::Over(on_board) = position.turn() else { return false };
    let is_lost_on_time = record.tag("Termination").is_some_and(|it| it.eq_ignore_ascii_case("time forfeit"));
    record.payoffs().is_some_and(|recorded| recorded != on_board.as_slice())
        && position.moves_past_draws().is_empty()
        && !is_lost_on_time
        && record.tag("Komi").is_none()
}

/// Without tags each line is a game, unless some line is none and all of them together are one.
fn unwrapped(game: &AnyGame, mut records: Stream) -> Stream {
    let first = Vec::from_iter(records.by_ref().take(MOST_LINES + 1));
    let lines = first.iter().map(|record| record.as_ref().ok().filter(|it| it.tags.is_empty()));
    let is_legal = |record: &Record| Replayed::new(game, Ok(record.clone())).error.is_none();
    if let Some(lines) = lines.collect::<Option<Vec<_>>>().filter(|it| (2..=MOST_LINES).contains(&it.len())) {
        let warning =
            format!("its {} lines are read as one game, since they are no games alone", lines.len());
        let moves = Vec::from_iter(lines.iter().map(|line| line.moves.as_str())).join(" ");
        let whole = Record { moves, warnings: vec![warning], ..Record::default() };
        if is_legal(&whole) && !lines.into_iter().all(is_legal) {
            return Box::new(std::iter::once(Ok(whole)));
        }
    }
    Box::new(first.into_iter().chain(records))
}
