//! What is asked about a node.

use plyforge_core::{Seat, Value};

/// Where in the tree a node is, and what is asked about it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub seat: Seat,
    pub depth: u32,
    pub ply: u32,
    pub alpha: Value,
    pub beta: Value,
    /// Whether its value is wanted, or only which side of `alpha` that lies on.
    pub principal: bool,
    /// Whether one of its moves is expected to reach `beta`.
    pub expects_cut: bool,
}

impl Frame {
    /// The question whether the value is above `alpha`, at this depth.
    #[inline(always)]
    pub fn null_window(self, alpha: Value, depth: u32) -> Frame {
        Frame { alpha, beta: alpha.next_up(), depth, principal: false, ..self }
    }

    /// The same question as the opponent sees it.
    #[inline(always)]
    pub fn for_opponent(self) -> Frame {
        let expects_cut = !self.principal && !self.expects_cut;
        Frame { seat: self.seat.opponent(), alpha: -self.beta, beta: -self.alpha, expects_cut, ..self }
    }
}
