//! GNU Backgammon's Position ID. For each point from 1 to the bar it has a 1 for each checker and then
//! a 0, first for the side that is not to move; those 80 bits are written in Base64.

use plyforge_core::{Result, bail, ensure, quoted};

use super::base64::{decode, encode};
use crate::board::{BAR, Side, completed};

const LENGTH: usize = 14;

pub(crate) fn write(own: &Side, other: &Side) -> String {
    let counts = [other, own].into_iter().flat_map(|side| (1..=BAR).map(|point| side[point]));
    encode(counts.rev().fold(0u128, |bits, count| bits << (count + 1) | ((1 << count) - 1)), LENGTH)
}

/// The side to move, and the other.
pub(crate) fn read(text: &str) -> Result<[Side; 2]> {
    let Some(mut bits) = decode(text.trim_end_matches('='), LENGTH) else {
        bail!("{} is not a Position ID, which is 14 of A-Z, a-z, 0-9, + and /, nor an XGID", quoted(text))
    };
    let (mut own, mut other) = (Side::default(), Side::default());
    for side in [&mut other, &mut own] {
        for point in 1..=BAR {
            side[point] = bits.trailing_ones() as u8;
            bits >>= side[point] + 1;
        }
    }
    let sides = completed([own, other])?;
    ensure!(bits == 0, "impossible position: it has checkers beyond the bar");
    Ok(sides)
}
