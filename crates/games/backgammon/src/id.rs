//! GNU Backgammon's Position ID. For each point from 1 to the bar it has a 1 for each checker and then
//! a 0, first for the side that is not to move; those 80 bits are written in Base64.

use plyforge_core::{Result, bail, ensure, quoted};

use crate::board::{BAR, CHECKERS, OFF, POINTS, Side, each, mirrored};

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const LENGTH: usize = 14;

pub(crate) fn write(own: &Side, other: &Side) -> String {
    let counts = [other, own].into_iter().flat_map(|side| (1..=BAR).map(|point| side[point]));
    let bits = counts.rev().fold(0u128, |bits, count| bits << (count + 1) | ((1 << count) - 1));
    let digit =
        |index: usize| char::from(DIGITS.as_bytes()[(bits.swap_bytes() >> (122 - 6 * index)) as usize % 64]);
    (0..LENGTH).map(digit).collect()
}

/// The bits of so many Base64 digits, the first byte lowest.
fn decode(text: &str, length: usize) -> Option<u128> {
    let bits = text.chars().try_fold(0u128, |bits, digit| Some(bits << 6 | DIGITS.find(digit)? as u128))?;
    (text.len() == length).then(|| (bits << (128 - 6 * length)).swap_bytes())
}

/// The side to move, and the other.
pub(crate) fn read(text: &str) -> Result<[Side; 2]> {
    let Some(mut bits) = decode(text.trim_end_matches('='), LENGTH) else {
        bail!("{} is not a Position ID, which is 14 of A-Z, a-z, 0-9, + and /", quoted(text))
    };
    let (mut own, mut other) = (Side::default(), Side::default());
    for side in [&mut other, &mut own] {
        side[OFF] = CHECKERS;
        for point in 1..=BAR {
            side[point] = bits.trailing_ones() as u8;
            bits >>= side[point] + 1;
            ensure!(side[point] <= side[OFF], "impossible position: a side has more than 15 checkers");
            side[OFF] -= side[point];
        }
    }
    if let Some(point) = each(own.with(1) & mirrored(other.with(1)) & POINTS).next() {
        bail!("impossible position: both sides are on the mover's point {point}");
    } else if bits != 0 {
        bail!("impossible position: it has checkers beyond the bar");
    } else if own[OFF] == CHECKERS {
        bail!("impossible position: the side to move has already borne all its checkers off");
    }
    Ok([own, other])
}

/// The dice of a Match ID, which are 0 before the roll.
pub(crate) fn dice_of_match(text: &str) -> Option<[u8; 2]> {
    decode(text, 12).map(|bits| [15, 18].map(|at| (bits >> at) as u8 & 7))
}
