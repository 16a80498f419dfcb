//! The board on the page.

use plyforge_core::{Notation, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token};

use crate::{State, TicTacToe};

impl BoardUi<TicTacToe> for TicTacToe {
    fn scene(&self, state: &State, _: &[usize]) -> Scene {
        let grid = self.view(state).map(|view| Scene::of_view("marks", &view, |_| "mark".into()));
        let mut scene =
            Scene { kinds: &["mark"], tints: vec![Tint::Red, Tint::Blue], ..grid.unwrap_or_default() };
        scene.alert_to_lines(3);
        scene
    }

    fn arrange(&self, tokens: &[Token], _: Seat) -> String {
        (0..9).map(|spot| Token::owner(tokens, spot).map_or('.', |seat| ['x', 'o'][seat.index()])).collect()
    }
}
