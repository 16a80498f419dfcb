//! Othello's rules for a board in each lane of a vector. They branch on nothing and look nothing up in memory.

use super::Lanes;
use crate::board::{INNER_COLUMNS, LEFT_EDGE};

const DIAGONAL: u64 = 0x8040_2010_0804_0201;
const ANTIDIAGONAL: u64 = 0x0102_0408_1020_4080;

/// The instructions that these rules need beside those of [`Lanes`].
pub(super) trait Vector: Lanes {
    /// As `shift_up`, toward the low bits. In both, a distance of 64, or a negative one, leaves nothing.
    fn shift_down(self, distances: Self) -> Self;
    /// Replaces each byte, which is below 16, with that entry of the table.
    fn look_up(self, table: [u8; 16]) -> Self;
    /// Fills each lane's bytes from the places in the same lane that the bytes of `places` name.
    fn shuffle_bytes(self, places: u64) -> Self;
    /// The sum of each lane's bytes.
    fn sum_bytes(self) -> Self;
    /// Each byte's difference, or zero if that would be negative.
    fn saturating_sub_bytes(self, other: Self) -> Self;
    /// The lesser of each two bytes.
    fn min_bytes(self, other: Self) -> Self;
    /// Each byte, or zero if it is 128 or more.
    fn positive_bytes(self) -> Self;
    /// Each byte if the same byte of `bits` is 1, and zero if that is 0.
    fn bytes_where(self, bits: Self) -> Self;

    /// The board upside down.
    #[inline(always)]
    fn mirror(self) -> Self {
        self.shuffle_bytes(0x0001_0203_0405_0607)
    }

    /// Looks up each byte's low half in one table, and its high half in another.
    #[inline(always)]
    fn look_up_halves(self, [low, high]: [[u8; 16]; 2]) -> [Self; 2] {
        [self.within(0x0f * LEFT_EDGE).look_up(low), (self >> 4).within(0x0f * LEFT_EDGE).look_up(high)]
    }
}

/// A byte shuffle works on 128 bits, so the second lane's places are eight higher.
pub(super) const fn in_both_lanes(places: u64) -> [u8; 16] {
    (places as u128 | ((places + 0x0808_0808_0808_0808) as u128) << 64).to_le_bytes()
}

#[inline(always)]
pub(super) fn moves<V: Vector>(own: V, other: V) -> V {
    let inner = other.within(INNER_COLUMNS);
    // Toward higher bits along a row, one addition carries through a whole run.
    let mut moves = inner + (inner & (own + own));
    for (step, other) in [(1, inner), (8, other), (7, inner), (9, inner)] {
        // Runs of the opponent's discs, grown from ours: one square, two, four, six.
        let (mut up, mut down) = (other & own << step, other & own >> step);
        up = up | other & up << step;
        down = down | other & down >> step;
        let pairs = other & other << step;
        for _ in 0..2 {
            up = up | pairs & up << (2 * step);
            down = down | pairs >> step & down >> (2 * step);
        }
        moves = moves | down >> step;
        if step > 1 {
            moves = moves | up << step;
        }
    }
    moves & !(own | other)
}

/// The runs that flip on the three rays toward higher rows, each with the mover's disc that ends it.
#[inline(always)]
fn runs_to_higher_rows<V: Vector>(own: V, other: V, square: V) -> V {
    let (inner, mut runs) = (other.within(INNER_COLUMNS), own.splat(0));
    // A ray may wrap round the board, but no run passes the edge where it does.
    for (ray, passable) in [(LEFT_EDGE << 8, other), (DIAGONAL << 9, inner), (ANTIDIAGONAL, inner)] {
        let ray = own.splat(ray).shift_up(square);
        let stops = ray & !passable;
        let run = ray & (stops ^ (stops - own.splat(1)));
        runs = runs | (run & own).if_zero(own.splat(0), run);
    }
    runs
}

#[inline(always)]
pub(super) fn flips<V: Vector>(own: V, other: V, square: V) -> V {
    let (inner, disc) = (other.within(INNER_COLUMNS), own.splat(1).shift_up(square));
    let up = runs_to_higher_rows(own, other, square);
    let down = runs_to_higher_rows(own.mirror(), other.mirror(), square ^ own.splat(56)).mirror();
    let right = ((inner + disc + disc) & own).saturating_sub_bytes(disc + disc);

    // To the left there is no carry to use, so the stops are smeared over all that lies beyond them.
    let lower = disc - own.splat(1);
    let mut beyond = lower & !inner;
    for step in [1, 2, 4] {
        beyond = beyond | beyond >> step;
    }
    let left = lower & !beyond;
    (up | down | right | (left >> 1 & own).if_zero(own.splat(0), left)) & other
}

/// A diagonal, moved up or down by a number of bits that may be negative.
#[inline(always)]
fn moved<V: Vector>(line: u64, distance: V) -> V {
    distance.splat(line).shift_up(distance) | distance.splat(line).shift_down(distance.splat(0) - distance)
}

/// The four lines through a square, each as a byte: the row, the two diagonals and the column.
#[inline(always)]
fn lines<V: Vector>(discs: V, square: V) -> V {
    let (row, column) = (square.within(56), square.within(7));
    let diagonal = discs & moved(DIAGONAL, row - (column << 3));
    let antidiagonal = discs & moved(ANTIDIAGONAL, row + (column << 3) - square.splat(56));
    let file = square.splat(DIAGONAL).bytes_where(discs.shift_down(column).within(LEFT_EDGE));
    discs.shift_down(row).within(0xff)
        | diagonal.sum_bytes() << 8
        | antidiagonal.sum_bytes() << 16
        | file.sum_bytes() << 24
}

/// In a table of the nearest disc: there is none.
const NONE: u8 = 0xf0;

/// For each half of a byte: the place of its lowest bit or, if `from_top`, that of its highest, counted from the top.
const fn nearest(from_top: bool) -> [[u8; 16]; 2] {
    let (mut tables, mut index) = ([[NONE; 16]; 2], 0);
    while index < 32 {
        let byte = (index as u8 % 16) << (4 * (index / 16));
        if byte != 0 {
            tables[index / 16][index % 16] =
                if from_top { byte.leading_zeros() } else { byte.trailing_zeros() } as u8;
        }
        index += 1;
    }
    tables
}

/// On a full board, all that lies between the square and the mover's nearest disc on a line is flipped.
#[inline(always)]
pub(super) fn last_flips<V: Vector>(own: V, other: V, square: V) -> [V; 2] {
    const ABOVE: [u8; 16] = (0x0080_c0e0_f0f8_fcfe_u128).to_le_bytes();
    const BELOW: [u8; 16] = (0x7f3f_1f0f_0703_0100_u128).to_le_bytes();
    let lines = lines(own, square) | lines(other, square) << 32;
    let places = (square.within(7) | square.within(56) << 5).shuffle_bytes(0x0100_0000_0100_0000);
    let [low, high] = (lines & places.look_up(ABOVE)).look_up_halves(const { nearest(false) });
    let above = (low.min_bytes(high) - places - own.splat(LEFT_EDGE)).positive_bytes();
    let [low, high] = (lines & places.look_up(BELOW)).look_up_halves(const { nearest(true) });
    let below = (low.min_bytes(high) + places - own.splat(8 * LEFT_EDGE)).positive_bytes();
    let flipped = above + below;
    [(flipped << 32).sum_bytes(), (flipped >> 32).sum_bytes()]
}
