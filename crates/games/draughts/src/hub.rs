//! Positions and moves as the Hub protocol writes them. Its moves are read like any others.

use plyforge_core::{Result, bail, quoted};

use crate::board::each;
use crate::state::Side;
use crate::{Draughts, Move, State, fen};

impl Draughts {
    /// The side to move, and a letter for each square.
    pub fn write_hub_position(&self, state: &State) -> String {
        let letter = |square| state.piece_on(square).map_or('e', |(_, letter)| letter);
        [state.side.letter()].into_iter().chain(each(self.variant().board.squares).map(letter)).collect()
    }

    /// Reads what [`write_hub_position`](Self::write_hub_position) writes.
    pub fn read_hub_position(&self, text: &str) -> Result<State> {
        let board = &self.variant().board;
        let is_whole = text.len() == 1 + board.area() && text.chars().all(|letter| "wbWBe".contains(letter));
        let side = match text.chars().next() {
            Some('W') if is_whole => Side::White,
            Some('B') if is_whole => Side::Black,
            _ => bail!("{} is not W or B and then {} of w, b, W, B and e", quoted(text), board.area()),
        };
        let with = |letters: &str| {
            let squares = each(board.squares).zip(text[1..].chars());
            squares.filter(|&(_, letter)| letters.contains(letter)).map(|(square, _)| square).sum()
        };
        fen::checked(self.variant(), State::new(self.variant(), [with("wW"), with("bB")], with("WB"), side))
    }

    /// The first square, the last, and then the captured pieces.
    pub fn write_hub_move(&self, mv: Move) -> String {
        let squares = [mv.from(), mv.to()].into_iter().chain(each(mv.captured()));
        let numbers = squares.map(|square| self.variant().board.number(square).to_string());
        Vec::from_iter(numbers).join(if mv.captured() == 0 { "-" } else { "x" })
    }

    /// What the protocol's `variant` calls these rules.
    pub fn hub_variant(&self) -> &'static str {
        if self.index == 0 { "normal" } else { self.variant().name }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::{Game, Notation, Position};

    use crate::tests::variants;

    #[test]
    fn hub_positions_and_moves_read_back() {
        for (game, seed) in variants().flat_map(|game| (0..20).map(move |seed| (game.clone(), seed))) {
            let played = random_game(&Position::new(game.clone()), seed);
            for (state, &mv) in played.states().iter().zip(played.moves()) {
                assert!(game.is_same_position(
                    &game.read_hub_position(&game.write_hub_position(state)).unwrap(),
                    state
                ));
                assert_eq!(game.read_move(state, &game.write_hub_move(mv)), Ok(mv));
            }
            assert!(game.read_hub_position("Wbbe").is_err());
        }
    }
}
