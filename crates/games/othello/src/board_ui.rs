//! The board on the page.

use plyforge_core::{Notation, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token};

use crate::{Othello, State};

impl BoardUi<Othello> for Othello {
    fn scene(&self, state: &State, _: &[usize]) -> Scene {
        let grid = self.view(state).map(|view| Scene::of_view("felt", &view, |_| "disc".into()));
        let mut scene =
            Scene { kinds: &["disc"], tints: vec![Tint::Black, Tint::White], ..grid.unwrap_or_default() };
        scene.tally_pieces("disc");
        scene
    }

    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        self.write_squares(|spot| Token::owner(tokens, spot), mover)
    }
}
