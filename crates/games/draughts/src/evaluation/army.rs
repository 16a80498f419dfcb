//! One side's pieces, as the evaluations look at them.

use crate::State;
use crate::board::{Board, Direction, ahead};
use crate::state::Side;

/// One side's pieces, with the board turned so that it plays upward.
#[derive(Clone, Copy)]
pub(super) struct Army {
    pub men: u64,
    pub kings: u64,
    pub enemy: u64,
    pub enemy_men: u64,
}

impl Army {
    /// White's and Black's.
    #[inline(always)]
    pub fn both(board: &Board, state: &State) -> [Army; 2] {
        let (white, black, kings) = (state.pieces(Side::White), state.pieces(Side::Black), state.kings);
        let army = |own: u64, enemy: u64, kings: u64| Army {
            men: own & !kings,
            kings: own & kings,
            enemy,
            enemy_men: enemy & !kings,
        };
        let turned_kings = if kings == 0 { 0 } else { board.turned(kings) };
        [army(white, black, kings), army(board.turned(black), board.turned(white), turned_kings)]
    }

    /// That of the side to move, and the other.
    #[inline(always)]
    pub fn by_role(board: &Board, state: &State) -> [Army; 2] {
        let [white, black] = Army::both(board, state);
        if state.side == Side::White { [white, black] } else { [black, white] }
    }

    #[inline(always)]
    pub fn empty(&self, board: &Board) -> u64 {
        board.squares & !(self.men | self.kings | self.enemy)
    }

    /// Its forward steps but those to a square with an enemy beyond, who could jump to the square left.
    #[inline(always)]
    pub fn safe_steps(&self, board: &Board) -> u32 {
        let steps =
            |way: Direction| way.step(self.men | self.kings) & self.empty(board) & !way.back(self.enemy);
        steps(Direction::UP[0]).count_ones() + steps(Direction::UP[1]).count_ones()
    }

    /// 0, 1 or 2 if a man has a free run of one step more than that to the far row, and otherwise 3.
    #[inline(always)]
    pub fn steps_to_crown(&self, board: &Board) -> usize {
        let free = self.empty(board) & !ahead(self.enemy, Direction::DOWN);
        let (mut way_out, mut least) = (board.rows[0] & free, 3);
        for steps in 0..3 {
            let before = ahead(way_out, Direction::DOWN);
            least = least.min(if before & self.men != 0 { steps } else { 3 });
            way_out = before & free & !ahead(self.enemy, Direction::UP);
        }
        least
    }
}
