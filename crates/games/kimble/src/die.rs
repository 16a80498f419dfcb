//! The die. A Pop-O-Matic tends to turn over, and seldom shows the same face twice running; the
//! figures are those that statistition.com measured.

use plyforge_core::Rng;

const OPPOSITE: f64 = 0.239;
const SAME: f64 = 0.108;
const SIDE: f64 = 0.16325;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Die {
    PopOMatic,
    Fair,
}

impl Die {
    /// `last` is 0 before the first roll.
    #[inline]
    pub(crate) fn probability(self, last: u8, face: u8) -> f64 {
        match self {
            Die::PopOMatic if last == face => SAME,
            Die::PopOMatic if last + face == 7 => OPPOSITE,
            Die::PopOMatic if last != 0 => SIDE,
            _ => 1.0 / 6.0,
        }
    }

    #[inline]
    pub(crate) fn roll(self, last: u8, rng: &mut Rng) -> u8 {
        let face = 1 + rng.below(6) as u8;
        if self == Die::Fair || last == 0 {
            return face;
        }
        // Each face that is rarer than a sixth gives its difference to the opposite one.
        let stays = rng.unit() < 6.0 * if face == last { SAME } else { SIDE };
        std::hint::select_unpredictable(stays, face, 7 - last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faces_come_as_often_as_their_probabilities_say() {
        let mut rng = Rng::new(1);
        for (die, last) in [(Die::PopOMatic, 0), (Die::PopOMatic, 1), (Die::PopOMatic, 4), (Die::Fair, 6)] {
            let mut counts = [0.0; 7];
            (0..1_000_000).for_each(|_| counts[usize::from(die.roll(last, &mut rng))] += 1e-6);
            assert!(
                (1..=6).all(|face| (counts[usize::from(face)] - die.probability(last, face)).abs() < 0.0015),
                "{counts:?}"
            );
        }
        assert_eq!([1, 2, 6].map(|face| Die::PopOMatic.probability(1, face)), [0.108, 0.16325, 0.239]);
    }
}
