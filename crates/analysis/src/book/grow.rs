//! A book from a player's own search, by drop-out expansion (Lincke, "Strategies for the Automatic
//! Construction of Opening Books", 2000). The next position to be analysed is the one that costs least
//! to reach, where each move costs a little and a worse move more, so good lines go deepest. Given
//! records, a move that people often play is cheap as well, whatever it is worth.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use plyforge_core::{Result, Seat, Turn, bail, ensure};
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_registry::book::stored_score;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::{AnyPosition, Request, Verdict, Watch};
use rayon::prelude::*;

/// The positions that are analysed at once, before the values are backed up. Backing up takes time by the
/// size of the book, so a large book grows by a share of itself instead, and the whole stays linear.
const BATCH: usize = 16;
const BATCH_SHARE: f64 = 1.0 / 16.0;
/// What a move costs to follow, and what losing the evaluation's whole scale by it adds.
const STEP: f64 = 100.0;
const DROP: f64 = 1600.0;
/// What a move costs that all the recorded games play, and what each halving of their share adds.
const PLAYED_STEP: f64 = 20.0;
const HALVING: f64 = 60.0;
/// A move of fewer games than this is not a line that people play.
const FEWEST_GAMES: u32 = 2;

/// Refuses a game that cannot have a book from a search.
pub fn check_searchable(game: &AnyGame) -> Result<()> {
    if game.seats() != 2 || game.start().has_chance() {
        bail!("a book from a search needs two players and no chance; build this game's from records alone");
    }
    Ok(())
}

/// Analyses every move of this many positions, or of as many as `watch` allows. `played` is a book from records,
/// which may be empty.
pub fn grow(
    game: &AnyGame,
    player: &PlayerSpec,
    positions: usize,
    played: &Book,
    watch: &Watch,
) -> Result<Book> {
    check_searchable(game)?;
    let mut graph = Graph { game, played, nodes: Vec::new(), indices: HashMap::new() };
    graph.add(&game.start(), (0, 0), Seat::FIRST, 0.0)?;
    let mut done = 0;
    while !watch.is_stopped() {
        let size = BATCH.min(1 + done / 4).max((done as f64 * BATCH_SHARE) as usize);
        let batch = graph.cheapest(size.min(positions - done));
        if batch.is_empty() {
            break;
        }
        let analyse_at = |&index: &usize| analyse(game, player, &graph.position(index), watch);
        let analysed = batch.par_iter().with_max_len(1).map(analyse_at);
        let analysed = analysed.collect::<Result<Vec<_>>>()?;
        for (index, moves) in batch.into_iter().zip(analysed).filter(|(_, moves)| !moves.is_empty()) {
            graph.adopt(index, moves)?;
            done += 1;
        }
        graph.back_up(0, &mut vec![false; graph.nodes.len()]);
        watch.set_note(format!("{done} positions"));
    }
    let about = format!("{done} positions by {}", player.text());
    Ok(Book::new(game.spec(), Origin::Search, about, graph.entries()))
}

/// Each of a position's moves, as its index among the legal ones, with its score. There are none if the search was stopped.
fn analyse(
    game: &AnyGame,
    player: &PlayerSpec,
    position: &AnyPosition,
    watch: &Watch,
) -> Result<Vec<(usize, Verdict)>> {
    if watch.is_stopped() {
        return Ok(Vec::new());
    }
    let mut request = Request::watched(watch);
    (request.all_moves, request.explain) = (true, true);
    let analysis = game.build(player, 1)?.choose(position, &request);
    if watch.is_stopped() {
        return Ok(Vec::new());
    }
    let legal = position.legal_moves();
    let index = |name: &String| legal.iter().position(|it| it == name);
    let scored = Vec::from_iter(analysis?.moves.iter().filter_map(|row| index(&row.mv).zip(row.verdict)));
    ensure!(!scored.is_empty(), "{} scores no moves", player.name());
    Ok(scored)
}

struct Node {
    key: u64,
    /// The node that it was first reached from, and the index of that move.
    parent: (usize, usize),
    mover: Seat,
    has_moves: bool,
    /// For the mover.
    value: f64,
    /// Their indices, once it has been analysed.
    children: Box<[usize]>,
}

/// The positions so far. The first is the start.
struct Graph<'a> {
    game: &'a AnyGame,
    played: &'a Book,
    nodes: Vec<Node>,
    indices: HashMap<u64, usize>,
}

impl Graph<'_> {
    /// The index of a position, which is added with this value for `seat` if it is new.
    fn add(
        &mut self,
        position: &AnyPosition,
        parent: (usize, usize),
        seat: Seat,
        value: f64,
    ) -> Result<usize> {
        let key = self.game.plugin.rules.book_key(position)?;
        Ok(*self.indices.entry(key).or_insert_with(|| {
            let (mover, has_moves) = (position.viewpoint(), matches!(position.turn(), Turn::Seat(_)));
            let value = if mover == seat { value } else { -value };
            self.nodes.push(Node { key, parent, mover, has_moves, value, children: Box::default() });
            self.nodes.len() - 1
        }))
    }

    /// A node's position, with no moves before it.
    fn position(&self, index: usize) -> AnyPosition {
        if index == 0 {
            return self.game.start();
        }
        let (parent, mv) = self.nodes[index].parent;
        let mut position = self.position(parent);
        position.play_index(mv);
        position.state_at(1)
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

    /// What a move costs by how often the records have it, if they do.
    fn step_by_games(&self, parent: usize, child: usize) -> Option<f64> {
        let games = |index: usize| Some(self.played.get(self.nodes[index].key)?.games);
        let (before, after) = (games(parent)?, games(child).filter(|&games| games >= FEWEST_GAMES)?);
        Some(PLAYED_STEP + HALVING * (f64::from(before) / f64::from(after)).log2().max(0.0))
    }

    /// The positions yet to be analysed that cost least to reach.
    fn cheapest(&self, count: usize) -> Vec<usize> {
        let scale = self.game.plugin.unit.scale();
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
                let by_value = STEP + DROP * (node.value - self.worth(index, child)).max(0.0) / scale;
                let step =
                    self.step_by_games(index, child).map_or(by_value, |by_games| by_games.min(by_value));
                queue.push(Reverse((cost + step as u64, self.nodes[child].key, child)));
            }
        }
        found
    }

    fn adopt(&mut self, parent: usize, moves: Vec<(usize, Verdict)>) -> Result<()> {
        let (successors, mover) = (self.position(parent).successors(), self.nodes[parent].mover);
        let child = |(mv, verdict): (usize, Verdict)| {
            self.add(&successors[mv], (parent, mv), mover, stored_score(self.game.plugin.unit, verdict))
        };
        self.nodes[parent].children = moves.into_iter().map(child).collect::<Result<_, _>>()?;
        Ok(())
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
