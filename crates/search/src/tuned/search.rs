//! One thread's principal variation search (Marsland and Campbell, "Parallel Search of Strongly
//! Ordered Game Trees", 1982).
//!
//! Scores are for the seat that moves at the node, and are negated only when the seat changes. In a
//! game with neither noisy moves nor moves to reduce, a depth's score is minimax's. What is skipped
//! gets an estimate, so a win or a loss that is found is certain.

use plyforge_core::{Hints, Horizon, Scale, Score, Seat, Turn, Value, mix};

use super::evaluator::Evaluator;
use super::ordering::{Candidate, Frame, Ordering, promote_best};
use super::shared::{CompiledSearch, DepthSearch, Shared};
use super::table::{COMPLETE, Entry};
use crate::deepening::{BestLines, Deepened, Iteration, Scored};
use crate::path::Path;
use crate::solve::endgames;
use crate::trace::{Interval, Kind, NoTrace, Tracer, everything};
use crate::{Meter, Stopped};

/// This near a draw by a count of moves, the table tells states apart by that count.
const NEAR_DRAW: u32 = 16;

pub(super) struct Search<'a, G: Hints, E: Evaluator<G>, T> {
    pub game: &'a G,
    pub shared: &'a Shared<'a, G>,
    evaluator: &'a E,
    /// That of each state on the path, by its ply.
    accumulators: Box<[E::Accumulator; 256]>,
    /// The seat to move at the root.
    hero: Seat,
    meter: Meter<'a>,
    tracer: T,
    path: Path,
    pub lines: BestLines<G::Move>,
    ordering: Ordering<G>,
    /// The moves of every node on the path, one list after another.
    pub stack: Vec<Candidate<G::Move>>,
    /// The number of values so far that rest on a guess.
    pub guesses: u64,
    /// A move that beat the first at a depth which was then interrupted.
    improvement: Option<(Score, Vec<G::Move>)>,
    /// Whether the depth is completed whatever the clock says, if need be without quiescence.
    must_finish: bool,
    pub quiesces: bool,
    has_reduced: bool,
}

impl<'a, G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'a, G, E, T> {
    pub(super) fn new(shared: &'a Shared<'a, G>, evaluator: &'a E, tracer: T) -> Self {
        let game = shared.position.game();
        Search {
            game,
            shared,
            evaluator,
            accumulators: Box::new([evaluator.accumulator(game, shared.position.state()); 256]),
            hero: game.viewpoint(shared.position.state()),
            meter: shared.clock.meter(),
            tracer,
            path: Path::of(shared.position),
            lines: BestLines::new(),
            ordering: Ordering::new(),
            stack: Vec::with_capacity(1024),
            guesses: 0,
            improvement: None,
            must_finish: false,
            quiesces: shared.techniques.quiescence,
            has_reduced: false,
        }
    }

    /// The root's best line. The search stops where the endgame tables begin, so they give the rest of a win.
    fn best_line(&self, score: Value) -> Vec<G::Move> {
        let mut line = self.lines.at_root().to_vec();
        if score.is_decided()
            && let Some(tables) = self.shared.endgames
        {
            endgames::finish_line(self.game, tables, self.shared.position.state(), &mut line);
        }
        line
    }

    #[inline(always)]
    fn tick(&mut self) -> Result<(), Stopped> {
        self.meter.tick().or_else(|stopped| {
            if !self.must_finish {
                return Err(stopped);
            }
            self.quiesces = false;
            self.meter.add(1);
            Ok(())
        })
    }

    /// How much less deeply a move is searched at first: more the later it comes. While a win or a
    /// loss is at stake every move gets its full depth, so that the fastest is found.
    #[inline(always)]
    fn reduction(&self, state: &G::State, mv: G::Move, frame: Frame, place: usize) -> u32 {
        let is_late = frame.depth >= 2 && place >= if frame.principal { 3 } else { 1 };
        if !(is_late && self.game.may_reduce(state, mv) && self.shared.techniques.reductions)
            || frame.alpha.is_decided()
        {
            return 0;
        }
        let more = !frame.principal && place >= 4 && frame.depth >= 4;
        1 + u32::from(more) + u32::from(more && place >= 10 && frame.depth >= 7)
    }

    /// A move after the first is expected to be worse. A null window proves that cheaply, and only a
    /// move that turns out better is searched again for its value.
    #[inline(always)]
    fn try_move(
        &mut self,
        state: &G::State,
        mv: G::Move,
        frame: Frame,
        first: bool,
    ) -> Result<Value, Stopped> {
        if frame.principal && !first && frame.depth > 1 {
            let value =
                self.follow(state, mv, Frame { beta: frame.alpha.next_up(), principal: false, ..frame })?;
            if value <= frame.alpha || value >= frame.beta {
                return Ok(value);
            }
        }
        self.follow(state, mv, frame)
    }

    /// A shallower search dismisses most late moves. One that it does not is searched in full.
    fn try_reduced(
        &mut self,
        state: &G::State,
        mv: G::Move,
        frame: Frame,
        less: u32,
    ) -> Result<Value, Stopped> {
        self.has_reduced = true;
        let shallow =
            Frame { depth: frame.depth - less, beta: frame.alpha.next_up(), principal: false, ..frame };
        match self.follow(state, mv, shallow)? {
            value if value <= frame.alpha => Ok(value),
            _ => self.try_move(state, mv, frame, false),
        }
    }

    /// The value of a move, for the seat that makes it.
    #[inline(always)]
    pub(super) fn follow(&mut self, state: &G::State, mv: G::Move, frame: Frame) -> Result<Value, Stopped> {
        self.tick()?;
        let (child, depth, ply) = (self.game.play(state, mv), frame.depth.saturating_sub(1), frame.ply + 1);
        self.tracer.enter(Some(mv), &child, self.for_hero(frame.seat, (frame.alpha, frame.beta)));
        self.lines.clear(ply);
        self.accumulators[usize::from(ply as u8)] =
            self.evaluator.update(&self.accumulators[usize::from(frame.ply as u8)], state, &child);
        let value = match self.game.turn(&child) {
            Turn::Over(_) => {
                self.leaf(Kind::End, frame.seat, self.value(self.game.final_score(&child, frame.seat, ply)))
            }
            _ if self.path.would_repeat(self.game, &child) => {
                self.leaf(Kind::Repetition, frame.seat, Value::ZERO)
            }
            _ if let Some(value) = self.look_up(&child, frame.seat, ply) => {
                self.leaf(Kind::Table, frame.seat, value)
            }
            _ if depth == 0 && self.is_calm(&child, ply) => {
                self.leaf(Kind::Horizon, frame.seat, self.estimate(&child, frame.seat, ply))
            }
            turn => {
                let key = self.game.key(&child);
                self.path.push_key(self.game, key);
                let value = if turn == Turn::Seat(frame.seat) {
                    self.node(&child, key, Frame { depth, ply, ..frame })?
                } else {
                    let (seat, alpha, beta) = (frame.seat.opponent(), -frame.beta, -frame.alpha);
                    -self.node(&child, key, Frame { seat, depth, ply, alpha, beta, ..frame })?
                };
                self.path.pop();
                value
            }
        };
        self.tracer.leave(self.for_hero(frame.seat, (value, value)).0);
        Ok(value)
    }

    /// What the endgame tables say, if they hold the state.
    #[inline(always)]
    fn look_up(&self, state: &G::State, seat: Seat, ply: u32) -> Option<Value> {
        let tables = self.shared.endgames?;
        let value =
            endgames::score(self.game, tables, state, ply, self.path.may_draw_by_past(self.game, state))?;
        Some(self.value(if self.game.viewpoint(state) == seat { value } else { -value }))
    }

    #[inline(always)]
    pub(super) fn estimate(&self, state: &G::State, seat: Seat, ply: u32) -> Value {
        self.evaluator.value(self.game, state, &self.accumulators[usize::from(ply as u8)], seat)
    }

    #[inline(always)]
    fn value(&self, score: Score) -> Value {
        self.evaluator.scale().value(score)
    }

    #[inline(always)]
    fn score(&self, value: Value) -> Score {
        self.evaluator.scale().score(value)
    }

    #[inline(always)]
    pub(super) fn leaf(&mut self, kind: Kind, seat: Seat, value: Value) -> Value {
        self.guesses += u64::from(kind != Kind::End);
        self.tracer.answer(kind, self.for_hero(seat, (value, value)));
        value
    }

    fn node(&mut self, state: &G::State, key: u64, mut frame: Frame) -> Result<Value, Stopped> {
        if frame.depth == 0 {
            return self.quiesce(state, frame);
        }

        // Step 1: the table may answer. The principal line is searched anyway, to keep it whole.
        let to_draw = self.game.moves_to_draw(state);
        let counted_key = to_draw.filter(|&left| left < NEAR_DRAW).map_or(key, |left| key ^ mix(left.into()));
        let entry = self.shared.table.and_then(|table| table.get(counted_key));
        // A win found with more moves to spare may come too late here, or pass through a position that draws.
        let may_repeat = || self.path.may_draw_by_past(self.game, state);
        let holds = |entry: &Entry| {
            entry.score.plies().is_none_or(|plies| !may_repeat() && to_draw.is_none_or(|left| plies <= left))
        };
        if let Some(value) =
            entry.filter(|it| !frame.principal && holds(it)).and_then(|it| self.table_cutoff(it, frame))
        {
            return Ok(value);
        }

        // Step 2: a much shallower search may show that the side to move is far enough ahead.
        if let Some(value) = self.probable_cut(state, key, frame)? {
            return Ok(value);
        }

        // Step 3: list the moves, the table's first. It often cuts before the others need ranking.
        let (start, first_alpha, guesses) = (self.stack.len(), frame.alpha, self.guesses);
        let stack = &mut self.stack;
        self.game
            .moves(state, |mv| stack.push(Candidate { mv, index: (stack.len() - start) as u32, rank: 0 }));
        let end = self.stack.len();
        let table_move = entry
            .and_then(|entry| entry.best)
            .filter(|&index| self.shared.techniques.ordering && start + index < end);
        self.stack.swap(start, start + table_move.unwrap_or(0));
        let first_unranked = start + usize::from(table_move.is_some());

        // Step 4: a forced reply costs no depth, so a combination is seen long before its end.
        let depth = frame.depth as u8;
        frame.depth += u32::from(end == start + 1 && self.is_reply_free(state, frame));

        // Step 5: search the moves until one cuts.
        let (mut best, mut best_index) = (-Value::INFINITY, table_move);
        for at in start..end {
            if self.shared.techniques.ordering && at >= first_unranked && at + 1 < end {
                if at == first_unranked {
                    self.ordering.rank(self.game, state, frame, &mut self.stack[at..]);
                }
                promote_best(&mut self.stack[at..]);
            }
            let Candidate { mv, index, .. } = self.stack[at];
            let value = match self.reduction(state, mv, frame, at - start) {
                0 => self.try_move(state, mv, frame, at == start)?,
                less => self.try_reduced(state, mv, frame, less)?,
            };
            best = best.max(value);
            if value > frame.alpha {
                best_index = Some(index as usize);
                if value >= frame.beta {
                    self.ordering.learn(self.game, state, frame, &self.stack[start..=at]);
                    break;
                }
                frame.alpha = value;
                self.lines.extend(frame.ply, mv);
            }
        }
        self.stack.truncate(start);

        // Step 6: remember the result, unless a deeper one is known. A `COMPLETE` entry that gave no cutoff is
        // overwritten, as it would otherwise keep out every later result.
        let depth = if self.guesses == guesses && to_draw.is_none() { COMPLETE } else { depth };
        let should_store = entry.is_none_or(|it| it.depth <= depth || it.depth == COMPLETE);
        if should_store && let Some(table) = self.shared.table {
            let (at_least, at_most) = (best > first_alpha, best < frame.beta);
            table.put(
                counted_key,
                Entry { score: best.later(-(frame.ply as i32)), at_least, at_most, depth, best: best_index },
            );
        }
        Ok(best)
    }

    /// ProbCut (Buro, 1995), tried where the evaluation already expects a cut. What it returns is a
    /// guess, and so never makes a false win or loss.
    #[inline(always)]
    fn probable_cut(&mut self, state: &G::State, key: u64, frame: Frame) -> Result<Option<Value>, Stopped> {
        let is_apt = !T::IS_ON && self.shared.techniques.reductions && !frame.principal && frame.depth >= 3;
        let Some(margin) = self.game.cut_margin(frame.depth) else { return Ok(None) };
        if !is_apt
            || frame.beta.is_decided()
            || self.game.horizon(state) == Horizon::Forced
            || self.estimate(state, frame.seat, frame.ply) < frame.beta
        {
            return Ok(None);
        }
        let alpha = self.value(Score::estimate(self.score(frame.beta).points() + margin));
        let shallow = Frame { depth: frame.depth * 2 / 5, alpha, beta: alpha.next_up(), ..frame };
        let value = self.node(state, key, shallow)?;
        (self.has_reduced, self.guesses) = (true, self.guesses + 1);
        Ok((value > alpha).then(|| if value.is_decided() { value } else { frame.beta }))
    }

    /// The entry's score, if it is deep enough and lies outside the window.
    #[inline(always)]
    fn table_cutoff(&mut self, entry: Entry, frame: Frame) -> Option<Value> {
        let score = entry.score.later(frame.ply as i32);
        let outside = entry.at_least && score >= frame.beta || entry.at_most && score <= frame.alpha;
        if u32::from(entry.depth) < frame.depth || !outside {
            return None;
        }
        self.guesses += u64::from(entry.depth != COMPLETE);
        let low = if entry.at_least { score } else { -Value::INFINITY };
        let high = if entry.at_most { score } else { Value::INFINITY };
        self.tracer.answer(Kind::Table, self.for_hero(frame.seat, (low, high)));
        Some(score)
    }

    #[inline(always)]
    fn for_hero(&self, seat: Seat, (low, high): (Value, Value)) -> Interval {
        let (low, high) = (self.score(low), self.score(high));
        if seat == self.hero { (low, high) } else { (-high, -low) }
    }
}

impl<G: Hints, E: Evaluator<G>> CompiledSearch<G> for E {
    fn table_scale(&self) -> Scale {
        self.scale()
    }

    fn start<'a>(&'a self, shared: &'a Shared<'a, G>) -> Box<dyn DepthSearch<G::Move> + 'a> {
        Box::new(Search::new(shared, self, NoTrace))
    }
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> DepthSearch<G::Move> for Search<'_, G, E, T> {
    fn root(&mut self, moves: &mut [G::Move], depth: u32, all_moves: bool) -> Deepened<G::Move> {
        self.must_finish = depth == 1;
        let state = self.shared.position.state();
        let (alpha, beta) = (-Value::INFINITY, Value::INFINITY);
        let mut frame = Frame { seat: self.hero, depth, ply: 0, alpha, beta, principal: true };
        self.tick()?;
        self.tracer.enter(None, state, everything());
        self.guesses = 0;
        let (mut score, mut scored) = (-Value::INFINITY, Vec::new());
        for index in 0..moves.len() {
            let (mv, guesses) = (moves[index], self.guesses);
            let value = self.try_move(state, mv, frame, index == 0 || all_moves)?;
            if all_moves {
                scored.push(Scored { mv, score: self.score(value), complete: self.guesses == guesses });
            }
            if value > score {
                score = value;
                self.lines.extend(0, mv);
                self.improvement = (index > 0).then(|| (self.score(score), self.best_line(score)));
                if self.shared.techniques.ordering {
                    moves[..=index].rotate_right(1);
                }
            }
            if !all_moves {
                frame.alpha = score;
            }
        }
        self.improvement = None;
        self.meter.report();
        let (pv, score) = (self.best_line(score), self.score(score));
        self.tracer.leave(score);
        Ok(Iteration { score, complete: self.guesses == 0, pv, moves: scored, trace: self.tracer.take() })
    }

    fn improvement(&mut self) -> Option<(Score, Vec<G::Move>)> {
        self.improvement.take()
    }

    fn has_reduced(&self) -> bool {
        self.has_reduced
    }
}
