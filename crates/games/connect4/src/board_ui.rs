//! The board on the page. A move is made on the square where its stone lands.

use plyforge_core::{Notation, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token, Way};

use crate::{Bits, Board, Column, ConnectFour, State};

impl<B: Board> BoardUi<ConnectFour<B>> for ConnectFour<B> {
    fn scene(&self, state: &State<B::Bits>, _: &[usize]) -> Scene {
        let grid = self.view(state).map(|view| Scene::of_view("rack", &view, |_| "disc".into()));
        let mut scene =
            Scene { kinds: &["disc"], tints: vec![Tint::Red, Tint::Yellow], ..grid.unwrap_or_default() };
        for spot in &mut scene.spots {
            spot.name = format!("column {}, row {}", spot.name, (scene.size[1] - spot.at[1]).ceil());
        }
        scene.alert_to_lines(4);
        scene
    }

    fn ways(&self, state: &State<B::Bits>, moves: &[Column]) -> Option<Vec<Vec<Way>>> {
        let landing = |column: u32| {
            let row = self.board.height() - 1 - (state.all & self.board.column(column)).count() as u32;
            (row * self.board.width() + column) as usize
        };
        Some(moves.iter().map(|column| vec![vec![landing(column.0.into())]]).collect())
    }

    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let rows =
            self.write_rows(|row, column| Token::owner(tokens, row * self.board.width() as usize + column));
        format!("{rows}:{}", mover.index() + 1)
    }
}
