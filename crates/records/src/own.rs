//! The text of our own records: tags, and then the moves with their annotations.

use std::collections::HashSet;
use std::fmt;

use plyforge_core::{InputError, Result, input_error, quoted};

use crate::movetext::{Syntax, WIDTH, words, wrap};
use crate::tag::{split_tag, unescape, write_tag};
use crate::title::{is_blank_or_comment, past_titles};
use crate::tree_builder::TreeBuilder;
use crate::{Comment, Games, Line, Mark, Node, Passage, Place, Record};

impl Record {
    /// Reads one game.
    pub fn parse(text: &str) -> Result<Record> {
        let (lines, warnings) = past_titles(text.into());
        let mut builder = RecordBuilder::default();
        builder.record.warnings = warnings;
        for (line, number) in lines {
            if builder.is_ended_by(line) {
                let message = format!("line {number}: a second game begins here; give a file with one");
                return builder.finish().and(Err(InputError::new(message)));
            }
            builder.read(line, number);
        }
        builder.finish()
    }

    /// Reads each game of a passage. Where its file has no tags, each line is a game.
    pub fn parse_all(passage: Passage) -> Games {
        let mut all_lines = passage.beginning.lines().chain(passage.text.lines());
        if !all_lines.any(|line| is_tag(line.trim_start())) {
            return Record::parse_each_line(passage, |moves| (moves.to_owned(), Record::default()));
        }
        let (lines, warnings) = past_titles(passage);
        let mut builder = RecordBuilder::default();
        let mut games = Games::new();
        for (line, number) in lines {
            if builder.is_ended_by(line) {
                games.push(std::mem::take(&mut builder).finish());
            }
            builder.read(line, number);
        }
        games.push(builder.finish());
        with_warnings(games, warnings)
    }

    /// Reads a game from each line that has one. `split` gives a line's moves, and a record of the rest.
    pub fn parse_each_line(passage: Passage, split: impl Fn(&str) -> (String, Record)) -> Games {
        let (lines, warnings) = past_titles(passage);
        let games = lines.filter(|(line, _)| !is_blank_or_comment(line)).map(|(line, number)| {
            let (moves, record) = split(line.trim());
            record.with_moves(&moves, number)
        });
        let is_game = |game: &Result<Record>| !game.as_ref().is_ok_and(Record::is_empty);
        with_warnings(games.filter(is_game).collect(), warnings)
    }

    /// The same record, with the moves on the line that has this number.
    pub(crate) fn with_moves(self, line: &str, number: usize) -> Result<Record> {
        let mut builder =
            RecordBuilder { record: Record { line: number, ..self }, ..RecordBuilder::default() };
        builder.read(line, number);
        builder.finish()
    }
}

impl Line {
    /// Reads what a line displays as.
    pub fn parse(text: &str) -> Result<Line> {
        let mut builder = RecordBuilder::default();
        text.lines().zip(1..).for_each(|(line, number)| builder.read(line, number));
        builder.finish().map(|record| record.moves)
    }
}

/// Gives the first game the warnings about what stood before it.
fn with_warnings(mut games: Games, warnings: Vec<String>) -> Games {
    if let Some(first) = games.iter_mut().flatten().next() {
        first.warnings.splice(..0, warnings);
    }
    games
}

fn is_tag(line: &str) -> bool {
    line.starts_with('[') && line.contains('"')
}

/// A record that is being read, line by line.
#[derive(Default)]
struct RecordBuilder {
    record: Record,
    tree: TreeBuilder,
    error: Option<InputError>,
    /// Its tags' names, in lower case.
    names: HashSet<String>,
    follows_tag: bool,
    /// The comment that is open, and the line that it began on.
    open_comment: Option<(String, usize)>,
    /// Whether the last item was a word of a move, which the next word may go on from.
    follows_word: bool,
    has_commas: bool,
}

impl RecordBuilder {
    /// A tag begins another game if it follows moves, or comes again after a gap. A comment that is
    /// left open ends at the next `Game`.
    fn is_ended_by(&self, line: &str) -> bool {
        let line = line.trim();
        let name = split_tag(line).map(|tag| tag.name.to_lowercase()).unwrap_or_default();
        let is_repeated = self.names.contains(&name) && (name == "game" || !self.follows_tag);
        match self.open_comment {
            Some(_) => name == "game",
            None => is_repeated || is_tag(line) && !self.tree.main_line().moves.is_empty(),
        }
    }

    fn fail(&mut self, number: usize, fault: &str) {
        self.error.get_or_insert_with(|| input_error!("line {number}: {fault}"));
    }

    fn read(&mut self, mut line: &str, number: usize) {
        self.follows_tag = false;
        if self.open_comment.is_some() {
            return self.read_items(line, number);
        }
        line = line.trim_start();
        if self.record.line == 0 && !is_blank_or_comment(line) {
            self.record.line = number;
        }
        while line.starts_with('[') {
            let Some(tag) = split_tag(line) else {
                let found = quoted(line.trim_end());
                return self.fail(number, &format!("expected a tag such as [Game \"name\"], found {found}"));
            };
            self.names.insert(tag.name.to_lowercase());
            self.record.tags.push((tag.name.to_owned(), tag.value));
            (line, self.follows_tag) = (tag.rest.trim_start(), true);
        }
        if let Some(text) = line.strip_prefix('%') {
            self.follows_word = false;
            self.tree.push_comment(Comment::line(text), number);
        } else if !line.starts_with('#') {
            self.read_items(line, number);
        }
    }

    fn read_items(&mut self, mut rest: &str, number: usize) {
        loop {
            if let Some((mut text, first)) = self.open_comment.take() {
                let Some((inside, after)) = rest.split_once('}') else {
                    text.extend([rest, "\n"]);
                    self.open_comment = Some((text, first));
                    return;
                };
                self.tree.push_comment(Comment::new(&(text + inside)), first);
                rest = after;
            }
            rest = rest.trim_start();
            if rest.is_empty() {
                return;
            }
            rest = self.read_item(rest, number);
        }
    }

    /// Reads the item that a text begins with, and gives the rest.
    fn read_item<'a>(&mut self, text: &'a str, line: usize) -> &'a str {
        let follows_word = std::mem::take(&mut self.follows_word);
        let place = Place { line, ..Place::default() };
        if let Some(rest) = text.strip_prefix('{') {
            self.open_comment = Some((String::new(), line));
            return rest;
        }
        if self.tree.is_in_variation()
            && let Some((text, rest)) = split_quoted(text)
        {
            self.tree.push_move(Node { is_unplayable: true, place, ..Node::new(text) });
            return rest;
        }
        let end = text.find(|letter: char| letter.is_whitespace() || letter == '{');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        let mark = word.strip_prefix('$').and_then(|text| Mark::parse(word).or_else(|| Mark::parse(text)));
        match (word, mark) {
            (_, Some(mark)) => self.tree.push_mark(mark, line),
            ("(", _) => self.tree.open_variation(line),
            (")", _) if self.tree.close_variation() => {}
            (")", _) => self.fail(line, "nothing is open for this ) to close"),
            _ => self.push_word(word, place, follows_word),
        }
        rest
    }

    /// The words between two annotations stay together, for their game to split. A line break ends them where
    /// it cannot be inside a move, so that an illegal move is reported with its own line.
    fn push_word(&mut self, word: &str, place: Place, follows_word: bool) {
        self.follows_word = true;
        self.has_commas |= word.contains(',');
        let goes_on = |last: &Node| {
            let may_be_step = last.text.rsplit(' ').next().is_some_and(|it| it.contains(['/', '-']));
            last.place.line == place.line || !last.text.ends_with(',') && may_be_step
        };
        match self.tree.last_move() {
            Some(last) if follows_word && goes_on(last) => last.text.extend([" ", word]),
            _ => self.tree.push_move(Node { place, ..Node::new(word) }),
        }
    }

    fn finish(self) -> Result<Record> {
        let RecordBuilder { mut record, tree, error, open_comment, has_commas, .. } = self;
        let unclosed = |(_, number)| input_error!("line {number}: a comment is not closed with }}");
        if let Some(error) = error.or(open_comment.map(unclosed)) {
            return Err(error);
        }
        if let (Some(text), None) = (record.tag("Payoffs"), record.payoffs()) {
            record.warnings.push(format!("the Payoffs {} are not numbers such as 1 -1", quoted(text)));
        }
        record.moves = tree.finish()?;
        if has_commas {
            record.moves.change_lines(&mut split_only_at_commas);
        }
        Ok(record)
    }
}

/// Joins the words of a move that a line break has parted, and gives each list a comma so that its spaces part nothing.
fn split_only_at_commas(line: &mut Line) {
    line.moves.dedup_by(|next, last| {
        let is_parted = !last.text.ends_with(',') && last.annotations.is_empty();
        let joins = is_parted && !last.is_unplayable && !next.is_unplayable;
        if joins {
            last.text.extend([" ", &next.text]);
            last.annotations = std::mem::take(&mut next.annotations);
        }
        joins
    });
    let lists = line.moves.iter_mut().filter(|node| !node.is_unplayable && !node.text.contains(','));
    lists.for_each(|node| node.text.push(','));
}

/// The text in the double quotes that a text begins with, and the rest.
fn split_quoted(text: &str) -> Option<(String, &str)> {
    let (inside, mut is_escaped) = (text.strip_prefix('"')?, false);
    let end = inside.find(|letter: char| {
        let ends = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    })?;
    Some((unescape(&inside[..end]), &inside[end + 1..]))
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tags.iter().try_for_each(|(name, value)| formatter.write_str(&write_tag(name, value)))?;
        match wrap(&words(&self.moves, Syntax::Own, 0), WIDTH) {
            moves if moves.is_empty() => writeln!(formatter),
            moves => writeln!(formatter, "\n{moves}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_read_back_as_it_was_written() {
        let tags = vec![("Player1".to_owned(), r#"best:name="A \ ]B""#.to_owned())];
        let record = Record { tags, moves: Line::of(["8/5 6/5"; 40]), ..Record::default() };
        assert!(record.to_string().lines().all(|line| line.len() <= WIDTH));
        let again = Record::parse(&record.to_string()).unwrap();
        assert_eq!(again.tags, record.tags);
        assert_eq!(again.moves.text().trim_end_matches(','), ["8/5 6/5"; 40].join(", "));
    }

    #[test]
    fn a_comment_may_span_lines_and_hold_brackets() {
        assert_eq!(Record::parse("# note\n4{one\n[two]}5\n").unwrap().moves.to_string(), "4 {one\n[two]} 5");
    }

    #[test]
    fn marks_variations_and_what_cannot_be_played_are_read_as_they_are_written() {
        let text = "{first} a $! $14 {b} ( {c} d ( e ) \"2... \\\"f\\\"\" ) {g}\n% h }\ni(2)";
        assert_eq!(Line::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn a_broken_record_is_refused_with_its_line() {
        for (text, message) in [
            ("\n[Game othello]", "line 2: expected a tag"),
            ("[", "line 1: expected a tag"),
            ("4 {oops\n5", "line 1: a comment is not closed"),
            ("4\n( 5", "line 2: a variation is not closed"),
            ("4 )", "line 1: nothing is open"),
            ("[Game \"a\"]\n4\n[Game \"b\"]", "line 3: a second game"),
        ] {
            assert!(Record::parse(text).unwrap_err().to_string().starts_with(message), "{text}");
        }
    }

    #[test]
    fn titles_gaps_and_comments_leave_a_record_as_it_is() {
        let essence = |record: Result<Record>| record.map(|it| (it.tags, it.moves.text(), it.warnings));
        let plain = essence(Record::parse("[Game \"a\"]\n[Position \"b\"]\n\n4 5 6\n"));
        for text in [
            "Club games\n=====\n\n[Game \"a\"]\n[Position \"b\"]\n4 5 6",
            "{from the club}\n[Game \"a\"]\n\n# a note\n[Position \"b\"]  \n4 5 6",
            "[Game \"a\"] [ Position \"b\" ] {both}\n4 5 6",
            "[Game \"a\"]\n[Position \"b\"]\n4 {as in\n[Event \"c\"]\n# 1} 5 {d} 6",
        ] {
            assert_eq!(essence(Record::parse(text)), plain, "{text}");
            assert!(Record::parse_all(text.into()).into_iter().map(essence).eq([plain.clone()]), "{text}");
        }
    }

    #[test]
    fn a_game_without_moves_and_one_with_an_open_comment_end_at_the_next() {
        let games = Record::parse_all("[Game \"a\"]\n\n[Game \"b\"]\n4 {oops\n[Game \"c\"]\n5".into());
        assert_eq!(Vec::from_iter(games.iter().map(Result::is_ok)), [true, false, true]);
    }

    #[test]
    fn a_title_above_lines_of_moves_is_no_game_and_is_warned_of_if_it_has_a_digit() {
        let read = |text: &str| {
            Vec::from_iter(
                Record::parse_all(text.into()).into_iter().flatten().map(|it| (it.moves.text(), it.warnings)),
            )
        };
        assert_eq!(read("moves,result\n{a note}\n44\n\n45"), read("44\n45"));
        assert_eq!(read("2024 Open\n44")[0].1, ["line 1: '2024 Open' is passed over as a title"]);
        for text in ["6 enter\n44", "x 4 5\n44", "44\nnonsense", "sheer\nnonsense"] {
            assert_eq!(read(text).len(), 2, "{text}");
        }
    }

    #[test]
    fn payoffs_that_are_not_numbers_are_warned_of() {
        assert!(Record::parse("[Payoffs \"1-0\"]").unwrap().warnings[0].contains("not numbers"));
    }
}
