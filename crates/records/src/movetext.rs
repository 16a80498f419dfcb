//! Writing a game tree as text: with the move numbers of PGN and PDN, or as our own records have it.

use std::fmt;

use crate::tag::escape;
use crate::{Annotations, Comment, Line, Node};

/// Lines of moves are broken before they pass this width.
pub(crate) const WIDTH: usize = 79;

/// How a tree is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// A game's moves may hold any sign, so a bracket is a word of its own and every mark begins with `$`.
    Own,
    /// PGN or PDN, with the sign that begins a line comment.
    Portable(char),
}

struct Movetext {
    syntax: Syntax,
    /// Whether commas set the moves apart.
    has_commas: bool,
    /// What no line is broken inside. A line comment ends with its line break.
    words: Vec<String>,
    /// The brackets that the next word begins with.
    opening: String,
}

fn has_spaced_move(line: &Line) -> bool {
    line.moves.iter().any(|node| !node.is_unplayable && node.text.contains(' '))
        || line.annotations().flat_map(|it| &it.variations).any(has_spaced_move)
}

/// The words of a tree, before whose first move both sides have made `ply` moves.
pub(crate) fn words(line: &Line, syntax: Syntax, ply: usize) -> Vec<String> {
    let has_commas = syntax == Syntax::Own && has_spaced_move(line);
    let mut text = Movetext { syntax, has_commas, words: Vec::new(), opening: String::new() };
    text.line(line, ply);
    line.after.iter().for_each(|comment| text.comment(comment));
    text.words
}

impl Movetext {
    fn push(&mut self, word: &str) {
        self.words.push(std::mem::take(&mut self.opening) + word);
    }

    /// Adds to the last word, if that may go on.
    fn join(&mut self, text: &str) {
        match self.words.last_mut() {
            Some(last) if self.opening.is_empty() && !last.ends_with('\n') => *last += text,
            _ => self.push(text.trim_start()),
        }
    }

    fn line(&mut self, line: &Line, first_ply: usize) {
        self.annotations(&line.before, false, first_ply);
        let mut needs_number = true;
        for (index, node) in line.moves.iter().enumerate() {
            let (ply, annotations) = (first_ply + index, &node.annotations);
            let word = match self.syntax {
                _ if node.is_unplayable => self.unplayable(node),
                Syntax::Own if self.has_commas && index + 1 < line.moves.len() => format!("{},", node.text),
                Syntax::Portable(_) if ply % 2 == 0 => format!("{}. {}", ply / 2 + 1, node.text),
                Syntax::Portable(_) if needs_number => format!("{}... {}", ply / 2 + 1, node.text),
                _ => node.text.clone(),
            };
            self.push(&word);
            self.annotations(annotations, true, ply);
            needs_number = !annotations.comments.is_empty() || !annotations.variations.is_empty();
        }
    }

    fn unplayable(&self, node: &Node) -> String {
        match self.syntax {
            Syntax::Own => format!("\"{}\"", escape(&node.text)),
            Syntax::Portable(_) => {
                node.text.replace(|letter: char| letter.is_control() || "[]{}();".contains(letter), " ")
            }
        }
    }

    fn annotations(&mut self, annotations: &Annotations, follows_move: bool, ply: usize) {
        for (index, mark) in annotations.marks.iter().enumerate() {
            let text = mark.text();
            match self.syntax {
                Syntax::Own => self.join(&format!(" ${}", text.trim_start_matches('$'))),
                _ if follows_move && index == 0 && mark.is_suffix() => self.join(text),
                // On its own, it would end the game.
                _ if text == "*" => self.join(" $7"),
                _ => self.join(&format!(" {text}")),
            }
        }
        annotations.comments.iter().for_each(|comment| self.comment(comment));
        for variation in &annotations.variations {
            let (opening, closing) = if self.syntax == Syntax::Own { ("( ", " )") } else { ("(", ")") };
            self.opening += opening;
            self.line(variation, ply);
            self.join(closing);
            variation.after.iter().for_each(|comment| self.comment(comment));
        }
    }

    fn comment(&mut self, comment: &Comment) {
        if !comment.ends_with_line() {
            return self.push(&format!("{{{}}}", comment.text()));
        }
        if !self.opening.is_empty() {
            let opening = std::mem::take(&mut self.opening);
            self.words.push(opening.trim_end().to_owned());
        }
        let sign = if let Syntax::Portable(sign) = self.syntax { sign } else { '%' };
        self.push(&format!("{sign} {}\n", comment.text()));
    }
}

/// The words in lines of at most `width` bytes, as far as they fit. It has no line break at either end.
pub(crate) fn wrap(words: &[String], width: usize) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in words {
        // At the start of a line, `%` begins a comment, and so does `#`.
        let is_too_long =
            column + 1 + word.find('\n').unwrap_or(word.len()) > width && !word.starts_with('#');
        if column > 0 {
            let begins_line = is_too_long || word.starts_with('%');
            text.push(if begins_line { '\n' } else { ' ' });
            column = if begins_line { 0 } else { column + 1 };
        }
        text += word;
        column = word.rfind('\n').map_or(column + word.len(), |at| word.len() - at - 1);
    }
    text.truncate(text.trim_end().len());
    text
}

/// As our own records have it, but not broken into lines.
impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&wrap(&words(self, Syntax::Own, 0), usize::MAX))
    }
}
