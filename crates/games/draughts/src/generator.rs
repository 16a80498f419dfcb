//! The legal moves under any rule set. Steps are found for all men at once; captures are followed
//! piece by piece.

use plyforge_core::Rng;
use plyforge_core::simd::Simd;
use smallvec::SmallVec;

use crate::board::{Direction, ahead, each};
use crate::state::{Move, State};
use crate::variant::{FarRow, RuleSet};

type Captures = SmallVec<[Move; 24]>;

/// The pieces of the side to move that can capture.
#[inline(always)]
pub(crate) fn capturers(rules: impl RuleSet, state: &State) -> u64 {
    let (variant, kings) = (rules.variant(), state.own & state.kings);
    let empty = state.empty(&variant.board);
    let exposed = |direction: Direction| state.other & direction.back(empty);
    let before_victim = |[left, right]: [Direction; 2]| left.back(exposed(left)) | right.back(exposed(right));
    let mut found = if variant.men_capture_backward {
        state.own & (before_victim(Direction::UP) | before_victim(Direction::DOWN))
    } else {
        state.own & before_victim(state.side.forward())
            | kings & before_victim(state.side.opponent().forward())
    };
    if variant.kings_fly {
        for king in each(kings & !found) {
            let sees_victim =
                |direction: Direction| direction.first_obstacle(king, empty) & exposed(direction) != 0;
            found |= if Direction::ALL.into_iter().any(sees_victim) { king } else { 0 };
        }
    }
    found
}

#[inline(always)]
pub(crate) fn has_move(rules: impl RuleSet, state: &State) -> bool {
    let backward = ahead(state.own & state.kings, state.side.opponent().forward());
    (ahead(state.own, state.side.forward()) | backward) & state.empty(&rules.variant().board) != 0
        || capturers(rules, state) != 0
}

#[inline(always)]
pub(crate) fn moves(rules: impl RuleSet, state: &State, mut visit: impl FnMut(Move)) {
    match capturers(rules, state) {
        0 => steps(rules, state, visit),
        pieces => with_captures(
            rules,
            state,
            pieces,
            #[inline(always)]
            |captures| {
                for &mv in captures {
                    visit(mv);
                }
            },
        ),
    }
}

#[inline(always)]
pub(crate) fn count(rules: impl RuleSet, state: &State) -> usize {
    match capturers(rules, state) {
        0 => {
            let [left, right] = men_targets(rules, state);
            let mut count = (left.count_ones() + right.count_ones()) as usize;
            king_steps(rules, state, |_| count += 1);
            count
        }
        pieces => count_single_jumps(rules, state, pieces)
            .unwrap_or_else(|| with_captures(rules, state, pieces, <[Move]>::len)),
    }
}

/// The number of captures, if only men can make them and none can jump twice. That is the usual case.
#[inline(always)]
fn count_single_jumps(rules: impl RuleSet, state: &State, pieces: u64) -> Option<usize> {
    let (variant, empty) = (rules.variant(), state.empty(&rules.variant().board));
    if pieces & state.kings != 0 || !variant.men_capture_backward || variant.far_row == FarRow::GoesOnAsKing {
        return None;
    }
    let landings = Direction::ALL.map(|way| way.step(way.step(pieces) & state.other) & empty);
    let goes_on = |way: Direction| way.back(way.back(empty) & state.other);
    // The way back is not among them, since the man still stands where it began.
    let onward = Direction::ALL.into_iter().fold(0, |all, way| all | goes_on(way));
    let is_single = landings.iter().all(|squares| squares & onward == 0);
    is_single.then(|| landings.iter().map(|squares| squares.count_ones() as usize).sum())
}

/// The number of move sequences of this depth, which is at least 1.
pub(crate) fn perft(rules: impl RuleSet, simd: impl Simd, state: &State, depth: u32) -> u64 {
    simd.run(
        #[inline(always)]
        || {
            if depth == 1 {
                return count(rules, state) as u64;
            }
            let mut leaves = 0;
            moves(
                rules,
                state,
                #[inline(always)]
                |mv| {
                    let next = state.after(rules.variant(), mv);
                    leaves += if depth == 2 {
                        count(rules, &next) as u64
                    } else {
                        perft(rules, simd, &next, depth - 1)
                    };
                },
            );
            leaves
        },
    )
}

/// One of the legal moves, if there is any. Steps are counted, and only the one drawn is made.
#[inline(always)]
pub(crate) fn random_move(rules: impl RuleSet, state: &State, rng: &mut Rng) -> Option<Move> {
    let pieces = capturers(rules, state);
    if pieces != 0 {
        return Some(with_captures(rules, state, pieces, |captures| captures[rng.below(captures.len())]));
    }
    let (variant, kings) = (rules.variant(), state.own & state.kings);
    let (empty, is_white) = (state.empty(&variant.board), state.side.forward() == Direction::UP);
    let movers =
        if is_white { [state.own, state.own, kings, kings] } else { [kings, kings, state.own, state.own] };
    let mut targets: [u64; 4] = std::array::from_fn(|way| Direction::ALL[way].step(movers[way]) & empty);
    if variant.kings_fly && kings != 0 {
        for (direction, targets) in Direction::ALL.into_iter().zip(&mut targets) {
            *targets |= direction.ray(kings, empty).fold(0, |all, squares| all | squares);
        }
    }
    let counts = targets.map(|targets| targets.count_ones() as usize);
    let before = [0, counts[0], counts[0] + counts[1], counts[0] + counts[1] + counts[2]];
    let drawn = Some(before[3] + counts[3]).filter(|&total| total > 0).map(|total| rng.below(total))?;
    let way = before[1..].iter().filter(|&&count| count <= drawn).count();
    let (direction, to) = (Direction::ALL[way], each(targets[way]).nth(drawn - before[way])?);
    let mut from = direction.back(to);
    while variant.kings_fly && from & empty != 0 {
        from = direction.back(from);
    }
    Some(Move::new(from, to, 0))
}

/// The moves that there would be if nothing could be captured.
#[inline(always)]
pub(crate) fn steps(rules: impl RuleSet, state: &State, mut visit: impl FnMut(Move)) {
    for (direction, targets) in state.side.forward().into_iter().zip(men_targets(rules, state)) {
        for to in each(targets) {
            visit(Move::new(direction.back(to), to, 0));
        }
    }
    king_steps(rules, state, visit);
}

#[inline(always)]
fn men_targets(rules: impl RuleSet, state: &State) -> [u64; 2] {
    let (men, empty) = (state.own & !state.kings, state.empty(&rules.variant().board));
    state.side.forward().map(|direction| direction.step(men) & empty)
}

#[inline(always)]
fn king_steps(rules: impl RuleSet, state: &State, mut visit: impl FnMut(Move)) {
    let (empty, reach) = (state.empty(&rules.variant().board), if rules.variant().kings_fly { 9 } else { 1 });
    for king in each(state.own & state.kings) {
        for direction in Direction::ALL {
            for to in direction.ray(king, empty).take(reach) {
                visit(Move::new(king, to, 0));
            }
        }
    }
}

/// Calls `use_them` with the captures that these pieces may make.
#[inline(always)]
fn with_captures<T>(
    rules: impl RuleSet,
    state: &State,
    pieces: u64,
    use_them: impl FnOnce(&[Move]) -> T,
) -> T {
    let empty = state.empty(&rules.variant().board);
    let mut search = CaptureSearch { rules, state, from: 0, empty, most: 0, found: Captures::new() };
    for from in each(pieces) {
        (search.from, search.empty) = (from, empty | from);
        match (state.kings & from != 0, rules.variant().kings_fly) {
            (true, true) => _ = search.fly(from, Captured::default(), None),
            (true, false) => search.jump::<true>(from, Captured::default()),
            (false, _) => search.jump::<false>(from, Captured::default()),
        }
    }
    use_them(&search.found)
}

/// The pieces taken so far. They stay on the board until the move ends.
#[derive(Clone, Copy, Default)]
struct Captured {
    pieces: u64,
    count: u32,
}

impl Captured {
    #[inline(always)]
    fn with(self, piece: u64) -> Captured {
        Captured { pieces: self.pieces | piece, count: self.count + 1 }
    }
}

/// The search for every way to capture.
struct CaptureSearch<'a, R> {
    rules: R,
    state: &'a State,
    from: u64,
    /// With the square that the piece has left.
    empty: u64,
    most: u32,
    found: Captures,
}

impl<R: RuleSet> CaptureSearch<'_, R> {
    /// Follows a man, or a king that does not fly.
    fn jump<const IS_KING: bool>(&mut self, at: u64, taken: Captured) {
        let (rules, forward, mut is_over) = (self.rules, self.state.side.forward(), true);
        let variant = rules.variant();
        let directions = if IS_KING || variant.men_capture_backward { &Direction::ALL[..] } else { &forward };
        for &direction in directions {
            let victim = direction.step(at) & self.state.other & !taken.pieces;
            let landing = direction.step(victim) & self.empty;
            if landing == 0 {
                continue;
            }
            is_over = false;
            if variant.far_row != FarRow::GoesOnAsKing
                || landing & self.state.side.far_row(&variant.board, 0) == 0
            {
                self.jump::<IS_KING>(landing, taken.with(victim));
            } else if !variant.kings_fly {
                self.jump::<true>(landing, taken.with(victim));
            } else if !self.fly(landing, taken.with(victim), None) {
                self.end(landing, taken.with(victim));
            }
        }
        if is_over {
            self.end(at, taken);
        }
    }

    /// Follows a flying king, and says whether it could capture. `tried` is a direction that has
    /// been followed from a square further back on the same line.
    fn fly(&mut self, at: u64, taken: Captured, tried: Option<Direction>) -> bool {
        let mut captures = false;
        for direction in Direction::ALL.into_iter().filter(|&direction| Some(direction) != tried) {
            let victim = direction.first_obstacle(at, self.empty) & self.state.other & !taken.pieces;
            if direction.step(victim) & self.empty == 0 {
                continue;
            }
            captures = true;
            // If it can go on from any square behind the piece, it must land on such a one.
            let mut goes_on = false;
            for (index, landing) in direction.ray(victim, self.empty).enumerate() {
                goes_on |= self.fly(landing, taken.with(victim), (index > 0).then_some(direction));
            }
            if !goes_on {
                direction.ray(victim, self.empty).for_each(|landing| self.end(landing, taken.with(victim)));
            }
        }
        captures
    }

    #[inline(always)]
    fn end(&mut self, at: u64, taken: Captured) {
        if self.rules.variant().must_take_most {
            if taken.count < self.most {
                return;
            }
            if taken.count > self.most {
                self.most = taken.count;
                self.found.clear();
            }
        }
        let mv = Move::new(self.from, at, taken.pieces);
        if taken.count == 1 || !self.found.contains(&mv) {
            self.found.push(mv);
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::{Game, Position, Rng, perft};

    use crate::tests::{game, position, variants};

    #[test]
    fn each_rule_set_counts_its_published_perft() {
        for (rules, depth, count) in [
            ("international", 8, 6_483_961),
            ("brazilian", 9, 4_431_766),
            ("english", 9, 3_963_680),
            ("russian", 9, 4_570_586),
            ("pool", 9, 4_570_534),
        ] {
            assert_eq!(perft(&game(rules), &game(rules).start(), depth), count, "{rules}");
        }
        let kings =
            position("international", "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46");
        assert_eq!(perft(kings.game(), kings.state(), 7), 9_041_010);
    }

    #[test]
    fn every_legal_move_is_drawn_as_often_as_another() {
        for game in variants() {
            let played = random_game(&Position::new(game.clone()), 3);
            for state in &played.states()[..played.moves().len()] {
                let (moves, mut rng) = (game.legal_moves(state), Rng::new(1));
                let drawn: Vec<_> =
                    (0..400 * moves.len()).map(|_| game.random_move(state, &mut rng)).collect();
                let counts = moves.iter().map(|mv| drawn.iter().filter(|&other| other == mv).count());
                assert!(counts.clone().all(|count| (300..500).contains(&count)), "{state:?}");
                assert_eq!(counts.sum::<usize>(), drawn.len());
            }
        }
    }
}
