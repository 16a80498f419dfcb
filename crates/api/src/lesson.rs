//! A search to learn from: the size of the whole search, and as much of its tree as can be drawn.

use plyforge_core::{Result, Seat, Turn, ensure, input_error};
use plyforge_registry::AnyGame;
use plyforge_search::trace::{Interval, Kind, TraceNode};
use plyforge_search::{AnyPlayer, AnyPosition, MAX_DEPTH, Request};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Context;
use crate::analyse::TRACING_PLAYERS;

/// A node of a trace, with what the rules add to it.
#[derive(Serialize)]
struct LessonNode {
    /// The fields that every trace has.
    #[serde(flatten)]
    traced: Map<String, Value>,
    /// Its move as people write it.
    label: Option<String>,
    /// How likely its move is, if that is chance's.
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    /// In a typed tree, the kind that a cut node would have had.
    #[serde(skip_serializing_if = "Option::is_none")]
    unvisited: Option<&'static str>,
    children: Vec<LessonNode>,
}

/// A search and its tree. `docs/http.md` explains the fields.
#[derive(Serialize)]
pub struct LessonAnswer {
    #[serde(rename = "move")]
    best: String,
    depth: u32,
    nodes: u64,
    last_depth_nodes: u64,
    trace: LessonNode,
}

/// Runs a search to its player's own limits, however early the result is known, and keeps about `most_nodes` of its
/// tree: the upper levels, if it has more. `new_player` is called twice, and has to give equal players.
pub fn lesson(
    game: &AnyGame,
    position: &AnyPosition,
    new_player: impl Fn() -> Result<AnyPlayer>,
    most_nodes: u64,
    context: &Context,
) -> Result<LessonAnswer> {
    let search = |trace: Option<u32>| -> Result<_> {
        let (mut player, mut request) = (new_player()?, Request::watched(&context.watch));
        // With `explain` minimax stops at a forced result, and without it no search looks far at an only move.
        (request.trace, request.score_forced_move) = (trace, true);
        request.explain = position.count_moves() == 1 && position.has_chance();
        player.new_game(0);
        let analysis = player.choose(position, &request)?;
        ensure!(!context.watch.is_stopped(), "this search is too large to finish; choose a smaller depth");
        Ok(analysis)
    };
    let counted = search(None)?;
    let last_depth_nodes = counted.depths.last().map_or(counted.nodes, |row| row.nodes);
    let fits = last_depth_nodes <= most_nodes || counted.depths.is_empty();
    let traced = search(Some(if fits { MAX_DEPTH } else { levels_within(position, most_nodes, context) }))?;
    let mut root =
        *traced.trace.ok_or_else(|| input_error!("this player keeps no trace here; {TRACING_PLAYERS}"))?;
    // A short game without a board, as a typed tree is, is shown whole and by the first seat's numbers.
    let is_short = position.moves_left().is_some_and(|left| left <= MAX_DEPTH);
    let is_typed = position.view().is_none() && position.seats() == 2 && is_short;
    if is_typed && position.viewpoint() != Seat::FIRST {
        change_sides(&mut root);
    }
    let mut describer =
        Describer { game, position: position.clone(), room: if is_typed { most_nodes } else { 0 } };
    let trace = describer.describe(root, None, None)?;
    Ok(LessonAnswer {
        best: counted.best,
        depth: counted.depth,
        nodes: counted.nodes,
        last_depth_nodes,
        trace,
    })
}

/// The most levels of the whole game tree that hold no more than so many nodes.
fn levels_within(position: &AnyPosition, most_nodes: u64, context: &Context) -> u32 {
    let mut total = 0;
    let fits = |&level: &u32| {
        total += position.perft(level, &context.watch).unwrap_or(most_nodes);
        total <= most_nodes
    };
    (1..=MAX_DEPTH).take_while(fits).last().unwrap_or(1)
}

/// Gives a trace the other side's point of view.
fn change_sides(node: &mut TraceNode) {
    let turn = |(low, high): &mut Interval| (*low, *high) = (-*high, -*low);
    node.window.iter_mut().chain(&mut node.ranges).for_each(turn);
    node.value = node.value.map(|value| -value);
    node.kind = match node.kind {
        Kind::Max => Kind::Min,
        Kind::Min => Kind::Max,
        other => other,
    };
    node.children.iter_mut().for_each(change_sides);
}

struct Describer<'a> {
    game: &'a AnyGame,
    /// That of the node in hand.
    position: AnyPosition,
    /// For the nodes below cuts.
    room: u64,
}

impl Describer<'_> {
    fn describe(
        &mut self,
        mut node: TraceNode,
        label: Option<String>,
        probability: Option<f64>,
    ) -> Result<LessonNode> {
        let unvisited =
            if node.kind == Kind::Cut && self.room > 0 { Some(self.fill_cut(&mut node)) } else { None };
        let below = std::mem::take(&mut node.children);
        let odds = if below.is_empty() { None } else { self.position.probabilities() };
        let rolls = Vec::from_iter(
            odds.into_iter().flat_map(|odds| self.position.legal_moves().into_iter().zip(odds)),
        );
        let mut children = Vec::new();
        for child in below {
            let mv = child.mv.clone().unwrap_or_default();
            let label = self.game.plugin.board.label(&self.position, &mv);
            let probability = rolls.iter().find(|roll| roll.0 == mv).map(|roll| roll.1);
            // A move that a search makes past a draw, or a null move, has no position to describe.
            let is_played = self.position.play(&mv).is_ok();
            children.push(self.describe(child, Some(label), probability)?);
            if is_played {
                self.position.undo();
            }
        }
        let Value::Object(mut traced) = node.json() else { unreachable!("a trace is an object") };
        traced.remove("children");
        Ok(LessonNode { traced, label, probability, unvisited, children })
    }

    /// Gives a cut node its children or its value, and says what kind of node it is.
    fn fill_cut(&mut self, node: &mut TraceNode) -> &'static str {
        for mv in self.position.legal_moves() {
            let mut child = TraceNode::default();
            child.mv = Some(mv);
            node.children.push(child);
            self.room = self.room.saturating_sub(1);
        }
        let kind = match self.position.turn() {
            Turn::Seat(Seat::FIRST) => Kind::Max,
            Turn::Seat(_) => Kind::Min,
            Turn::Chance => Kind::Chance,
            Turn::Over(payoffs) => {
                node.value = Some(plyforge_core::Score::estimate(payoffs[Seat::FIRST]));
                Kind::End
            }
        };
        kind.name()
    }
}

#[cfg(test)]
mod tests {
    use plyforge_search::Watch;
    use serde_json::json;

    use super::*;

    fn answer(game: &str, position: &str, player: &str, most_nodes: u64) -> Value {
        let (game, context) = (AnyGame::new(game).unwrap(), Context::new(&Watch::default(), drop));
        let position = game.position(position).unwrap();
        json!(lesson(&game, &position, || game.player(player), most_nodes, &context).unwrap())
    }

    #[test]
    fn the_count_is_of_the_whole_search_however_little_is_kept() {
        let [minimax, alphabeta] = ["minimax:depth=9", "alphabeta:plain=yes,depth=9"]
            .map(|it| answer("tictactoe", "x.o.o.x..", it, 10));
        assert_eq!((&minimax["nodes"], &alphabeta["nodes"]), (&json!(174), &json!(42)));
        let kept = minimax["trace"]["children"].as_array().unwrap();
        assert_eq!(kept.iter().map(|it| 1 + it["omitted"].as_u64().unwrap_or(0)).sum::<u64>(), 173);
    }

    #[test]
    fn a_typed_tree_keeps_its_numbers_its_odds_and_what_is_cut() {
        let root = &answer("tree", "min [[3,12,8],[2,4,6],[14,5,2]]", "minimax:depth=9", 99)["trace"];
        assert_eq!((&root["kind"], &root["value"]), (&json!("min"), &json!(6)));
        let cut = &answer("tree", "[3,[2,[7,8]]]", "alphabeta:plain=yes,depth=9", 99)["trace"]["children"][1];
        assert_eq!(cut["children"][1]["children"][1]["value"], 8);
        let dice =
            answer("tree", r#"[{"chance":[[0.25,4],[0.75,0]]},0]"#, "expectimax:prune=none,depth=9", 99);
        assert_eq!(dice["trace"]["children"][0]["children"][1]["probability"], 0.75);
    }
}
