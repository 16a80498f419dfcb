//! Building a part backward from the end (Ströhlein, 1970; Thompson, "Retrograde Analysis of Certain
//! Endgames", 1986). A position is won once any move leads to a lost one, and lost once every move
//! leads to a won one. What is never settled is drawn.

use plyforge_search::Watch;

use super::index::Layout;
use super::lookup::{BestMove, DRAW, Parts, Unpacked, is_loss};
use super::material::{Material, Sets};
use crate::board::{Direction, Side, ahead, each};
use crate::generator;
use crate::variant::Variant;

/// In place of a count of open moves: the place has no position, or one in which a capture is due.
const NOT_STORED: u8 = u8::MAX;
/// Added to the count where a crowning avoids a loss, so that the count never runs out.
const CANNOT_LOSE: u8 = 128;

/// The positions with one side to move.
struct Half {
    /// While a position is open, this is what its crownings give.
    entries: Vec<u8>,
    /// The moves within the part that are not yet known to lose, or 0 once the position is settled.
    open_moves: Vec<u8>,
}

#[inline(always)]
fn is_open(open_moves: u8) -> bool {
    open_moves != 0 && open_moves != NOT_STORED
}

/// A part that has been solved.
pub(super) struct Solved(Vec<Half>);

impl Solved {
    /// For each place, the entry if it has to be stored.
    pub fn entries(&self) -> impl Iterator<Item = Option<u8>> {
        let stored = |(&entry, &open_moves): (&u8, &u8)| (open_moves != NOT_STORED).then_some(entry);
        self.0.iter().flat_map(move |half| half.entries.iter().zip(&half.open_moves).map(stored))
    }
}

/// Why a part was not solved.
#[derive(Debug)]
pub(super) enum Unsolved {
    Stopped,
    /// An ending has more moves than an entry can count.
    TooLong,
}

/// Solves a part. `earlier` has every part that a capture or a crowning leads to.
pub(super) fn solve(earlier: &Unpacked, material: Material, watch: &Watch) -> Result<Solved, Unsolved> {
    let layout = Layout::new(earlier.index(), material);
    let mut halves = Vec::new();
    for side in [Side::White, Side::Black] {
        halves.push(first_pass(earlier, material, &layout, side, watch)?);
    }
    let mut last = halves.iter().filter_map(|half| half.entries.iter().copied().max()).max().unwrap_or(DRAW);
    let mut entry = 0;
    while entry < last {
        entry += 1;
        if watch.is_stopped() || last == u8::MAX {
            return Err(if last == u8::MAX { Unsolved::TooLong } else { Unsolved::Stopped });
        }
        for side in [Side::White, Side::Black] {
            let [half, before] =
                halves.get_disjoint_mut([side, side.opponent()].map(|it| it as usize)).expect("two halves");
            if pass_back(earlier, &layout, entry, (side, half), before) {
                last = last.max(entry + 1);
            }
        }
    }
    halves.truncate(material.sides().len());
    for Half { entries, open_moves } in &mut halves {
        entries
            .iter_mut()
            .zip(open_moves)
            .for_each(|(entry, open)| *entry = if is_open(*open) { DRAW } else { *entry });
    }
    Ok(Solved(halves))
}

/// Settles the positions whose moves all leave the part, and counts the others' moves.
fn first_pass(
    earlier: &Unpacked,
    material: Material,
    layout: &Layout,
    side: Side,
    watch: &Watch,
) -> Result<Half, Unsolved> {
    const KNOWN: &str = "the earlier parts are there";
    let (variant, places) = (earlier.variant(), earlier.index().half(material));
    let mut half = Half { entries: vec![DRAW; places], open_moves: vec![NOT_STORED; places] };
    layout.positions(variant, side, |place, state| {
        if watch.is_stopped() {
            return;
        }
        if generator::capturers(variant, state) != 0 {
            half.entries[place] = earlier.backed_up(state).expect(KNOWN);
            return;
        }
        let (mut crownings, mut steps) = (BestMove::default(), 0);
        generator::steps(variant, state, |mv| match state.crowns(variant, mv) {
            true => crownings.add(earlier.entry(&state.after(variant, mv)).expect(KNOWN)),
            false => steps += 1,
        });
        half.entries[place] = crownings.entry();
        half.open_moves[place] =
            if steps == 0 || is_loss(crownings.entry()) { steps } else { steps + CANNOT_LOSE };
    });
    if watch.is_stopped() { Err(Unsolved::Stopped) } else { Ok(half) }
}

/// Tells the predecessors of each position of a half that is settled with this entry. Says whether there was any.
fn pass_back(
    earlier: &Unpacked,
    layout: &Layout,
    entry: u8,
    (side, half): (Side, &mut Half),
    before: &mut Half,
) -> bool {
    const CHUNK: usize = 64;
    let mut has_found = false;
    for (chunk, entries) in half.entries.chunks(CHUNK).enumerate() {
        // Without a branch, this is vectorised.
        if !entries.iter().fold(false, |has, &it| has | (it == entry)) {
            continue;
        }
        for place in (chunk * CHUNK..).zip(entries).filter(|it| *it.1 == entry).map(|it| it.0) {
            if is_open(half.open_moves[place]) {
                // A loss by the crownings waits for the other moves. A win by one has found no quicker win.
                if is_loss(entry) {
                    continue;
                }
                half.open_moves[place] = 0;
            }
            has_found = true;
            let (ranks, sets) = layout.at(place);
            steps_back(earlier.variant(), sets, side.opponent(), |set, pieces| {
                let stride = layout.strides[set];
                let place = place - ranks[set] * stride + earlier.index().rank(set, pieces) * stride;
                let open_moves = &mut before.open_moves[place];
                if is_open(*open_moves) {
                    *open_moves = if is_loss(entry) { 0 } else { *open_moves - 1 };
                    if *open_moves == 0 {
                        let slowest = if is_loss(entry) { 0 } else { before.entries[place] };
                        before.entries[place] = slowest.max(entry + 1);
                    }
                }
            });
        }
    }
    has_found
}

/// Visits each way in which one set of `mover` may have stood before a move that neither captured nor crowned.
#[inline(always)]
fn steps_back(variant: &Variant, sets: Sets, mover: Side, mut visit: impl FnMut(usize, u64)) {
    let empty = variant.board.squares & !(sets[0] | sets[1] | sets[2] | sets[3]);
    let (men, kings) = (mover as usize, mover as usize + 2);
    for to in each(sets[men]) {
        each(ahead(to, mover.opponent().forward()) & empty)
            .for_each(|from| visit(men, sets[men] ^ to ^ from));
    }
    for to in each(sets[kings]) {
        for direction in Direction::ALL {
            let origins = direction.ray(to, empty).take(if variant.kings_fly { 9 } else { 1 });
            origins.for_each(|from| visit(kings, sets[kings] ^ to ^ from));
        }
    }
}
