//! Checking a file of games against the rules.

use plyforge_core::{InputError, Payoffs, Result, Turn};
use plyforge_records::{Line, Record};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::saved::{first_position, tags_with};
use crate::setup;

/// One game of a file, as far as it could be played.
pub struct Replayed {
    /// Its rules, with the options that its record gives.
    pub game: AnyGame,
    /// The last position that was reached, with its moves.
    pub position: AnyPosition,
    /// Its tags and its warnings, and the tree of those moves.
    pub record: Record,
    /// What is wrong with it.
    pub error: Option<InputError>,
}

impl Replayed {
    /// Plays a record's moves and checks its variations, or keeps the reason why there is no record.
    pub fn new(game: &AnyGame, record: Result<Record>) -> Replayed {
        Replayed::main_line(game, record).with_tree()
    }

    /// Plays only the main line, which is much quicker. The record's moves stay as they were written until
    /// [`with_tree`](Replayed::with_tree).
    pub fn main_line(game: &AnyGame, record: Result<Record>) -> Replayed {
        let (record, error) =
            record.map_or_else(|error| (Record::default(), Some(error)), |record| (record, None));
        let mut replayed = Replayed { game: game.clone(), position: game.start(), record, error };
        if replayed.error.is_none() {
            replayed.error = replayed.play().err();
        }
        replayed
    }

    /// The same game, with a checked tree for its record's moves.
    #[must_use]
    pub fn with_tree(mut self) -> Replayed {
        match self.game.plugin.records.check(&self.position, std::mem::take(&mut self.record.moves)) {
            Ok((moves, warning)) => {
                self.record.moves = moves;
                self.record.warnings.extend(warning);
            }
            Err(error) => _ = self.error.get_or_insert(error),
        }
        self
    }

    fn play(&mut self) -> Result<()> {
        let record = &mut self.record;
        (self.game, self.position) =
            first_position(&self.game, record).inspect_err(|_| record.moves = Line::default())?;
        let rules = &self.game.plugin.records;
        record.warnings.extend(record.tag("Position").and_then(|text| rules.position_warning(text)));
        let mut played = rules.play(&mut self.position, record);
        if played.is_err()
            && self.position.plies() == 0
            && record.tag("Position").is_none()
            && let Some(first) = record.moves.moves.first_mut()
            && let Some((board, moves)) = setup::split(&self.game, &first.text)
        {
            (self.position, first.text) = (board, moves.to_owned());
            played = rules.play(&mut self.position, record);
        }

        record.tags = tags_with(&self.game, &self.position, std::mem::take(&mut record.tags));
        record.places.clear();
        if let Ok(Some(place)) = &played {
            record.warnings.push(format!("{place}: the game goes on past a draw by the rules"));
        }
        if contradicts(record, &self.position) {
            let last = self.position.text();
            record.warnings.push(format!("the recorded result is not that of the last position, {last}"));
        }
        played.map(drop)
    }

    /// Whether it begins in another position than the usual one.
    pub fn is_set_up(&self) -> bool {
        self.game.plugin.records.setup(&self.position).is_some()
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
        // A game of a match is recorded with its points, and the match itself pays 1.
        && record.tag("MatchScore").and(record.tag("MatchLength")).is_none()
}
