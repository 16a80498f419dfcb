//! A tree is JSON: a number, a list of trees, or `{"chance":[[0.5,A],[0.5,B]]}`. Max chooses first,
//! unless the word `min` comes before the tree.

use std::sync::Arc;

use plyforge_core::{InputError, Notation, Result, Score, Seat, bail, ensure, quoted};
use plyforge_plugin::PositionLines;
use serde_json::{Map, Value};

use crate::node::{Node, Shape};
use crate::{Child, State, Tree};

const MOST_CHILDREN: usize = 10_000;

/// `path` holds the children, from 1, that lead to this node.
fn read_node(value: &Value, path: &mut Vec<usize>) -> Result<Arc<Node>> {
    let (shape, children) = read_shape(value).map_err(|problem| {
        let steps = Vec::from_iter(path.iter().map(usize::to_string)).join(".");
        problem.at(if path.is_empty() { "the root".to_owned() } else { format!("node {steps}") })
    })?;
    let read_child = |(index, child)| {
        path.push(index + 1);
        let node = read_node(child, path);
        path.pop();
        node
    };
    Ok(Node::new(shape, children.into_iter().enumerate().map(read_child).collect::<Result<_, _>>()?))
}

/// The kind of a node, and its children, which are still to be read.
fn read_shape(value: &Value) -> Result<(Shape, Vec<&Value>)> {
    let (shape, children) = match value {
        Value::Number(number) => match number.as_f64() {
            Some(leaf) if leaf.abs() <= Score::LARGEST_ESTIMATE => (Shape::Leaf(leaf + 0.0), Vec::new()),
            _ => bail!("{number} is beyond the largest leaf, 1e12"),
        },
        Value::Array(children) => (Shape::Choice, children.iter().collect()),
        Value::Object(fields) => read_chance(fields)?,
        _ => bail!("{} is neither a number nor a list", quoted(&value.to_string())),
    };
    if !value.is_number() && !(1..=MOST_CHILDREN).contains(&children.len()) {
        bail!("a node needs 1 to {MOST_CHILDREN} children, not {}", children.len());
    }
    Ok((shape, children))
}

fn read_chance(fields: &Map<String, Value>) -> Result<(Shape, Vec<&Value>)> {
    fn pair(pair: &Value) -> Option<(f64, &Value)> {
        let [odds, child] = pair.as_array()?.as_slice() else { return None };
        Some((odds.as_f64().filter(|odds| (0.0..=1.0).contains(odds))?, child))
    }
    let pairs = if fields.len() == 1 { fields.get("chance").and_then(Value::as_array) } else { None };
    let pairs: Option<(Vec<f64>, Vec<&Value>)> = pairs.and_then(|pairs| pairs.iter().map(pair).collect());
    let form = r#"a chance node is {"chance":[[0.5,A],[0.5,B]]}, with odds from 0 to 1"#;
    let (odds, children) = pairs.ok_or_else(|| InputError::new(form))?;
    let total: f64 = odds.iter().sum();
    ensure!((total - 1.0).abs() <= 1e-6, "the chances add up to {total}, not 1");
    Ok((Shape::Chance(odds), children))
}

fn write_node(node: &Node) -> String {
    let children = node.children.iter().map(|child| write_node(child));
    match &node.shape {
        Shape::Leaf(value) => value.to_string(),
        Shape::Choice => format!("[{}]", children.collect::<Vec<_>>().join(",")),
        Shape::Chance(odds) => {
            let pairs = odds.iter().zip(children).map(|(odds, child)| format!("[{odds},{child}]"));
            format!(r#"{{"chance":[{}]}}"#, Vec::from_iter(pairs).join(","))
        }
    }
}

/// Where the first bracket closes, if it does.
fn end_of_tree(text: &str) -> Option<usize> {
    let mut open = 0;
    let closes = |letter| {
        open += i32::from(matches!(letter, '[' | '{')) - i32::from(matches!(letter, ']' | '}'));
        open == 0 && matches!(letter, ']' | '}')
    };
    text.find(closes).map(|at| at + 1)
}

impl Notation for Tree {
    fn write_move(&self, _: &State, child: Child) -> String {
        (child.0 + 1).to_string()
    }

    fn write_position(&self, state: &State) -> String {
        format!("{}{}", if state.seat == Seat::SECOND { "min " } else { "" }, write_node(&state.node))
    }

    fn read_position(&self, text: &str) -> Result<State> {
        let text =
            text.trim().to_lowercase().replace('\u{2212}', "-").replace(['\u{201c}', '\u{201d}'], "\"");
        let seat = if text.starts_with("min") { Seat::SECOND } else { Seat::FIRST };
        let json = text.strip_prefix("min").or(text.strip_prefix("max")).unwrap_or(&text);
        let value = serde_json::from_str(&json.replace('\u{a0}', " ")).map_err(|error| error.to_string());
        let node = match value {
            Ok(value) => read_node(&value, &mut Vec::new())?,
            Err(why) if why.starts_with("recursion limit") => bail!("the tree is more than 127 levels deep"),
            Err(why) => bail!("a tree is nested lists such as [[3,12],[2,4]]: {why}"),
        };
        if let Some((low, high)) = self.bounds.filter(|&bounds| !node.lies_within(bounds)) {
            let (least, most) = node.leaves;
            bail!("the leaves go from {least} to {most}, beyond the bounds {low} and {high}");
        }
        Ok(State { node, seat })
    }

    fn spec(&self) -> String {
        crate::ABOUT.spec([self.bounds.map(|(low, high)| format!("bounds={low}..{high}"))])
    }

    fn seat_name(&self, seat: Seat) -> String {
        ["Max", "Min"][seat.index() % 2].to_owned()
    }
}

impl PositionLines for Tree {
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        // Brackets after the end mean a mistake in the tree, not an answer.
        end_of_tree(line).filter(|&end| !line[end..].contains(['[', ']'])).map_or(line, |end| &line[..end])
    }

    fn is_unfinished_board(&self, lines: &str) -> bool {
        lines.contains(['[', '{']) && end_of_tree(lines).is_none()
    }

    /// A tree goes on over lines that are indented or that close it; a bracket in the margin begins the next.
    fn continues_board(&self, line: &str) -> bool {
        line.starts_with([' ', '\t', ']', '}'])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Tree::default().read_position(Tree::default().strip_answer(text)).unwrap_err().to_string()
    }

    #[test]
    fn a_bad_tree_is_refused_with_the_place() {
        assert!(error("[[1,2],[3,[]]]").starts_with("node 2.2: a node needs"));
        assert!(error(r#"[{"chance":[[0.5,1],[0.6,2]]}]"#).starts_with("node 1: the chances add up to 1.1"));
        assert!(error("[[1,2]],[3]]").contains("column 8"));
        assert!(error("[1e300]").contains("largest leaf"));
        assert!(error(&"[".repeat(100_000)).contains("127 levels"));
    }
}
