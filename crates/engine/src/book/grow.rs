//! A book from a player's own search, by drop-out expansion (Lincke, "Strategies for the Automatic
//! Construction of Opening Books", 2000). The next position to be analysed is the one that costs least
//! to reach, where each move costs a little and a worse move more, so good lines go deepest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use plyforge_core::{InputError, Position, Turn};
use plyforge_records::book::{Book, Entry, Origin, key};
use plyforge_search::{GameVisitor, Playable, Request, Verdict, Watch};
use rayon::prelude::*;

use crate::{AnyGame, PlayerSpec, catalogue};

/// The positions that are analysed at once, before the values are backed up.
const LOT: usize = 16;
/// What a move costs to follow, and what losing the evaluation's whole scale by it adds.
const STEP: f64 = 100.0;
const DROP: f64 = 1600.0;

/// Analyses every move of this many positions, or of as many as `watch` allows.
pub fn grow(
    game: &AnyGame,
    player: &PlayerSpec,
    positions: usize,
    watch: &Watch,
) -> Result<Book, InputError> {
    catalogue::visit(game.spec(), Grow { player, positions, watch })?
}

struct Grow<'a> {
    player: &'a PlayerSpec,
    positions: usize,
    watch: &'a Watch,
}

struct Node<G: Playable> {
    state: G::State,
    /// For the side to move.
    value: f64,
    /// Their keys, once it has been analysed.
    children: Vec<u64>,
}

struct Graph<'a, G: Playable> {
    game: &'a G,
    scale: f64,
    root: u64,
    nodes: HashMap<u64, Node<G>>,
}

impl<G: Playable> Graph<'_, G> {
    /// A value for the side to move in `child`, as the side to move in `parent` sees it, or the reverse.
    fn across(&self, parent: &G::State, child: &G::State, value: f64) -> f64 {
        if self.game.viewpoint(parent) == self.game.viewpoint(child) { value } else { -value }
    }

    fn worth(&self, parent: u64, child: u64) -> f64 {
        self.across(&self.nodes[&parent].state, &self.nodes[&child].state, self.nodes[&child].value)
    }

    /// Minimax. A position that recurs on its own line keeps the value that it has.
    fn back_up(&mut self, key: u64, done: &mut HashSet<u64>) {
        let children = if done.insert(key) { self.nodes[&key].children.clone() } else { Vec::new() };
        children.iter().for_each(|&child| self.back_up(child, done));
        if let Some(best) = children.iter().map(|&child| self.worth(key, child)).reduce(f64::max) {
            self.nodes.entry(key).and_modify(|node| node.value = best);
        }
    }

    /// The positions yet to be analysed that cost least to reach.
    fn cheapest(&self, count: usize) -> Vec<u64> {
        let (mut queue, mut seen, mut found) =
            (BinaryHeap::from([Reverse((0, self.root))]), HashSet::new(), Vec::new());
        while found.len() < count
            && let Some(Reverse((cost, key))) = queue.pop()
        {
            let node = &self.nodes[&key];
            if !seen.insert(key) || !matches!(self.game.turn(&node.state), Turn::Seat(_)) {
                continue;
            }
            found.extend(node.children.is_empty().then_some(key));
            let step =
                |child| (STEP + DROP * (node.value - self.worth(key, child)).max(0.0) / self.scale) as u64;
            queue.extend(node.children.iter().map(|&child| Reverse((cost + step(child), child))));
        }
        found
    }

    fn adopt(&mut self, parent: u64, moves: Vec<(G::Move, Verdict)>) {
        let (state, mut children) = (self.nodes[&parent].state.clone(), Vec::new());
        for (mv, verdict) in moves {
            let child = self.game.play(&state, mv);
            let (key, value) =
                (key(self.game, &child), self.across(&state, &child, super::stored(self.game, verdict)));
            self.nodes.entry(key).or_insert(Node { state: child, value, children: Vec::new() });
            children.push(key);
        }
        self.nodes.entry(parent).and_modify(|node| node.children = children);
    }

    fn entries(&self) -> Vec<(u64, Entry)> {
        let entry = |key: u64, score: f64| Entry {
            games: (!self.nodes[&key].children.is_empty()).into(),
            results: 0,
            score: score as f32,
        };
        let mut entries = HashMap::from([(self.root, entry(self.root, 0.0))]);
        for (&parent, node) in &self.nodes {
            entries
                .extend(node.children.iter().map(|&child| (child, entry(child, self.worth(parent, child)))));
        }
        entries.into_iter().collect()
    }
}

impl GameVisitor for Grow<'_> {
    type Output = Result<Book, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let (Grow { player, positions, watch }, start) = (self, game.start());
        if game.seats() != 2 || game.has_chance(&start) {
            return Err(InputError::new(
                "a book from a search needs two players and no chance; build this game's from records",
            ));
        }
        let (root, scale) = (key(&game, &start), super::scale(&game));
        let nodes = HashMap::from([(root, Node { state: start, value: 0.0, children: Vec::new() })]);
        let (mut graph, mut done) = (Graph { game: &game, scale, root, nodes }, 0);
        while let lot @ [_, ..] = &graph.cheapest(LOT.min(positions - done).min(1 + done / 4))[..] {
            let analyse = |key: &u64| {
                let (position, mut request) =
                    (Position::from_state(game.clone(), graph.nodes[key].state.clone()), Request::default());
                (request.watch, request.all_moves, request.explain) = (watch.clone(), true, true);
                let rows = player.build(&game, 1)?.choose(&position, &request)?.moves;
                let scored = Vec::from_iter(rows.iter().filter_map(|row| Some((row.mv, row.verdict?))));
                if scored.is_empty() {
                    Err(InputError::new(format!("{} scores no moves", player.name())))
                } else {
                    Ok(scored)
                }
            };
            let analysed =
                lot.par_iter().with_max_len(1).map(analyse).collect::<Result<Vec<_>, InputError>>();
            if watch.is_stopped() {
                break;
            }
            lot.iter().zip(analysed?).for_each(|(&key, moves)| graph.adopt(key, moves));
            graph.back_up(root, &mut HashSet::new());
            done += lot.len();
            watch.set_note(format!("{done} positions"));
        }
        Ok(Book::new(
            &game,
            Origin::Search,
            format!("{done} positions by {}", player.text()),
            graph.entries(),
        ))
    }
}
