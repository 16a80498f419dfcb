//! The flips of the game's last move, counted without finding them. On a full board a line is known
//! from one side's discs alone, so a byte of them looks the count up.

use super::rays;
use crate::board::LEFT_EDGE;

/// By the move's place in a line and the mover's discs there. Squares off the board read as the
/// opponent's, which is harmless, since no disc of the mover's lies beyond them.
static FLIPPED: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, own) = (index / 256, index as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        table[place][own as usize] = (up + down) as u8;
        index += 1;
    }
    table
};

/// How many discs the owner of `own` flips by moving to the only empty square.
#[inline(always)]
pub(crate) fn last_flips(own: u64, square: u32) -> i32 {
    let (row, column, rays) = (square as usize / 8 % 8, square as usize % 8, rays(square));
    // Each multiplication gathers a line's eight bits in the top byte.
    let diagonal = |line: u64| (own & line).wrapping_mul(LEFT_EDGE) >> 56;
    let file = (own >> column & LEFT_EDGE).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let across = [own >> (8 * row), diagonal(rays[2] | rays[6]), diagonal(rays[3] | rays[7])];
    let flipped: u8 = across.iter().map(|&line| FLIPPED[column][line as u8 as usize]).sum();
    i32::from(flipped + FLIPPED[row][file as usize])
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;
    use plyforge_core::simd::Portable;

    use super::*;
    use crate::kernel::Kernel;

    #[test]
    fn the_count_is_that_of_the_flips() {
        let mut rng = Rng::new(1);
        for square in (0..64).cycle().take(64_000) {
            let own = rng.bits() & rng.bits() & !(1 << square);
            let flips = Portable.flips(own, !own ^ 1 << square, square);
            assert_eq!(last_flips(own, square), flips.count_ones() as i32);
        }
    }
}
