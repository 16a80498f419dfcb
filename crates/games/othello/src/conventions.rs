//! How Othello players speak of their games.

use plyforge_records::Conventions;

use crate::Othello;
use crate::records::quest_game;

pub(crate) fn conventions() -> Conventions<Othello> {
    Conventions { unit: |_| Some("discs"), symbol: |_| None, read_json: quest_game, ..Conventions::default() }
}
