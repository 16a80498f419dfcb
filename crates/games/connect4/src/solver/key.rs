//! One key for all positions that have the same future.

use crate::{Board, Shape, Word};

/// With fewer empty squares, a search seldom meets a position's mirror image.
const MIRROR_EMPTIES: i32 = 24;

/// The stones that can still make or block a line. Looking out from an empty square, these are the
/// first two stones, and the third if those two are alike.
#[inline(always)]
fn live_stones<B: Shape>(board: B, own: B::Bits, all: B::Bits) -> B::Bits {
    let empty = board.squares() ^ all;
    let differs = own ^ own >> 1;
    let (first, second) = (empty >> 1, (empty >> 1 & all) >> 1);
    let mut live = first | second | (second & all & !differs) >> 1;
    for step in board.sideways() {
        // Set where a stone and the next one along are alike.
        let alike = all & all >> step & !(own ^ own >> step);
        let (forward, backward) = (empty << step, empty >> step);
        live = live | forward | (forward & all) << step | (forward & alike) << (2 * step);
        live = live | backward | (backward & all) >> step | (backward >> step & alike) >> step;
    }
    live
}

/// The key of a position as it stands.
///
/// Dead stones all count as the opponent's. Every line with an empty square is open or blocked by
/// live stones alone, so positions with one key have the same open lines, and the same value.
#[inline(always)]
pub(super) fn plain<B: Shape>(board: B, own: B::Bits, all: B::Bits) -> B::Bits {
    all.plus(board.bottom()) | own & live_stones(board, own, all)
}

/// The table's key for a plain one, and whether that is the mirror image's.
#[inline(always)]
pub(super) fn folded<B: Board>(board: B, key: B::Bits, empties: i32) -> (B::Bits, bool) {
    let image = if empties >= MIRROR_EMPTIES { board.mirror(key) } else { key };
    (key.min(image), image < key)
}
