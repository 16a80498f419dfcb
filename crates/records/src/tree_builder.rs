//! Building a game tree from the items of a text, within the limits on its size and its depth.

use plyforge_core::{InputError, Result, input_error};

use crate::{Comment, Line, MOST_ITEMS, MOST_LEVELS, Mark, Node};

/// Each method takes the line of the file that its item is on.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    main: Line,
    /// The variations that are open, each with the line of its bracket.
    open: Vec<(Line, usize)>,
    /// How many more brackets are open, beyond the deepest level.
    beyond: usize,
    items: usize,
    error: Option<InputError>,
}

impl TreeBuilder {
    /// One for a game that these comments stand before.
    pub fn after(comments: Vec<Comment>) -> TreeBuilder {
        let mut builder = TreeBuilder { items: comments.len(), ..TreeBuilder::default() };
        builder.main.before.comments = comments;
        builder
    }

    pub fn main_line(&self) -> &Line {
        &self.main
    }

    pub fn is_in_variation(&self) -> bool {
        !self.open.is_empty()
    }

    /// The line that an item goes into, unless the item passes a limit.
    fn line_for_item(&mut self, line: usize) -> Option<&mut Line> {
        self.items += 1;
        if self.error.is_none() && self.beyond > 0 {
            self.error = Some(input_error!("line {line}: variations nest more than {MOST_LEVELS} deep"));
        } else if self.error.is_none() && self.items > MOST_ITEMS {
            let limit = format!("a game has at most {MOST_ITEMS} moves, comments and marks");
            self.error = Some(InputError::new(limit).at(format!("line {line}")));
        }
        self.error.is_none().then(|| self.open.last_mut().map_or(&mut self.main, |open| &mut open.0))
    }

    pub fn push_move(&mut self, node: Node) {
        if let Some(current) = self.line_for_item(node.place.line) {
            current.moves.push(node);
        }
    }

    pub fn push_mark(&mut self, mark: Mark, line: usize) {
        if let Some(current) = self.line_for_item(line) {
            current.last_annotations().marks.push(mark);
        }
    }

    pub fn push_comment(&mut self, comment: Comment, line: usize) {
        if !comment.text().is_empty()
            && let Some(current) = self.line_for_item(line)
        {
            current.last_annotations().push_comment(comment);
        }
    }

    /// The last move of the line that is open.
    pub fn last_move(&mut self) -> Option<&mut Node> {
        self.open.last_mut().map_or(&mut self.main, |open| &mut open.0).moves.last_mut()
    }

    pub fn open_variation(&mut self, line: usize) {
        if self.open.len() < MOST_LEVELS {
            self.open.push((Line::default(), line));
        } else {
            self.beyond += 1;
        }
    }

    /// Closes the innermost variation, and says whether there was one.
    pub fn close_variation(&mut self) -> bool {
        if self.beyond > 0 {
            self.beyond -= 1;
            return true;
        }
        let Some((variation, line)) = self.open.pop() else { return false };
        if !variation.is_empty()
            && let Some(current) = self.line_for_item(line)
        {
            current.last_annotations().variations.push(variation);
        }
        true
    }

    pub fn finish(self) -> Result<Line> {
        let unclosed =
            self.open.first().map(|(_, line)| input_error!("line {line}: a variation is not closed with )"));
        self.error.or(unclosed).map_or(Ok(self.main), Err)
    }
}
