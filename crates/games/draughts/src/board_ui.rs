//! The board on the page. A capture is made square by square, along any of its routes.

use std::cell::RefCell;

use plyforge_core::{Notation, Piece, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token, Way};

use crate::board::Board;
use crate::state::Side;
use crate::{Draughts, Move, State, route, squares};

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
        let (variant, kind) =
            (self.variant(), |piece: Piece| if piece.letter.is_uppercase() { "king" } else { "man" }.into());
        let mut scene = Scene {
            kinds: &["man", "king"],
            tints: [Seat::FIRST, Seat::SECOND]
                .map(|seat| [Tint::White, Tint::Black][self.side(seat) as usize])
                .into(),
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
        // What it has jumped stays on the board until the move is over.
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

    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let name = |token: &Token| {
            let crown = if token.kind == "king" { "K" } else { "" };
            format!("{crown}{}", squares::name(self.variant(), self.square_of(token.spot)))
        };
        let list = |side| {
            Vec::from_iter(tokens.iter().filter(|token| token.seat == self.seat(side)).map(name)).join(",")
        };
        format!("{}:W{}:B{}", self.side(mover).letter(), list(Side::White), list(Side::Black))
    }
}
