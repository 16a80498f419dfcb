//! The squares that a move lands on. A move is known by its ends and what it takes, so its routes
//! are found again when it is written or read.

use smallvec::{SmallVec, smallvec};

use crate::board::Direction;
use crate::state::{Move, State};
use crate::variant::{FarRow, Variant};

/// The squares of a move, in order.
pub(crate) type Route = SmallVec<[u64; 4]>;

/// Whether a route is the one that is sought.
pub(crate) type Filter<'a> = &'a dyn Fn(&[u64]) -> bool;

/// The route that PDN prescribes: where a king goes straight on, it lands just behind the piece.
pub(crate) fn usual(variant: &Variant, state: &State, mv: Move) -> Route {
    find(variant, state, mv, &|_| true).unwrap_or_else(|| smallvec![mv.from(), mv.to()])
}

/// The first route that is `wanted`, from the move's first square to its last.
pub(crate) fn find(variant: &Variant, state: &State, mv: Move, wanted: Filter) -> Option<Route> {
    if mv.captured() == 0 {
        return Some(smallvec![mv.from(), mv.to()]).filter(|route: &Route| wanted(route));
    }
    let mut walk = Walk { variant, state, mv, wanted, route: smallvec![mv.from()] };
    walk.extend(mv.from(), mv.captured(), state.kings & mv.from() != 0).then_some(walk.route)
}

struct Walk<'a> {
    variant: &'a Variant,
    state: &'a State,
    mv: Move,
    wanted: Filter<'a>,
    route: Route,
}

impl Walk<'_> {
    fn extend(&mut self, at: u64, left: u64, is_king: bool) -> bool {
        if left == 0 {
            return at == self.mv.to() && (self.wanted)(&self.route);
        }
        let (variant, side) = (self.variant, self.state.side);
        let (empty, flies) =
            (self.state.empty(&variant.board) | self.mv.from(), is_king && variant.kings_fly);
        let crowning =
            if variant.far_row == FarRow::GoesOnAsKing { side.far_row(&variant.board, 0) } else { 0 };
        let is_allowed =
            |way: &Direction| is_king || variant.men_capture_backward || side.forward().contains(way);
        for direction in Direction::ALL.into_iter().filter(is_allowed) {
            let victim = left & if flies { direction.first_obstacle(at, empty) } else { direction.step(at) };
            for landing in direction.ray(victim, empty).take(if flies { 9 } else { 1 }) {
                self.route.push(landing);
                if self.extend(landing, left ^ victim, is_king || landing & crowning != 0) {
                    return true;
                }
                self.route.pop();
            }
        }
        false
    }
}
