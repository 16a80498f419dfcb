//! One thread's search: what it knows about the line that it is on, and the step from a node to its child.

use plyforge_core::{Hints, Horizon, Scale, Score, Seat, Selectivity, Turn, Value};

use super::candidate::Candidate;
use super::evaluator::Evaluator;
use super::frame::Frame;
use super::history::Slot;
use super::memory::ThreadMemory;
use super::root::{Probed, RootSearch};
use super::shared::{CompiledSearch, Shared};
use crate::deepening::BestLines;
use crate::path::Path;
use crate::solve::endgames;
use crate::trace::{Interval, Kind, NoTrace, TraceNode, Tracer, everything};
use crate::{MAX_DEPTH, Meter, Stopped};

/// What is known about a node of the line.
#[derive(Clone, Copy)]
pub(super) struct Ply<M> {
    pub horizon: Horizon,
    /// Its evaluation, once a selective step has asked for it.
    pub estimate: Option<Value>,
    /// The move from it that is being searched.
    slot: Slot,
    /// The last quiet move that cut off at this ply.
    pub killer: Option<M>,
}

pub(super) struct Search<'a, G: Hints, E: Evaluator<G>, T> {
    pub game: &'a G,
    pub shared: &'a Shared<'a, G>,
    pub selectivity: Selectivity,
    /// Whether any step needs the evaluation of inner nodes.
    pub is_selective: bool,
    /// Whether any step skips single moves.
    pub skips_moves: bool,
    pub memory: &'a mut ThreadMemory,
    evaluator: &'a E,
    /// That of each state on the line, as far as any line has reached.
    accumulators: Vec<E::Accumulator>,
    plies: Box<[Ply<G::Move>; 256]>,
    /// The seat to move at the root.
    hero: Seat,
    pub root_depth: u32,
    meter: Meter<'a>,
    pub tracer: T,
    pub path: Path,
    pub lines: BestLines<G::Move>,
    /// The moves of every node on the line, one list after another.
    pub stack: Vec<Candidate<G::Move>>,
    /// The number of values so far that rest on a guess.
    pub guesses: u64,
    pub quiesces: bool,
    /// Whether any move has been reduced or pruned.
    pub has_reduced: bool,
}

impl<'a, G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'a, G, E, T> {
    pub(super) fn new(
        shared: &'a Shared<'a, G>,
        memory: &'a mut ThreadMemory,
        evaluator: &'a E,
        tracer: T,
    ) -> Self {
        let (game, state, selectivity) =
            (shared.position.game(), shared.position.state(), shared.selectivity);
        let Selectivity { reverse_futility, null_move, futility, late_moves, exchange, .. } = selectivity;
        let probcut = if game.cut_margin(MAX_DEPTH).is_some() { selectivity.probcut } else { 0.0 };
        let steps = [
            reverse_futility,
            null_move,
            probcut,
            futility,
            late_moves,
            exchange,
            selectivity.reduction_worsening,
        ];
        Search {
            game,
            shared,
            selectivity,
            is_selective: shared.techniques.reductions && steps.iter().any(|&margin| margin > 0.0),
            skips_moves: futility > 0.0 || late_moves > 0.0 || exchange > 0.0,
            memory,
            evaluator,
            accumulators: vec![evaluator.accumulator(game, state)],
            plies: Box::new(
                [Ply { horizon: Horizon::Quiet, estimate: None, slot: Slot::NONE, killer: None }; 256],
            ),
            hero: game.viewpoint(state),
            root_depth: 0,
            meter: shared.clock.meter(),
            tracer,
            path: Path::of(shared.position),
            lines: BestLines::new(),
            stack: Vec::with_capacity(1024),
            guesses: 0,
            quiesces: shared.techniques.quiescence,
            has_reduced: false,
        }
    }

    /// The plies wrap around, so those before the root are ones that no line reaches.
    #[inline(always)]
    pub(super) fn ply(&self, ply: u32) -> &Ply<G::Move> {
        &self.plies[usize::from(ply as u8)]
    }

    #[inline(always)]
    pub(super) fn ply_mut(&mut self, ply: u32) -> &mut Ply<G::Move> {
        &mut self.plies[usize::from(ply as u8)]
    }

    /// The move that led to a node, and the one before that.
    #[inline(always)]
    pub(super) fn earlier_moves(&self, ply: u32) -> [Slot; 2] {
        [self.ply(ply.wrapping_sub(1)).slot, self.ply(ply.wrapping_sub(2)).slot]
    }

    /// Whether a node's evaluation is better than it was two plies before, or one of them has none.
    #[inline(always)]
    pub(super) fn is_improving(&self, ply: u32) -> bool {
        self.ply(ply)
            .estimate
            .zip(self.ply(ply.wrapping_sub(2)).estimate)
            .is_none_or(|(now, then)| now > then)
    }

    /// Notes that something was left unsearched.
    #[inline(always)]
    pub(super) fn note_guess(&mut self) {
        (self.has_reduced, self.guesses) = (true, self.guesses + 1);
    }

    /// Makes a search that only decides how a node is searched.
    #[inline(always)]
    pub(super) fn aside<R>(&mut self, search: impl FnOnce(&mut Self) -> R) -> R {
        self.tracer.set_aside(true);
        let result = search(self);
        self.tracer.set_aside(false);
        result
    }

    /// Gives up on a node's moves, and takes its value to be at least this.
    #[inline(always)]
    pub(super) fn assume_cut(&mut self, seat: Seat, value: Value) -> Value {
        self.note_guess();
        self.tracer.answer(Kind::Estimate, self.for_hero(seat, (value, Value::INFINITY)));
        value
    }

    /// Depth 1 is completed whatever the clock says, if need be without quiescence.
    #[inline(always)]
    fn tick(&mut self) -> Result<(), Stopped> {
        self.meter.tick().or_else(|stopped| {
            if self.root_depth > 1 {
                return Err(stopped);
            }
            self.quiesces = false;
            self.meter.add(1);
            Ok(())
        })
    }

    /// The value of the move from `state` to `child`, for the seat that makes it. `None` is a null move.
    pub(super) fn follow(
        &mut self,
        state: &G::State,
        mv: Option<G::Move>,
        child: &G::State,
        frame: Frame,
    ) -> Result<Value, Stopped> {
        self.tick()?;
        let (game, depth, ply) = (self.game, frame.depth.saturating_sub(1), frame.ply + 1);
        let horizon = game.horizon(child);
        let is_leaf = depth == 0 && (horizon == Horizon::Quiet || !self.quiesces) || ply >= MAX_DEPTH;
        // The table's line is on its way from memory while the child is looked at and evaluated.
        let key = if is_leaf { 0 } else { game.key(child) };
        if !is_leaf && let Some(table) = self.shared.table {
            table.prefetch(key);
        }
        self.tracer.enter(mv, child, self.for_hero(frame.seat, (frame.alpha, frame.beta)));
        self.lines.clear(ply);
        let value = match game.turn(child) {
            Turn::Over(_) => {
                self.leaf(Kind::End, frame.seat, self.value(game.final_score(child, frame.seat, ply)))
            }
            _ if self.path.would_repeat(game, child) => self.leaf(Kind::Repetition, frame.seat, Value::ZERO),
            _ if let Some(value) = self.look_up(child, frame.seat, ply) => {
                self.leaf(Kind::Table, frame.seat, value)
            }
            _ if is_leaf => {
                self.update_accumulator(state, child, ply);
                let estimate = self.estimate(child, frame.seat, ply);
                self.leaf(Kind::Horizon, frame.seat, estimate)
            }
            turn => {
                self.update_accumulator(state, child, ply);
                self.ply_mut(frame.ply).slot =
                    mv.map_or(Slot::NONE, |mv| Slot::new(frame.seat, game.move_slot(state, mv)));
                (self.ply_mut(ply).horizon, self.ply_mut(ply).estimate) = (horizon, None);
                let (frame, is_same_seat) = (Frame { depth, ply, ..frame }, turn == Turn::Seat(frame.seat));
                let frame = if is_same_seat { frame } else { frame.for_opponent() };
                self.path.push_key(game, key);
                let value =
                    if depth == 0 { self.quiesce(child, key, frame) } else { self.node(child, key, frame) }?;
                self.path.pop();
                if is_same_seat { value } else { -value }
            }
        };
        self.tracer.leave(self.for_hero(frame.seat, (value, value)).0);
        Ok(value)
    }

    #[inline(always)]
    fn update_accumulator(&mut self, state: &G::State, child: &G::State, ply: u32) {
        let ply = ply as usize;
        if self.accumulators.len() == ply {
            self.accumulators.push(self.accumulators[0]);
        }
        if let [accumulator, next] = &mut self.accumulators[ply - 1..=ply] {
            self.evaluator.update(accumulator, (state, child), next);
        }
    }

    /// What the endgame tables say, if they hold the state.
    #[inline(always)]
    fn look_up(&self, state: &G::State, seat: Seat, ply: u32) -> Option<Value> {
        let tables = self.shared.endgames?;
        let value =
            endgames::score(self.game, tables, state, ply, self.path.may_draw_by_past(self.game, state))?;
        Some(self.value(if self.game.viewpoint(state) == seat { value } else { -value }))
    }

    /// The evaluation, for `seat`, of the line's state at this ply.
    #[inline(always)]
    pub(super) fn estimate(&mut self, state: &G::State, seat: Seat, ply: u32) -> Value {
        let (game, accumulator) = (self.game, &self.accumulators[ply as usize]);
        self.memory.evaluation(
            || game.key(state) ^ seat.index() as u64,
            #[inline(always)]
            || self.evaluator.value(game, state, accumulator, seat),
        )
    }

    #[inline(always)]
    fn value(&self, score: Score) -> Value {
        self.evaluator.scale().value(score)
    }

    #[inline(always)]
    pub(super) fn score(&self, value: Value) -> Score {
        self.evaluator.scale().score(value)
    }

    #[inline(always)]
    pub(super) fn shifted(&self, value: Value, points: f32) -> Value {
        self.evaluator.scale().shifted(value, points)
    }

    #[inline(always)]
    pub(super) fn leaf(&mut self, kind: Kind, seat: Seat, value: Value) -> Value {
        self.guesses += u64::from(kind != Kind::End);
        self.tracer.answer(kind, self.for_hero(seat, (value, value)));
        value
    }

    #[inline(always)]
    pub(super) fn for_hero(&self, seat: Seat, (low, high): (Value, Value)) -> Interval {
        let (low, high) = (self.score(low), self.score(high));
        if seat == self.hero { (low, high) } else { (-high, -low) }
    }
}

impl<G: Hints, E: Evaluator<G>> CompiledSearch<G> for E {
    fn table_scale(&self) -> Scale {
        self.scale()
    }

    fn start<'a>(
        &'a self,
        shared: &'a Shared<'a, G>,
        memory: &'a mut ThreadMemory,
    ) -> Box<dyn RootSearch<G::Move> + 'a> {
        Box::new(Search::new(shared, memory, self, NoTrace))
    }
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> RootSearch<G::Move> for Search<'_, G, E, T> {
    fn scale(&self) -> Scale {
        self.evaluator.scale()
    }

    fn aspiration(&self) -> f32 {
        self.selectivity.aspiration
    }

    fn begin(&mut self, depth: u32) -> Result<(), Stopped> {
        self.root_depth = depth;
        self.tick()?;
        self.tracer.enter(None, self.shared.position.state(), everything());
        Ok(())
    }

    fn probe_move(&mut self, mv: G::Move, alpha: Value, beta: Value) -> Result<Probed, Stopped> {
        let (state, guesses, principal) =
            (self.shared.position.state(), self.guesses, beta != alpha.next_up());
        let frame = Frame {
            seat: self.hero,
            depth: self.root_depth,
            ply: 0,
            alpha,
            beta,
            principal,
            expects_cut: false,
        };
        let value = self.follow(state, Some(mv), &self.game.play(state, mv), frame)?;
        Ok(Probed { value, complete: self.guesses == guesses })
    }

    /// The search stops where the endgame tables begin, so they give the rest of a win.
    fn line(&mut self, mv: G::Move, value: Value) -> Vec<G::Move> {
        self.lines.extend(0, mv);
        let mut line = self.lines.at_root().to_vec();
        if value.is_decided()
            && let Some(tables) = self.shared.endgames
        {
            endgames::finish_line(self.game, tables, self.shared.position.state(), &mut line);
        }
        line
    }

    fn end(&mut self, score: Score) -> Option<TraceNode> {
        self.meter.report();
        self.tracer.leave(score);
        self.tracer.take()
    }

    fn has_reduced(&self) -> bool {
        self.has_reduced
    }
}
