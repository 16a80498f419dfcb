//! A node of the Monte Carlo tree. Nodes hold no state: a descent replays the moves from the root.

use std::ops::Range;

use plyforge_core::Seat;

/// What is proven about a node, in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof(u8);

impl Proof {
    pub(super) const NONE: Proof = Proof(0);
    pub(super) const DRAW: Proof = Proof(1);
    /// Wins this far away or further are not told apart.
    pub(super) const FAR: u32 = 62;

    pub(super) fn win(winner: Seat, plies: u32) -> Proof {
        Proof((plies.min(Self::FAR) as u8 + 1) << 2 | winner.index() as u8)
    }

    /// Who wins, and in how many moves.
    pub(super) fn winner(self) -> Option<(Seat, u32)> {
        (self.0 >= 4).then(|| (Seat::new(usize::from(self.0 & 3)), u32::from(self.0 >> 2) - 1))
    }
}

/// 24 bytes, for a move of one.
#[derive(Clone, Copy)]
pub(super) struct Node<M> {
    /// The rewards, 0 to 1 each, of the side that moved into this node.
    pub wins: f64,
    pub visits: u32,
    /// 1 / sqrt(visits), kept so that selection neither divides nor takes roots. It is huge before
    /// the first visit, and 0 once the move is proven to lose.
    pub spread: f32,
    /// Children lie side by side, after their parent.
    pub first_child: u32,
    pub child_count: u16,
    pub proof: Proof,
    pub mv: M,
}

impl<M> Node<M> {
    pub(super) fn new(mv: M) -> Node<M> {
        Node { wins: 0.0, visits: 0, spread: 1e9, first_child: 0, child_count: 0, proof: Proof::NONE, mv }
    }

    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    /// UCB1: `wins / visits + c * sqrt(ln(parent's visits) / visits)`, given
    /// `exploration = c * sqrt(ln(parent's visits))`.
    #[inline(always)]
    pub(super) fn upper_bound(&self, exploration: f32) -> f32 {
        (self.wins as f32 * self.spread + exploration) * self.spread
    }

    #[inline(always)]
    pub(super) fn add(&mut self, reward: f64) {
        self.wins += reward;
        self.visits += 1;
        self.spread = 1.0 / (self.visits as f32).sqrt();
    }

    /// Whether the move into this node is proven to lose for the seat that makes it.
    #[inline(always)]
    pub(super) fn loses_for(&self, seat: Seat) -> bool {
        self.proof.winner().is_some_and(|(winner, _)| winner != seat)
    }
}
