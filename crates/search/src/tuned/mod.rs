//! The tuned alpha-beta player: iterative deepening over a principal variation search, with a
//! transposition table, move ordering, quiescence and late move reductions.
//!
//! Further threads search the same position in other orders and at other depths. They help only
//! through the table ("lazy SMP").

mod evaluator;
mod ordering;
mod quiescence;
mod search;
mod selective;
mod shared;
mod table;

use std::cmp::Reverse;

use plyforge_core::{Game, Moves, Position, Result, Rng, Scale, Score};

use self::evaluator::Dynamic;
pub use self::evaluator::Evaluator;
use self::search::Search;
pub use self::selective::Selective;
use self::selective::SelectiveRoot;
pub use self::shared::{CompiledSearch, Techniques};
use self::shared::{DepthSearch, Shared};
pub use self::table::{Entry, TranspositionTable};
use crate::deepening::Deepening;
use crate::player::minimax_chooser;
use crate::ranking::Ranking;
use crate::solve::Endgames;
use crate::trace::Recorder;
use crate::{Analysis, Clock, Limits, MoveTask, Playable, Player, Request, SharedEvaluation, Verdict};

/// On a game's clock, no depth begins after this share of a move's time: it would seldom end.
const LAST_START: f64 = 0.55;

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
    /// The game's own search, which takes its place below the root, and keeps no trace.
    pub selective: Option<Box<dyn Selective<G>>>,
    rng: Rng,
}

impl<G: Playable> Tuned<G> {
    /// The player, unless its table does not fit in memory.
    pub fn new(evaluation: SharedEvaluation<G>, settings: TunedSettings) -> Result<Self> {
        crate::memory::check(settings.hash.unwrap_or(0))?;
        let table = (settings.hash != Some(0))
            .then(|| TranspositionTable::new(settings.table_bytes()))
            .transpose()?;
        Ok(Tuned { evaluation, settings, table, selective: None, rng: Rng::new(0) })
    }

    /// Chooses among the task's moves. Any `endgames` are ready.
    pub(crate) fn search(
        &mut self,
        mut task: MoveTask<G>,
        endgames: Option<&dyn Endgames<G>>,
    ) -> Analysis<G::Move> {
        let MoveTask { position, request, limits, ref mut moves } = task;
        let (clock, game, state) = (Clock::start(&limits, &request.watch), position.game(), position.state());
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
        let mut moves = task.moves;
        self.table.iter_mut().for_each(TranspositionTable::new_search);
        let table = self.table.as_ref();
        let shared =
            &Shared { position, table, endgames, clock: &clock, techniques: self.settings.techniques };
        let compiled = self.evaluation.compiled();
        let dynamic = Dynamic(&*self.evaluation, compiled.map_or(Scale::Exact, |it| it.table_scale()));
        let selective = self.selective.as_deref().zip(table);
        let untraced = || -> Box<dyn DepthSearch<G::Move> + '_> {
            match selective {
                Some((search, table)) => Box::new(SelectiveRoot::new(game, state, search, table, &clock)),
                None => compiled.unwrap_or(&dynamic).start(shared),
            }
        };
        let is_on_clock = request.clock.is_some() && request.time.is_none();
        let last_start = match limits.time {
            Some(time) if is_on_clock => LAST_START * time.as_secs_f64(),
            _ => f64::INFINITY,
        };
        let depths = (1..=deepest)
            .take_while(|&depth| depth == 1 || last_start.is_infinite() || clock.seconds() < last_start);

        let mut deepening = Deepening::new(position, request, &clock);
        std::thread::scope(|scope| {
            for helper in 1..self.settings.threads {
                let (moves, untraced) = (moves.clone(), &untraced);
                // A thread that the system refuses only leaves the others more to do.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || help(&mut *untraced(), moves, deepest, helper));
            }
            let mut search = match (request.trace, selective) {
                (Some(plies), None) => {
                    Box::new(Search::new(shared, &dynamic, Recorder::new(game, game.viewpoint(state), plies)))
                }
                _ => untraced(),
            };
            lead(&mut *search, &mut deepening, &mut moves, depths, request.all_moves);
            clock.halt();
        });
        deepening.finish()
    }
}

/// The main thread's search, whose answer is the one given.
fn lead<G: Playable>(
    search: &mut dyn DepthSearch<G::Move>,
    deepening: &mut Deepening<G>,
    moves: &mut [G::Move],
    depths: impl Iterator<Item = u32>,
    all_moves: bool,
) {
    let mut has_looked_again = false;
    for depth in depths {
        let Ok(found) = search.root(moves, depth, all_moves) else { break };
        // A reduced move may hide a faster win. Once a win is known nothing is reduced, so one more depth finds it.
        let is_open = deepening.record(depth, found);
        if !is_open && (!search.has_reduced() || std::mem::replace(&mut has_looked_again, true)) {
            break;
        }
    }
    // The rows for every move, and a trace, describe the last whole depth: the answer stays with them.
    let analysis = &mut deepening.analysis;
    let is_news =
        |(_, pv): &(Score, Vec<G::Move>)| !all_moves && analysis.trace.is_none() && pv[0] != analysis.best;
    if let Some((score, pv)) = search.improvement().filter(is_news) {
        (analysis.best, analysis.verdict, analysis.pv) = (pv[0], Some(Verdict::of(score, false)), pv);
    }
}

fn help<M>(search: &mut dyn DepthSearch<M>, mut moves: Moves<M>, deepest: u32, helper: usize) {
    let count = moves.len();
    for depth in (2..=deepest).step_by(1 + helper % 2) {
        moves[1..].rotate_left(helper % count.saturating_sub(1).max(1));
        if search.root(&mut moves, depth, false).is_err() {
            break;
        }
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
        self.rng = Rng::new(seed);
    }
}
