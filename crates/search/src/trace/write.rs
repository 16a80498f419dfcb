//! A trace as indented text, as JSON and for Graphviz.

use std::fmt::Write;

use plyforge_core::Score;
use serde_json::{Value, json};

use super::{Interval, Kind, TraceNode};

impl Kind {
    /// The kind in one lower-case word.
    pub fn name(self) -> &'static str {
        ["max", "min", "chance", "end", "horizon", "repetition", "table", "estimate", "cut"][self as usize]
    }
}

impl TraceNode {
    /// A line for each node, children indented under their parent.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write_text(0, &mut text);
        text
    }

    fn write_text(&self, level: usize, text: &mut String) {
        let name = self.mv.as_deref().unwrap_or("root");
        let _ = writeln!(text, "{}{name}: {}", "  ".repeat(level), self.facts().join("  "));
        self.children.iter().for_each(|child| child.write_text(level + 1, text));
    }

    /// One JSON object, with its children inside it.
    pub fn to_json(&self) -> String {
        self.json().to_string()
    }

    /// What [`to_json`](Self::to_json) writes.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        let interval = |&(low, high): &Interval| json!([score_json(low), score_json(high)]);
        let children = Vec::from_iter(self.children.iter().map(TraceNode::json));
        let mut node = json!({
            "move": self.mv,
            "kind": self.kind.name(),
            "cut": self.kind == Kind::Cut,
            "window": self.window.as_ref().map(interval),
            "range": self.ranges.last().map(interval),
            "ranges": (!self.ranges.is_empty()).then(|| Vec::from_iter(self.ranges.iter().map(interval))),
            "value": self.value.map(score_json),
            "visits": self.visits.map(|(visits, _)| visits),
            "wins": self.visits.map(|(_, wins)| wins),
            "omitted": (self.omitted > 0).then_some(self.omitted),
            "simulations": (!self.simulations.is_empty()).then_some(&self.simulations),
        });
        node.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|key, value| key == "move" || !value.is_null()));
        node["children"] = Value::Array(children);
        node
    }

    /// A Graphviz `digraph`: Max is blue, Min red, and cut branches are dashed.
    pub fn to_dot(&self) -> String {
        let mut text =
            "digraph search {\n  ordering=out;\n  node [shape=box, style=filled, fontname=Helvetica];\n"
                .to_owned();
        self.write_dot(&mut 0, &mut text);
        text + "}\n"
    }

    fn write_dot(&self, count: &mut usize, text: &mut String) {
        let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        let id = *count;
        let style = match self.kind {
            Kind::Max => "fillcolor=lightblue",
            Kind::Min => "fillcolor=mistyrose",
            Kind::Cut => "style=dashed, color=gray50, fontcolor=gray50",
            _ => "fillcolor=white",
        };
        let _ = writeln!(text, "  n{id} [label=\"{}\", {style}];", self.facts().join("\\n"));
        for child in &self.children {
            *count += 1;
            let dashed = if child.kind == Kind::Cut { ", style=dashed, color=gray50" } else { "" };
            let name = escape(child.mv.as_deref().unwrap_or_default());
            let _ = writeln!(text, "  n{id} -> n{count} [label=\"{name}\"{dashed}];");
            child.write_dot(count, text);
        }
    }

    fn facts(&self) -> Vec<String> {
        let mut ranges: Vec<String> =
            self.ranges.iter().map(|(low, high)| format!("({low}, {high})")).collect();
        ranges.dedup();
        let is_leaf = matches!(self.kind, Kind::End | Kind::Horizon | Kind::Repetition);
        let facts = [
            Some(self.kind.name().to_owned()),
            self.window.map(|(alpha, beta)| format!("window [{alpha}, {beta}]")),
            (!is_leaf && !ranges.is_empty()).then(|| format!("range {}", ranges.join(" "))),
            self.value.map(|value| format!("value {value}")),
            self.visits
                .map(|(visits, wins)| format!("visits {visits}  wins {}", (wins * 100.0).round() / 100.0)),
            (self.omitted > 0).then(|| format!("({} nodes below not shown)", self.omitted)),
        ];
        facts.into_iter().flatten().collect()
    }
}

/// A number, or words for what a number cannot say: an infinity, or a win in so many moves.
fn score_json(score: Score) -> Value {
    match score.points() {
        points if score.is_decided() || points.is_infinite() => json!(score.to_string()),
        points if points.fract() == 0.0 => json!(points as i64),
        points => json!(points),
    }
}
