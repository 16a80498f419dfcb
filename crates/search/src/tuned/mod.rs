//! The tuned alpha-beta player: iterative deepening over a principal variation search. [`node`] lists the steps of
//! that search, and a game's [`Selectivity`] says which of them it takes.

mod candidate;
mod depth;
mod evaluator;
mod frame;
mod helpers;
mod history;
mod memory;
mod move_picker;
mod node;
mod pruning;
mod quiescence;
mod root;
mod search;
mod selective;
mod shared;
mod table;
mod time;
mod transpositions;

use std::cmp::Reverse;
use std::time::Duration;

use plyforge_core::{Game, Position, Result, Rng, Scale, Score, Selectivity};

use self::evaluator::Dynamic;
pub use self::evaluator::Evaluator;
use self::helpers::Helpers;
use self::memory::ThreadMemory;
use self::root::{Root, RootSearch};
use self::search::Search;
pub use self::selective::Selective;
use self::selective::SelectiveRoot;
use self::shared::Shared;
pub use self::shared::{CompiledSearch, Techniques};
pub use self::table::{Entry, TranspositionTable};
use self::time::TimeBudget;
use crate::deepening::{Deepening, Iteration};
use crate::player::minimax_chooser;
use crate::ranking::Ranking;
use crate::solve::Endgames;
use crate::trace::Recorder;
use crate::{Analysis, Clock, Limits, MoveTask, Playable, Player, Request, SharedEvaluation, Verdict};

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
    pub techniques: Techniques,
    /// The selective steps, with their margins.
    pub selectivity: Selectivity,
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
    table: Option<TranspositionTable>,
    table_bytes: usize,
    /// One for each thread, from the game's first search on.
    memories: Vec<ThreadMemory>,
    /// The game's own search, which takes its place below the root, and keeps no trace.
    pub selective: Option<Box<dyn Selective<G>>>,
    rng: Rng,
}

impl<G: Playable> Tuned<G> {
    /// The player, unless its table does not fit in memory.
    pub fn new(evaluation: SharedEvaluation<G>, settings: TunedSettings) -> Result<Self> {
        crate::memory::check(settings.hash.unwrap_or(0))?;
        let table_bytes = settings.table_bytes();
        let table = (settings.hash != Some(0)).then(|| TranspositionTable::new(table_bytes)).transpose()?;
        let (memories, rng) = (Vec::new(), Rng::new(0));
        Ok(Tuned { evaluation, settings, table, table_bytes, memories, selective: None, rng })
    }

    /// A player without limits of its own may be asked for a search that can use more of its `hash`.
    fn grow_table(&mut self, limits: Limits) {
        let bytes = TunedSettings { limits, ..self.settings }.table_bytes();
        if self.settings.hash.is_some()
            && bytes > self.table_bytes + self.table_bytes / 2
            && let Ok(table) = TranspositionTable::new(bytes)
        {
            (self.table, self.table_bytes) = (Some(table), bytes);
        }
    }

    /// How a move's share of the game's clock is used, if that is what limits the time.
    fn time_budget(&self, request: &Request, share: Option<Duration>) -> Option<TimeBudget> {
        let (clock, own) = (request.clock?, self.settings.limits.time);
        let is_shared = request.time.is_none() && own.is_none_or(|own| own > clock.budget());
        Some(TimeBudget::new(share?, clock, own.is_some())).filter(|_| is_shared)
    }

    /// Chooses among the task's moves. Any `endgames` are ready.
    pub(crate) fn search(
        &mut self,
        mut task: MoveTask<G>,
        endgames: Option<&dyn Endgames<G>>,
    ) -> Analysis<G::Move> {
        let MoveTask { position, request, mut limits, ref mut moves } = task;
        let (game, state) = (position.game(), position.state());
        if limits.time.is_some() {
            self.grow_table(limits);
        }
        let budget = self.time_budget(request, limits.time);
        limits.time = budget.map(|budget| budget.most).or(limits.time);
        let is_prompt = self.settings.threads <= 1 && self.selective.is_none();
        let clock = if is_prompt { Clock::for_prompt_search } else { Clock::start }(&limits, &request.watch);
        let is_wanted = |mv: &G::Move| request.root_moves.contains(&game.write_move(state, *mv));
        if !request.root_moves.is_empty() && moves.iter().any(is_wanted) {
            moves.retain(|mv| is_wanted(mv));
        }
        if self.settings.varied {
            self.rng.shuffle(moves);
        } else if self.settings.techniques.ordering {
            moves.rank_by_key(|&mv| Reverse(game.promise(state, mv)));
        }
        let deepest = if task.is_forced() { 1 } else { limits.deepest() };
        let TunedSettings { mut techniques, mut selectivity, threads, .. } = self.settings;
        techniques.reductions &= !request.exhaustive;
        if !techniques.reductions {
            let Selectivity { aspiration, continuation, evaluation_cache, .. } = selectivity;
            selectivity =
                Selectivity { aspiration, continuation, evaluation_cache, ..Selectivity::default() };
        }
        if request.exhaustive {
            // What a selective search has left there could hide a win.
            self.table.iter_mut().for_each(TranspositionTable::clear);
        }
        // Without a table, each search stands by itself.
        match &mut self.table {
            Some(table) => table.new_search(),
            None => self.memories.iter_mut().for_each(ThreadMemory::clear),
        }
        self.memories.resize_with(threads.max(1), || ThreadMemory::new(&selectivity));
        let table = self.table.as_ref();
        let shared = &Shared { position, table, endgames, clock: &clock, techniques, selectivity };
        let compiled = self.evaluation.compiled();
        let dynamic = Dynamic(&*self.evaluation, compiled.map_or(Scale::Exact, |it| it.table_scale()));
        let selective = self.selective.as_deref().zip(table);
        let root = |memory, trace: Option<u32>| {
            let search: Box<dyn RootSearch<G::Move>> = match (selective, trace) {
                (Some((search, table)), _) => {
                    Box::new(SelectiveRoot::new(game, state, search, table, &clock))
                }
                (None, Some(plies)) => {
                    let recorder = Recorder::new(game, game.viewpoint(state), plies);
                    Box::new(Search::new(shared, memory, &dynamic, recorder))
                }
                (None, None) => compiled.unwrap_or(&dynamic).start(shared, memory),
            };
            Root::new(search, &task.moves, techniques.ordering)
        };

        let mut deepening = Deepening::new(position, request, &clock);
        let helpers = &Helpers::new();
        let (first, others) = self.memories.split_first_mut().expect("there is a thread");
        std::thread::scope(|scope| {
            for (memory, helper) in others.iter_mut().zip(1..) {
                let root = &root;
                // A thread that the system refuses only leaves the others more to do.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || helpers.help(root(memory, None), deepest, helper));
            }
            let allows_depth =
                |steady| budget.is_none_or(|budget| budget.allows_depth(clock.seconds(), steady));
            lead(root(first, request.trace), helpers, &mut deepening, request, deepest, &allows_depth);
            clock.halt();
        });
        deepening.finish()
    }
}

/// The main thread's search, which gives the answer unless a helper has got deeper. `allows_depth` is told for how many
/// depths the best move has stayed the same.
fn lead<G: Playable>(
    mut root: Root<G::Move>,
    helpers: &Helpers<G::Move>,
    deepening: &mut Deepening<G>,
    request: &Request,
    deepest: u32,
    allows_depth: &dyn Fn(usize) -> bool,
) {
    let wanted = if request.all_moves { request.lines.unwrap_or(usize::MAX).max(1) } else { 1 };
    let (mut has_looked_again, mut steady) = (false, 0);
    for depth in 1..=deepest {
        helpers.follow(depth);
        let Ok(mut found) = root.deepen(depth, wanted) else { break };
        found.moves.retain(|_| request.all_moves);
        steady = if found.pv[0] == deepening.analysis.best { steady + 1 } else { 0 };
        // A reduced move may hide a faster win. Once a short win is known nothing is reduced, so one more depth finds it.
        let is_open = deepening.record(depth, found);
        let is_done =
            !is_open && (!root.search.has_reduced() || std::mem::replace(&mut has_looked_again, true));
        if is_done || !allows_depth(steady) {
            break;
        }
    }
    // The rows for every move, and a trace, describe the last whole depth: the answer stays with them. A full account
    // also has no use for a move whose line is not known yet.
    let analysis = &mut deepening.analysis;
    let is_settled = request.all_moves || analysis.trace.is_some();
    let is_estimate = analysis.verdict.is_some_and(|it| it.proof().is_none());
    if is_estimate
        && !is_settled
        && !request.explain
        && let Some((depth, found)) = helpers.deeper_than(analysis.depth)
    {
        deepening.record(depth, Iteration { moves: Vec::new(), ..found });
        return;
    }
    let is_news = |(_, pv): &(Score, Vec<G::Move>)| {
        !is_settled && pv[0] != analysis.best && (pv.len() > 1 || !request.explain)
    };
    if let Some((score, pv)) = root.improvement.filter(is_news) {
        (analysis.best, analysis.verdict, analysis.pv) = (pv[0], Some(Verdict::of(score, false)), pv);
    }
}

impl<G: Playable> Player<G> for Tuned<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        minimax_chooser(position, "alphabeta")?;
        Ok(self.search(MoveTask::new(position, request, self.settings.limits), None))
    }

    fn new_game(&mut self, seed: u64) {
        self.table.iter_mut().for_each(TranspositionTable::clear);
        self.selective.iter_mut().for_each(|search| search.clear());
        self.memories.iter_mut().for_each(ThreadMemory::clear);
        self.rng = Rng::new(seed);
    }
}
