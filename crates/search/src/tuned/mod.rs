//! The tuned alpha-beta player: iterative deepening over a principal variation search, with a
//! transposition table, move ordering, quiescence and late move reductions.
//!
//! Further threads search the same position in other orders and at other depths. They help only
//! through the table ("lazy SMP").

mod ordering;
mod quiescence;
mod search;
mod table;

use std::cmp::Reverse;

use plyforge_core::{Game, InputError, Moves, Position, Rng};

use self::search::{Search, Shared};
use self::table::Table;
use crate::deepening::Deepening;
use crate::player::duellist;
use crate::trace::{NoTrace, Recorder, Tracer};
use crate::{Analysis, Clock, Limits, Playable, Player, Request, SharedEvaluation, Verdict};

/// The parts of the search that can be switched off, to show what each is worth.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    /// Whether moves are ordered, or tried in the game's own order.
    pub ordering: bool,
    /// Whether captures are played out before a state is evaluated.
    pub quiescence: bool,
    /// Whether late moves are searched less deeply.
    pub reductions: bool,
}

impl Default for Parts {
    fn default() -> Parts {
        Parts { ordering: true, quiescence: true, reductions: true }
    }
}

/// How the tuned search is set up.
#[derive(Clone, Copy, Debug)]
pub struct TunedSettings {
    /// What it may spend on a move.
    pub limits: Limits,
    /// The number of threads.
    pub threads: usize,
    /// The table's size in megabytes: 0 for no table, and `None` for one that suits the limits.
    pub hash: Option<usize>,
    /// What is switched on.
    pub parts: Parts,
    /// Whether it draws lots among equal moves.
    pub varied: bool,
}

impl TunedSettings {
    /// The table's size. A short search gets a small one, which is quicker to clear between games.
    pub fn table_bytes(&self) -> usize {
        let Limits { depth, time, nodes } = self.limits.or_one_second();
        let by_depth = depth.map(|depth| 1 << (10 + depth * 3 / 2).min(30));
        let by_time = time.map(|time| time.as_micros() as u64 * 16 * self.threads as u64);
        let wanted =
            [by_depth, by_time, nodes.map(|nodes| nodes.saturating_mul(4))].into_iter().flatten().min();
        self.hash.map_or(wanted.unwrap_or(0).clamp(16 << 10, 64 << 20) as usize, |megabytes| {
            self.limits.usable_hash(megabytes, self.threads) << 20
        })
    }
}

/// The tuned alpha-beta search.
pub struct Tuned<G: Game> {
    evaluation: SharedEvaluation<G>,
    settings: TunedSettings,
    table: Option<Table>,
    rng: Rng,
}

impl<G: Playable> Tuned<G> {
    /// The player, unless its table does not fit in memory.
    pub fn new(evaluation: SharedEvaluation<G>, settings: TunedSettings) -> Result<Self, InputError> {
        crate::memory::check(settings.hash.unwrap_or(0))?;
        let table = (settings.hash != Some(0)).then(|| Table::new(settings.table_bytes())).transpose()?;
        Ok(Tuned { evaluation, settings, table, rng: Rng::new(0) })
    }

    /// Chooses among `moves`, some or all of the position's, within `limits`.
    pub(crate) fn search(
        &mut self,
        position: &Position<G>,
        request: &Request,
        limits: &Limits,
        mut moves: Moves<G::Move>,
    ) -> Analysis<G::Move> {
        let (clock, game, state) = (Clock::start(limits, &request.watch), position.game(), position.state());
        if self.settings.varied {
            self.rng.shuffle(&mut moves);
        } else if self.settings.parts.ordering {
            moves.sort_by_cached_key(|&mv| Reverse(game.promise(state, mv)));
        }
        // Outside an analysis, nobody wants to wait while the only move is weighed.
        let deepest =
            if moves.len() == 1 && !request.explain && limits.time.is_some() { 1 } else { limits.deepest() };
        self.table.iter_mut().for_each(Table::new_search);
        let (evaluation, table, parts) = (&*self.evaluation, self.table.as_ref(), self.settings.parts);
        let shared = &Shared { position, evaluation, table, clock: &clock, parts };

        let mut deepening = Deepening::new(position, request, &clock);
        std::thread::scope(|scope| {
            for helper in 1..self.settings.threads {
                let moves = moves.clone();
                // A thread that the system refuses only leaves the others more to do.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || help(shared, moves, deepest, helper));
            }
            let (deepening, moves, every_move) = (&mut deepening, &mut moves[..], request.every_move);
            match request.trace.map(|plies| Recorder::new(game, game.viewpoint(state), plies)) {
                Some(recorder) => lead(Search::new(shared, recorder), deepening, moves, deepest, every_move),
                None => lead(Search::new(shared, NoTrace), deepening, moves, deepest, every_move),
            }
            clock.halt();
        });
        deepening.finish()
    }
}

/// The main thread's search, whose answer is the one given. Depth 1 is always completed.
fn lead<G: Playable>(
    mut search: Search<G, impl Tracer<G>>,
    deepening: &mut Deepening<G>,
    moves: &mut [G::Move],
    deepest: u32,
    every_move: bool,
) {
    let mut has_looked_again = false;
    for depth in 1..=deepest {
        search.must_finish = depth == 1;
        let Ok(found) = search.root(moves, depth, every_move) else { break };
        search.meter.report();
        // A reduced move may hide a faster win. Once a win is known nothing is reduced, so one more depth finds it.
        let is_open = deepening.record(depth, found);
        if !is_open && (!search.has_reduced || std::mem::replace(&mut has_looked_again, true)) {
            break;
        }
    }
    // The rows for every move, and a trace, describe the last whole depth: the answer stays with them.
    let analysis = &mut deepening.analysis;
    if let Some((score, pv)) = search.improvement.take().filter(|_| !every_move && analysis.trace.is_none()) {
        (analysis.best, analysis.verdict, analysis.pv) = (pv[0], Some(Verdict::of(score, false)), pv);
    }
}

fn help<G: Playable>(shared: &Shared<G>, mut moves: Moves<G::Move>, deepest: u32, helper: usize) {
    let mut search = Search::new(shared, NoTrace);
    let count = moves.len();
    for depth in (1..=deepest).skip(helper % 2).step_by(1 + helper % 2) {
        moves[1..].rotate_left(helper % count.saturating_sub(1).max(1));
        if search.root(&mut moves, depth, false).is_err() {
            break;
        }
    }
}

impl<G: Playable> Player<G> for Tuned<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>, InputError> {
        duellist(position, "alphabeta")?;
        Ok(self.search(position, request, &request.limits(self.settings.limits), position.legal_moves()))
    }

    fn new_game(&mut self, seed: u64) {
        self.table.iter_mut().for_each(Table::clear);
        self.rng = Rng::new(seed);
    }
}
