//! The work on records that needs a game's types, for callers that do not have them.

use plyforge_core::{Piece, Result};
use plyforge_search::{AnyPosition, Playable};

use crate::json::ReadJson;
use crate::target::Images;
use crate::{Conventions, Line, MoveNumber, Phase, Record, Target, playing};

/// A game's [`Conventions`] without its types. A position of another game is an error.
pub trait RecordRules: Send + Sync {
    /// Plays a record's main line as far as it is legal. If that goes past a draw by rule, it says where.
    fn play(&self, position: &mut AnyPosition, record: &Record) -> Result<Option<String>>;

    /// Checks the tree of a game that has been played: each node then names one legal move, or is marked as
    /// unplayable. With the tree comes a warning about the first move that is so marked.
    fn check(&self, played: &AnyPosition, written: Line) -> Result<(Line, Option<String>)>;

    /// The text of a game's first position, unless that is the usual start.
    fn setup(&self, played: &AnyPosition) -> Option<String>;

    /// What recognises this position in games.
    fn target(&self, position: &AnyPosition) -> Result<Box<dyn Target>>;

    /// See [`Conventions::move_number`].
    fn move_number(&self, position: &AnyPosition) -> Result<MoveNumber>;

    /// See [`Conventions::phase`].
    fn phase(&self, position: &AnyPosition) -> Result<Option<Phase>>;

    /// See [`Conventions::unit`].
    fn unit(&self, position: &AnyPosition) -> Option<&'static str>;

    /// See [`Conventions::symbol`].
    fn symbol(&self, piece: Piece) -> Option<char>;

    /// See [`Conventions::position_warning`].
    fn position_warning(&self, text: &str) -> Option<String>;

    /// See [`Conventions::read_json`].
    fn json_reader(&self) -> ReadJson;
}

impl<G: Playable> RecordRules for Conventions<G> {
    fn play(&self, position: &mut AnyPosition, record: &Record) -> Result<Option<String>> {
        playing::play_main_line(position.typed_mut::<G>()?, record)
    }

    fn check(&self, played: &AnyPosition, written: Line) -> Result<(Line, Option<String>)> {
        Ok(playing::check(played.typed::<G>()?, written))
    }

    fn setup(&self, played: &AnyPosition) -> Option<String> {
        let played = played.typed::<G>().ok()?;
        let (game, first) = (played.game(), &played.states()[0]);
        let start = game.start();
        (*first != start)
            .then(|| game.write_position(first))
            .filter(|text| *text != game.write_position(&start))
    }

    fn target(&self, position: &AnyPosition) -> Result<Box<dyn Target>> {
        Ok(Box::new(Images::new(position.typed::<G>()?, self.is_same_position)))
    }

    fn move_number(&self, position: &AnyPosition) -> Result<MoveNumber> {
        position.typed::<G>().map(self.move_number)
    }

    fn phase(&self, position: &AnyPosition) -> Result<Option<Phase>> {
        position.typed::<G>().map(|position| (self.phase)(position.game(), position.state()))
    }

    fn unit(&self, position: &AnyPosition) -> Option<&'static str> {
        (self.unit)(position.typed::<G>().ok()?.state())
    }

    fn symbol(&self, piece: Piece) -> Option<char> {
        (self.symbol)(piece)
    }

    fn position_warning(&self, text: &str) -> Option<String> {
        (self.position_warning)(text)
    }

    fn json_reader(&self) -> ReadJson {
        self.read_json
    }
}
