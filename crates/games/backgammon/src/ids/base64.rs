//! The digits of GNU Backgammon's IDs, which hold a number with its lowest byte first.

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub(super) fn encode(bits: u128, length: usize) -> String {
    let digit = |index| char::from(DIGITS.as_bytes()[(bits.swap_bytes() >> (122 - 6 * index)) as usize % 64]);
    (0..length).map(digit).collect()
}

/// The bits of a text that has so many digits.
pub(super) fn decode(text: &str, length: usize) -> Option<u128> {
    let bits = text.chars().try_fold(0u128, |bits, digit| Some(bits << 6 | DIGITS.find(digit)? as u128))?;
    (text.len() == length).then(|| (bits << (128 - 6 * length)).swap_bytes())
}
