//! The game tree: a line of moves, each with its marks, its comments and the variations that could replace it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Comment, Mark};

/// Variations nest no deeper than this.
pub const MOST_LEVELS: usize = 127;
/// A game has no more moves, comments and marks than this, with all its variations.
pub const MOST_ITEMS: usize = 500_000;

/// What is written after a move, or before the first move of a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Annotations {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// The lines that could have been played instead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Line>,
}

impl Annotations {
    /// Whether nothing is written.
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.comments.is_empty() && self.variations.is_empty()
    }

    /// Adds a comment after all that is there, and so after any variation.
    pub fn push_comment(&mut self, comment: Comment) {
        match self.variations.last_mut() {
            Some(variation) => variation.after.push(comment),
            None => self.comments.push(comment),
        }
    }

    /// Adds other annotations after these.
    pub fn append(&mut self, later: Annotations) {
        self.marks.extend(later.marks);
        later.comments.into_iter().for_each(|comment| self.push_comment(comment));
        self.variations.extend(later.variations);
    }

    /// The time that was left after the move.
    pub fn clock(&self) -> Option<Duration> {
        self.comments.iter().find_map(Comment::clock)
    }
}

/// Where a move stood in its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Its line from 1, or 0 if that is not known.
    pub line: usize,
    /// The last move number before it.
    pub number: Option<u32>,
    /// For a move of a variation: its text with its number, which is kept if it cannot be played.
    pub written: String,
}

/// A move of the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The name of a legal move, once the tree has been [checked](crate::RecordRules::check). Before that it is
    /// the text of the file, which may be several moves: only their game knows where each ends.
    #[serde(rename = "move")]
    pub text: String,
    /// What follows it.
    #[serde(flatten)]
    pub annotations: Annotations,
    /// Whether it is in a variation, at or after a null move, a slip or a word of prose. It is then kept as written.
    #[serde(rename = "unplayable", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unplayable: bool,
    /// Where it was read. A checked tree has no places.
    #[serde(skip)]
    pub place: Place,
}

impl Node {
    /// A move without annotations.
    pub fn new(text: impl Into<String>) -> Node {
        Node { text: text.into(), ..Node::default() }
    }
}

/// A game's main line, or a variation.
///
/// ```
/// # use plyforge_records::{Comment, Line};
/// let mut line = Line::of(["f5", "d6"]);
/// line.moves[1].annotations.comments.push(Comment::new("the perpendicular"));
/// line.moves[1].annotations.variations.push(Line::of(["f6", "e6"]));
/// assert_eq!(line.to_string(), "f5 d6 {the perpendicular} ( f6 e6 )");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Line {
    /// What stands before its first move.
    #[serde(skip_serializing_if = "Annotations::is_empty")]
    pub before: Annotations,
    /// Its moves, in order.
    pub moves: Vec<Node>,
    /// The comments that follow a variation's closing bracket.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Comment>,
}

impl Line {
    /// These moves, without annotations.
    pub fn of(moves: impl IntoIterator<Item = impl Into<String>>) -> Line {
        Line { moves: moves.into_iter().map(Node::new).collect(), ..Line::default() }
    }

    /// A list of moves that is left for its game to split.
    pub fn unsplit(list: String) -> Line {
        Line::of((!list.is_empty()).then_some(list))
    }

    /// The texts of its own moves.
    pub fn names(&self) -> Vec<&str> {
        self.moves.iter().map(|node| node.text.as_str()).collect()
    }

    /// Those texts, set apart by spaces.
    pub fn text(&self) -> String {
        self.names().join(" ")
    }

    /// Whether it holds anything but its own moves.
    pub fn is_annotated(&self) -> bool {
        !self.after.is_empty() || self.annotations().any(|annotations| !annotations.is_empty())
    }

    /// Whether it holds nothing at all.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && !self.is_annotated()
    }

    /// The annotations before its first move, and those of each move.
    pub fn annotations(&self) -> impl Iterator<Item = &Annotations> {
        std::iter::once(&self.before).chain(self.moves.iter().map(|node| &node.annotations))
    }

    /// The annotations at its end.
    pub fn last_annotations(&mut self) -> &mut Annotations {
        self.moves.last_mut().map_or(&mut self.before, |node| &mut node.annotations)
    }

    /// The variations that branch off it.
    pub fn variations_mut(&mut self) -> impl Iterator<Item = &mut Line> {
        let of_moves = self.moves.iter_mut().flat_map(|node| &mut node.annotations.variations);
        self.before.variations.iter_mut().chain(of_moves)
    }

    /// Changes this line, and then each variation at any depth.
    pub fn change_lines(&mut self, change: &mut impl FnMut(&mut Line)) {
        change(self);
        self.variations_mut().for_each(|variation| variation.change_lines(change));
    }

    /// Removes some of its moves. What was written after one goes to the move before.
    pub fn retain_moves(&mut self, mut keeps: impl FnMut(&mut Node) -> bool) {
        for mut node in std::mem::take(&mut self.moves) {
            if keeps(&mut node) {
                self.moves.push(node);
            } else {
                self.last_annotations().append(node.annotations);
            }
        }
    }

    /// Removes its last move if that is no move after all, and gives its text.
    pub fn pop_move_if(&mut self, is_no_move: impl FnOnce(&str) -> bool) -> Option<String> {
        let node = self.moves.pop_if(|node| is_no_move(&node.text))?;
        self.last_annotations().append(node.annotations);
        Some(node.text)
    }

    /// Takes over another line's annotations, as far as the two have the same moves.
    pub fn annotate_like(&mut self, other: Line) {
        self.before = other.before;
        let shared = self.moves.iter_mut().zip(other.moves).take_while(|(own, other)| own.text == other.text);
        shared.for_each(|(own, other)| own.annotations = other.annotations);
    }

    /// Which of `comments`, `clocks`, `marks` and `variations` its own moves have.
    pub fn kinds_of_annotation(&self) -> Vec<&'static str> {
        let has = |test: fn(&Annotations) -> bool| self.annotations().any(test);
        let kinds = [
            (
                "comments",
                has(|it| !it.comments.is_empty() || it.variations.iter().any(|it| !it.after.is_empty())),
            ),
            ("clocks", has(|it| it.clock().is_some())),
            ("marks", has(|it| !it.marks.is_empty())),
            ("variations", has(|it| !it.variations.is_empty())),
        ];
        kinds.into_iter().filter_map(|(kind, is_there)| is_there.then_some(kind)).collect()
    }
}
