//! The board on the page. A capture is made square by square, along any of its routes.

use std::cell::RefCell;

use plyforge_core::{Notation, Piece, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token, Way};

use crate::board::Board;
use crate::state::Side;
use crate::{Draughts, Move, State, fen, route, squares};

impl Draughts {
    fn square_of(&self, spot: usize) -> u64 {
        let board = &self.variant().board;
        board.at(spot / board.size, spot % board.size)
    }

    fn spot_of(&self, square: u64) -> usize {
        let (row, column) = Board::place(square);
        row * self.variant().board.size + column
    }
}

impl BoardUi<Draughts> for Draughts {
    fn scene(&self, state: &State, picks: &[usize]) -> Scene {
        let variant = self.variant();
        let kind = |piece: Piece| if piece.letter.is_uppercase() { "king" } else { "man" }.into();
        let tint = |seat| [Tint::White, Tint::Black][self.side(seat) as usize];
        let mut scene = Scene {
            kinds: &["man", "king"],
            tints: vec![tint(Seat::FIRST), tint(Seat::SECOND)],
            near: Some(self.seat(Side::White)),
            ..self.view(state).map(|view| Scene::of_view("chequers", &view, kind)).unwrap_or_default()
        };
        for (index, spot) in scene.spots.iter_mut().enumerate() {
            let square = self.square_of(index);
            spot.name = if square == 0 { String::new() } else { squares::name(variant, square) };
            spot.label = if variant.is_algebraic { String::new() } else { spot.name.clone() };
        }
        if !variant.is_algebraic {
            (scene.columns, scene.rows) = Default::default();
        }
        // The captured pieces stay on the board until the move is over.
        if let [first, .., last] = *picks {
            scene.tokens.iter_mut().filter(|token| token.spot == first).for_each(|token| token.spot = last);
        }
        scene.tally_pieces("piece");
        scene
    }

    fn ways(&self, state: &State, moves: &[Move]) -> Option<Vec<Vec<Way>>> {
        let routes = |&mv: &Move| {
            let found = RefCell::new(Vec::new());
            route::find(self.variant(), state, mv, &|route| {
                found.borrow_mut().push(route.iter().map(|&square| self.spot_of(square)).collect());
                false
            });
            found.into_inner()
        };
        Some(moves.iter().map(routes).collect())
    }

    fn obligation(&self, moves: &[Move]) -> Option<&'static str> {
        match moves.first()?.captured().count_ones() {
            0 => None,
            2.. if self.variant().must_take_most => Some("You must capture, and take the most pieces."),
            _ => Some("You must capture."),
        }
    }

    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let name =
            |token: &Token| fen::piece_name(self.variant(), self.square_of(token.spot), token.kind == "king");
        fen::join(self.side(mover), |side| {
            tokens.iter().filter(|token| token.seat == self.seat(side)).map(name).collect()
        })
    }
}
