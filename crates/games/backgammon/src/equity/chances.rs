//! How a game without the cube is expected to end.

use std::ops::{Add, Mul, Neg, Sub};

/// For one side and then the other, the chances to win by 1, by 2 and by 3.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Chances(pub [[f32; 3]; 2]);

impl Chances {
    /// From the chance of winning, and each side's chance of a gammon.
    #[inline]
    pub fn new(win: f32, gammon: f32, lose_gammon: f32) -> Chances {
        Chances([[win - gammon, gammon, 0.0], [1.0 - win - lose_gammon, lose_gammon, 0.0]])
    }

    /// Those of a game that has been lost by this margin.
    pub fn lost(margin: u32) -> Chances {
        Chances([[0.0; 3], [1, 2, 3].map(|it| f32::from(it == margin))])
    }

    #[inline]
    pub fn win(&self) -> f32 {
        self.0[0].iter().sum()
    }

    #[inline]
    fn zip(self, other: Chances, join: impl Fn(f32, f32) -> f32) -> Chances {
        Chances([0, 1].map(|side| [0, 1, 2].map(|margin| join(self.0[side][margin], other.0[side][margin]))))
    }
}

/// The same for the other side.
impl Neg for Chances {
    type Output = Chances;

    #[inline]
    fn neg(self) -> Chances {
        Chances([self.0[1], self.0[0]])
    }
}

impl Add for Chances {
    type Output = Chances;

    #[inline]
    fn add(self, other: Chances) -> Chances {
        self.zip(other, f32::add)
    }
}

impl Sub for Chances {
    type Output = Chances;

    #[inline]
    fn sub(self, other: Chances) -> Chances {
        self.zip(other, f32::sub)
    }
}

impl Mul<f32> for Chances {
    type Output = Chances;

    #[inline]
    fn mul(self, factor: f32) -> Chances {
        self.zip(self, |chance, _| chance * factor)
    }
}
