//! A book from a player's own search, by drop-out expansion (Lincke, "Strategies for the Automatic
//! Construction of Opening Books", 2000). The next position to be analysed is the one that costs least
//! to reach, where each move costs a little and a worse move more, so good lines go deepest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use plyforge_core::{InputError, Position, Seat, Turn};
use plyforge_records::book::{Book, Entry, Origin, key};
use plyforge_search::{GameVisitor, Playable, Request, Verdict, Watch};
use rayon::prelude::*;

use crate::{AnyGame, PlayerSpec, catalogue};

/// The positions that are analysed at once, before the values are backed up. Backing up takes time by the
/// size of the book, so a large book grows by a share of itself instead, and the whole stays linear.
const BATCH: usize = 16;
const BATCH_SHARE: f64 = 1.0 / 16.0;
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

type ScoredMoves<M> = Vec<(M, Verdict)>;

struct Grow<'a> {
    player: &'a PlayerSpec,
    positions: usize,
    watch: &'a Watch,
}

struct Node {
    key: u64,
    mover: Seat,
    has_moves: bool,
    /// For the mover.
    value: f64,
    /// Their indices, once it has been analysed.
    children: Box<[usize]>,
}

/// The positions so far. The first is the start.
struct Graph<'a, G: Playable> {
    game: &'a G,
    nodes: Vec<Node>,
    /// Apart from the nodes, which are gone through far more often.
    states: Vec<G::State>,
    indices: HashMap<u64, usize>,
}

impl<G: Playable> Graph<'_, G> {
    /// The index of a state, which is added with this value for `seat` if it is new.
    fn add(&mut self, state: G::State, seat: Seat, value: f64) -> usize {
        let key = key(self.game, &state);
        *self.indices.entry(key).or_insert_with(|| {
            let mover = self.game.viewpoint(&state);
            let has_moves = matches!(self.game.turn(&state), Turn::Seat(_));
            let value = if mover == seat { value } else { -value };
            self.nodes.push(Node { key, mover, has_moves, value, children: Box::default() });
            self.states.push(state);
            self.nodes.len() - 1
        })
    }

    /// A child's value, as the side to move in its parent sees it.
    fn worth(&self, parent: usize, child: usize) -> f64 {
        let child = &self.nodes[child];
        if child.mover == self.nodes[parent].mover { child.value } else { -child.value }
    }

    /// Minimax. A position that recurs on its own line keeps the value that it has.
    fn back_up(&mut self, index: usize, done: &mut [bool]) {
        if self.nodes[index].children.is_empty() || std::mem::replace(&mut done[index], true) {
            return;
        }
        for place in 0..self.nodes[index].children.len() {
            self.back_up(self.nodes[index].children[place], done);
        }
        let values = self.nodes[index].children.iter().map(|&child| self.worth(index, child));
        self.nodes[index].value = values.fold(f64::NEG_INFINITY, f64::max);
    }

    /// The positions yet to be analysed that cost least to reach.
    fn cheapest(&self, count: usize) -> Vec<usize> {
        let scale = super::scale(self.game);
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
        let mut seen = vec![false; self.nodes.len()];
        let mut found = Vec::new();
        while found.len() < count
            && let Some(Reverse((cost, _, index))) = queue.pop()
        {
            let node = &self.nodes[index];
            if std::mem::replace(&mut seen[index], true) || !node.has_moves {
                continue;
            }
            found.extend(node.children.is_empty().then_some(index));
            for &child in &node.children {
                let step = STEP + DROP * (node.value - self.worth(index, child)).max(0.0) / scale;
                queue.push(Reverse((cost + step as u64, self.nodes[child].key, child)));
            }
        }
        found
    }

    fn adopt(&mut self, parent: usize, moves: Vec<(G::Move, Verdict)>) {
        let (state, mover) = (self.states[parent].clone(), self.nodes[parent].mover);
        let child =
            |(mv, verdict)| self.add(self.game.play(&state, mv), mover, super::stored(self.game, verdict));
        self.nodes[parent].children = moves.into_iter().map(child).collect();
    }

    fn entries(&self) -> Vec<(u64, Entry)> {
        let entry =
            |node: &Node| (node.key, Entry { games: (!node.children.is_empty()).into(), ..Entry::default() });
        let mut entries = Vec::from_iter(self.nodes.iter().map(entry));
        for (parent, node) in self.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| entries[child].1.score = self.worth(parent, child) as f32);
        }
        entries
    }
}

impl Grow<'_> {
    /// The score of each of a state's moves, unless the search was stopped.
    fn analyse<G: Playable>(
        &self,
        game: &G,
        state: &G::State,
    ) -> Result<Option<ScoredMoves<G::Move>>, InputError> {
        if self.watch.is_stopped() {
            return Ok(None);
        }
        let mut request = Request::default();
        (request.watch, request.all_moves, request.explain) = (self.watch.clone(), true, true);
        let position = Position::from_state(game.clone(), state.clone());
        let analysis = self.player.build(game, 1)?.choose(&position, &request);
        if self.watch.is_stopped() {
            return Ok(None);
        }
        let scored = Vec::from_iter(analysis?.moves.iter().filter_map(|row| Some((row.mv, row.verdict?))));
        if scored.is_empty() {
            return Err(InputError::new(format!("{} scores no moves", self.player.name())));
        }
        Ok(Some(scored))
    }
}

impl GameVisitor for Grow<'_> {
    type Output = Result<Book, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let start = game.start();
        if game.seats() != 2 || game.has_chance(&start) {
            return Err(InputError::new(
                "a book from a search needs two players and no chance; build this game's from records",
            ));
        }
        let mut graph = Graph { game: &game, nodes: Vec::new(), states: Vec::new(), indices: HashMap::new() };
        graph.add(start, Seat::FIRST, 0.0);
        let mut done = 0;
        while !self.watch.is_stopped() {
            let size = BATCH.min(1 + done / 4).max((done as f64 * BATCH_SHARE) as usize);
            let batch = graph.cheapest(size.min(self.positions - done));
            if batch.is_empty() {
                break;
            }
            let analysed =
                batch.par_iter().with_max_len(1).map(|&index| self.analyse(&game, &graph.states[index]));
            let analysed = analysed.collect::<Result<Vec<_>, InputError>>()?;
            for (index, moves) in batch.into_iter().zip(analysed) {
                if let Some(moves) = moves {
                    graph.adopt(index, moves);
                    done += 1;
                }
            }
            graph.back_up(0, &mut vec![false; graph.nodes.len()]);
            self.watch.set_note(format!("{done} positions"));
        }
        let recipe = format!("{done} positions by {}", self.player.text());
        Ok(Book::new(&game, Origin::Search, recipe, graph.entries()))
    }
}
