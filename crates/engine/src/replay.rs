//! Checking a file of games against the rules.

use plyforge_core::{InputError, Payoffs, Turn};
use plyforge_records::Record;

use crate::{AnyGame, AnyPosition, SavedGame, catalogue};

/// One game of a file, as far as it could be played.
pub struct Replayed {
    /// The last position that was reached, with its moves.
    pub position: AnyPosition,
    /// Its tags, and those moves as we write them.
    pub record: Record,
    /// What is wrong with it.
    pub error: Option<InputError>,
}

impl Replayed {
    /// The games of a text, in whichever of the game's formats it is.
    pub fn all(game: &AnyGame, text: &str) -> impl Iterator<Item = Replayed> {
        let records = catalogue::formats(game).find_map(|format| (format.read)(text)).unwrap_or_default();
        records.into_iter().map(|record| {
            let mut replayed = Replayed { position: game.start(), record: Record::default(), error: None };
            replayed.error = record.and_then(|record| replayed.play(game, record)).err();
            replayed
        })
    }

    fn play(&mut self, asked: &AnyGame, Record { tags, moves, places }: Record) -> Result<(), InputError> {
        self.record.tags = tags;
        let (game, first) = SavedGame::from_record(asked, &self.record)?;
        self.position = first.position;
        let played = self.position.split_moves(&moves).iter().enumerate().try_for_each(|(index, name)| {
            let place = || places.get(index).cloned().unwrap_or_else(|| format!("move {}", index + 1));
            self.position.play_text(&format!("{name},")).map_err(|error| error.at(place()))
        });
        let mut ours = SavedGame::new(self.position.clone()).record(&game);
        let others: Vec<_> =
            self.record.tags.iter().filter(|(name, _)| ours.tag(name).is_none()).cloned().collect();
        ours.tags.extend(others);
        self.record = ours;
        played
    }

    /// How it ended: by the rules or, if it was given up, as its record says.
    pub fn payoffs(&self) -> Option<Payoffs> {
        let recorded = self
            .record
            .payoffs()
            .filter(|payoffs| payoffs.len() == self.position.seats() && self.error.is_none());
        if let Turn::Over(payoffs) = self.position.turn() {
            Some(payoffs)
        } else {
            recorded.map(|payoffs| Payoffs::new(&payoffs))
        }
    }

    /// The players' names, as far as the record has them.
    pub fn names(&self) -> Vec<&str> {
        let name =
            |seat| self.record.tag(&format!("Name{seat}")).or(self.record.tag(&format!("Player{seat}")));
        (1..=self.position.seats()).map_while(name).collect()
    }
}
