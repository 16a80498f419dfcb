//! The root of a search, which finds the values of its best few moves at one depth after another.
//!
//! Of each later move it asks only whether that is better than the last of those few. A value is first looked for near
//! the one that is expected (an aspiration window), since a narrow window cuts more.

use plyforge_core::{Scale, Score, Value};

use crate::Stopped;
use crate::deepening::{Deepened, Iteration, Scored};
use crate::trace::TraceNode;

/// Up to this depth, values swing too much for an aspiration window.
const UNSTEADY_DEPTH: u32 = 4;
/// A window that has been widened this often is given up.
const MOST_WIDENINGS: u32 = 6;

/// What a search of one move found.
pub struct Probed {
    /// Its value if that lies inside the window, and otherwise a bound.
    pub value: Value,
    /// Whether every line that was needed ran to the end of the game.
    pub complete: bool,
}

/// One thread's search of the tree below the root.
pub trait RootSearch<M> {
    /// The scale of its values.
    fn scale(&self) -> Scale;

    /// The margin of an aspiration window in points, or 0 for none.
    fn aspiration(&self) -> f32;

    /// Begins a depth. Depth 1 is never stopped.
    fn begin(&mut self, depth: u32) -> Result<(), Stopped>;

    /// Searches one of the root's moves.
    fn probe_move(&mut self, mv: M, alpha: Value, beta: Value) -> Result<Probed, Stopped>;

    /// The best line of the move whose value has just been found.
    fn line(&mut self, mv: M, value: Value) -> Vec<M>;

    /// Ends a depth, and gives its trace if there is one.
    fn end(&mut self, score: Score) -> Option<TraceNode>;

    /// Whether any move has been searched less deeply than the others.
    fn has_reduced(&self) -> bool;
}

pub(super) struct Root<'a, M> {
    pub search: Box<dyn RootSearch<M> + 'a>,
    /// The best come first, if `reorders`.
    pub moves: Vec<M>,
    pub reorders: bool,
    /// The best moves of the last depth, with their values.
    expected: Vec<(M, Value)>,
    /// The best line of a depth that was interrupted.
    pub improvement: Option<(Score, Vec<M>)>,
}

impl<'a, M: Copy + PartialEq> Root<'a, M> {
    pub fn new(search: Box<dyn RootSearch<M> + 'a>, moves: &[M], reorders: bool) -> Self {
        Root { search, moves: moves.to_vec(), reorders, expected: Vec::new(), improvement: None }
    }

    /// Searches one depth, and scores the best `wanted` moves.
    pub fn deepen(&mut self, depth: u32, wanted: usize) -> Deepened<M> {
        self.search.begin(depth)?;
        let (scale, mut complete) = (self.search.scale(), true);
        let mut best: Vec<(Value, Scored<M>)> = Vec::new();
        // Another move is an improvement only once the last depth's best has been searched again.
        let (former, mut has_former) = (self.expected.first().map(|it| it.0), false);
        for index in 0..self.moves.len() {
            let mv = self.moves[index];
            has_former |= Some(mv) == former;
            let floor = best.get(wanted - 1).map_or(-Value::INFINITY, |last| last.0);
            let mut guess = self.expected.iter().find(|it| it.0 == mv).map(|it| it.1);
            if floor > -Value::INFINITY && depth > 1 {
                let probed = self.search.probe_move(mv, floor, floor.next_up())?;
                if probed.value <= floor {
                    complete &= probed.complete;
                    continue;
                }
                guess = Some(probed.value);
                if has_former && wanted == 1 && !probed.value.is_decided() {
                    self.improvement = Some((scale.score(probed.value), vec![mv]));
                }
            }
            let probed = self.value(mv, floor, if depth > UNSTEADY_DEPTH { guess } else { None })?;
            complete &= probed.complete;
            if probed.value > floor {
                let (score, pv) = (scale.score(probed.value), self.search.line(mv, probed.value));
                let place = best.partition_point(|it| it.0 >= probed.value);
                best.insert(place, (probed.value, Scored { mv, score, complete: probed.complete, pv }));
                best.truncate(wanted);
                if self.reorders {
                    self.moves[place..=index].rotate_right(1);
                }
            }
            // A loss is not proven while other moves remain.
            let (value, Scored { score, pv, .. }) = &best[0];
            let is_lost = value.is_decided() && *value < Value::ZERO;
            self.improvement = (has_former && !is_lost).then(|| (*score, pv.clone()));
        }
        (self.expected, self.improvement) = (best.iter().map(|it| (it.1.mv, it.0)).collect(), None);
        let moves = Vec::from_iter(best.into_iter().map(|it| it.1));
        let (score, pv) = (moves[0].score, moves[0].pv.clone());
        Ok(Iteration { score, complete, pv, moves, trace: self.search.end(score) })
    }

    /// A move's value, unless it is no more than `floor`, by windows that widen from around `guess`.
    fn value(&mut self, mv: M, floor: Value, guess: Option<Value>) -> Result<Probed, Stopped> {
        let (scale, mut margin) = (self.search.scale(), self.search.aspiration());
        if let Some(guess) = guess.filter(|guess| margin > 0.0 && !guess.is_decided()) {
            let (mut alpha, mut beta) = (scale.shifted(guess, -margin), scale.shifted(guess, margin));
            for _ in 0..MOST_WIDENINGS {
                // A window without a value inside it would yield no line.
                alpha = alpha.max(floor);
                beta = beta.max(alpha.next_up().next_up());
                margin *= 2.0;
                match self.search.probe_move(mv, alpha, beta)? {
                    probed if probed.value <= floor || alpha < probed.value && probed.value < beta => {
                        return Ok(probed);
                    }
                    probed if probed.value.is_decided() => break,
                    probed if probed.value <= alpha => alpha = scale.shifted(probed.value, -margin),
                    probed => beta = scale.shifted(probed.value, margin),
                }
            }
        }
        self.search.probe_move(mv, floor, Value::INFINITY)
    }
}
