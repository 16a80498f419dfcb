//! The ten levels of `best`.
//!
//! The first nine are bounded by depth and nodes, not time, so each plays alike on every machine.

use crate::Limits;

/// The level that holds nothing back.
pub const STRONGEST_LEVEL: usize = 10;

/// How one level plays.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub limits: Limits,
    /// The share of moves chosen at random from those that are not seen to lose.
    pub mistakes: f64,
    /// Whether it uses a solver, endgame tables or a selective search, if the game has one.
    pub is_high: bool,
}

impl Level {
    pub(super) fn new(level: usize) -> Level {
        let (depth, nodes, mistakes) = match level {
            0 | 1 => (Some(1), None, 0.8),
            2 => (Some(2), None, 0.65),
            3 => (Some(2), None, 0.35),
            4 => (Some(3), None, 0.2),
            5 => (Some(4), None, 0.1),
            6 => (Some(5), Some(100_000), 0.04),
            7 => (Some(7), Some(100_000), 0.0),
            8 => (None, Some(150_000), 0.0),
            9 => (None, Some(1_500_000), 0.0),
            _ => (None, None, 0.0),
        };
        Level { limits: Limits { depth, time: None, nodes }, mistakes, is_high: level >= 8 }
    }

    /// The same level for a game with chance. There a careless move is any move, and one ply is already strong.
    pub(super) fn with_chance(level: usize) -> Level {
        let mistakes = [0.9, 0.7, 0.55, 0.4, 0.28, 0.17, 0.08].get(level.max(1) - 1).copied().unwrap_or(0.0);
        let depth = (level < STRONGEST_LEVEL).then_some(if level == STRONGEST_LEVEL - 1 { 2 } else { 1 });
        Level { limits: Limits { depth, ..Limits::default() }, mistakes, is_high: false }
    }
}
