//! The Monte Carlo player. The algorithm itself is in `tree.rs`.
//!
//! Each thread grows a tree of its own, and the visits to the root's moves are added up (Chaslot,
//! Winands and van den Herik, "Parallel Monte-Carlo Tree Search", 2008).

mod node;
mod proof;
mod report;
mod reuse;
mod tree;

use plyforge_core::{Position, Result, Rng};

use self::node::{Node, Proof};
pub use self::tree::MctsSettings;
use self::tree::Tree;
use crate::player::chooser;
use crate::ranking::Ranking;
use crate::trace::{MAX_TRACED_SIMULATIONS, Simulation, TraceNode};
use crate::{Analysis, Clock, Limits, MoveTask, Outcome, Playable, Player, Request, memory};

/// A tree stops here, short of overflowing its counters.
const MOST_VISITS: u32 = u32::MAX - 1;

/// Monte Carlo tree search with random playouts.
pub struct Mcts<G: Playable> {
    settings: MctsSettings,
    rng: Rng,
    /// The position last searched, and each thread's nodes for it.
    searched: Option<Position<G>>,
    kept: Vec<Vec<Node<G::Move>>>,
}

impl<G: Playable> Mcts<G> {
    /// The player, unless its trees could outgrow the memory.
    pub fn new(settings: MctsSettings) -> Result<Self> {
        memory::check(settings.hash)?;
        Ok(Mcts { settings, rng: Rng::new(0), searched: None, kept: Vec::new() })
    }

    /// A tree for each thread, with what the last search knew about this position.
    fn plant(&mut self, position: &Position<G>, clock: &Clock) -> Vec<Tree<G>> {
        let earlier = self.searched.replace(position.clone());
        let earlier = earlier.filter(|earlier| position.states().starts_with(earlier.states()));
        let capacity =
            memory::granted(self.settings.hash << 20) / size_of::<Node<G::Move>>() / self.settings.threads;
        self.kept.resize_with(self.settings.threads, || memory::empty_tree(capacity));
        let plant = |mut nodes: Vec<Node<G::Move>>| {
            match &earlier {
                Some(earlier) => {
                    reuse::advance(&mut nodes, &position.moves()[earlier.moves().len()..], clock)
                }
                None => nodes.clear(),
            }
            Tree::new(position, nodes, capacity.min(1 << 31), &self.settings, Rng::new(self.rng.bits()))
        };
        self.kept.drain(..).map(plant).collect()
    }
}

/// Simulates until the clock or `quota` runs out, or the root is proven. It tells of the first `traced` simulations.
fn grow<G: Playable>(tree: &mut Tree<G>, clock: &Clock, quota: u64, traced: usize) -> Vec<Simulation> {
    let (mut meter, mut simulations) = (clock.meter(), Vec::new());
    meter.grant(1);
    while tree.nodes[0].proof == Proof::NONE && tree.nodes[0].visits < MOST_VISITS {
        if meter.nodes() == quota || meter.tick().is_err() {
            return simulations;
        }
        let (selected, payoffs) = tree.iterate();
        if simulations.len() < traced {
            simulations.push(report::simulation(tree, selected, &payoffs));
        }
    }
    clock.halt();
    simulations
}

impl<G: Playable> Player<G> for Mcts<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let seat = chooser(position)?;
        // A depth does not bound this search, so it does not count as a limit.
        let limits = Limits { depth: None, ..request.limits(self.settings.limits) }.or_one_second();
        // Simulations are shared out beforehand, so that threads run exactly as many as asked.
        let clock = &Clock::start(&Limits { nodes: None, ..limits }, &request.watch);
        let nodes = limits.nodes.map(|sims| sims.saturating_mul(20));
        let shortening = Clock::start(&Limits { nodes, ..limits }, &request.watch);
        let is_forced = MoveTask { position, request, limits, moves: position.legal_moves() }.is_forced();
        let sims = if is_forced { 1 } else { limits.nodes.unwrap_or(u64::MAX) };
        let threads = self.settings.threads as u64;
        let quota = |thread: u64| sims / threads + u64::from(thread < sims % threads);

        let mut trees = self.plant(position, clock);
        let traced = request.trace.map_or(0, |_| MAX_TRACED_SIMULATIONS);
        let simulations = std::thread::scope(|scope| {
            let (first, others) = trees.split_at_mut(1);
            for (tree, quota) in others.iter_mut().zip((1..).map(quota)) {
                // A thread that the system refuses only leaves its tree unsearched.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || grow(tree, clock, quota, 0));
            }
            grow(&mut first[0], clock, quota(0), traced)
        });

        let mut analysis = report::analysis(&trees, seat);
        if let Some(verdict) = analysis.verdict.as_mut().filter(|it| it.outcome == Some(Outcome::Win))
            && let plies = verdict.plies.unwrap_or(Proof::FAR)
            && let Some(line) =
                proof::faster_win(position, trees[0].largest_payoff, plies, &mut shortening.meter())
        {
            verdict.plies = Some(line.len() as u32);
            analysis.moves.rank_by_key(|row| row.mv != line[0]);
            analysis.moves[0].verdict = Some(*verdict);
            (analysis.best, analysis.pv) = (line[0], line);
        }
        (analysis.nodes, analysis.seconds) = (clock.nodes(), clock.seconds());
        analysis.trace = request
            .trace
            .map(|deepest| Box::new(TraceNode { simulations, ..report::trace(&trees[0], seat, deepest) }));
        self.kept = trees.into_iter().map(|tree| tree.nodes).collect();
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        (self.rng, self.searched) = (Rng::new(seed), None);
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::toys::{Pile, Ring};

    use super::*;

    fn player<G: Playable>(sims: u64, change: impl FnOnce(&mut MctsSettings)) -> Mcts<G> {
        let mut settings = MctsSettings {
            limits: Limits { nodes: Some(sims), ..Limits::default() },
            ..MctsSettings::default()
        };
        change(&mut settings);
        Mcts::new(settings).unwrap()
    }

    fn visits<M>(analysis: &Analysis<M>) -> u64 {
        analysis.moves.iter().filter_map(|row| row.visits).sum()
    }

    #[test]
    fn in_a_game_that_repeats_the_search_returns_and_calls_it_a_draw() {
        let analysis = player(200_000, |_| ()).choose(&Position::new(Ring), &Request::default()).unwrap();
        assert_ne!(analysis.best, "resign");
        assert!(analysis.verdict.unwrap().score.abs() < 0.01);
        assert!(analysis.depth <= 9, "the ring has eight states, and the root may recur once");
    }

    #[test]
    fn threads_run_exactly_the_simulations_asked_for() {
        let mut player = player(1001, |settings| (settings.threads, settings.proving) = (3, false));
        let analysis =
            player.choose(&Position::new(Pile { seats: 4, dice: true }), &Request::default()).unwrap();
        assert_eq!((analysis.nodes, visits(&analysis)), (1001, 1001));
    }

    #[test]
    fn the_traced_simulations_add_up_to_the_tree() {
        let request = Request { trace: Some(1), ..Request::default() };
        let mut player = player(300, |settings| settings.proving = false);
        let root =
            player.choose(&Position::new(Pile { seats: 3, dice: true }), &request).unwrap().trace.unwrap();
        assert_eq!((root.simulations.len(), root.simulations[0].selected), (300, 0));
        for child in &root.children {
            let steps = root.simulations.iter().filter(|it| it.moves.first() == child.mv.as_ref());
            assert_eq!(
                Some(steps.fold((0, 0.0), |sums, step| (sums.0 + 1, sums.1 + step.wins[0]))),
                child.visits
            );
        }
    }

    #[test]
    fn chance_is_weighed_by_its_odds() {
        // Taking 3 of 4 wins if the coin keeps the turn, three times in four. The others lose.
        let position = Position::parse(Pile { seats: 2, dice: true }, "4 0 0").unwrap();
        let analysis = player(20_000, |_| ()).choose(&position, &Request::default()).unwrap();
        assert_eq!(analysis.best, 3);
        assert!((analysis.verdict.unwrap().score - 0.5).abs() < 0.03);
    }

    #[test]
    fn the_tree_under_the_moves_played_is_kept_until_a_new_game() {
        let mut position = Position::parse(Pile { seats: 3, dice: false }, "40 0 0").unwrap();
        let mut player = player(5000, |settings| settings.proving = false);
        let first = player.choose(&position, &Request::default()).unwrap();
        position.play(first.best);
        let second = player.choose(&position, &Request::default()).unwrap();
        // The new root's first visit went to no child.
        assert_eq!(visits(&second), first.moves[0].visits.unwrap() - 1 + 5000);
        let nodes = &player.kept[0];
        for node in nodes.iter().filter(|node| node.child_count > 0) {
            assert_eq!(nodes[node.children()].iter().map(|child| child.visits).sum::<u32>(), node.visits - 1);
        }
        player.new_game(0);
        assert_eq!(visits(&player.choose(&position, &Request::default()).unwrap()), 5000);
    }

    #[test]
    fn a_full_tree_stops_growing_and_the_search_goes_on() {
        let position = Position::parse(Pile { seats: 2, dice: true }, "60 0 0").unwrap();
        let mut player = player(200_000, |settings| settings.hash = 1);
        assert_eq!(player.choose(&position, &Request::default()).unwrap().nodes, 200_000);
        let bytes = size_of_val(&player.kept[0][..]);
        assert!((1 << 20) - 100 < bytes && bytes <= 1 << 20);
    }
}
