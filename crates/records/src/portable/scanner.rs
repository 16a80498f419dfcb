//! Cutting a file into games. A fault spoils only the game that it is in.

use plyforge_core::{InputError, Result, input_error, quoted};

use super::game::{PortableGame, split_number};
use crate::result::{is_dash, normalised};
use crate::tag::split_tag;
use crate::title::{is_title, title_warning};
use crate::tree_builder::TreeBuilder;
use crate::{Comment, Mark, Node, Passage, Place};

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "1/2", "*"];
const DELIMITERS: [char; 9] = ['[', ']', '{', '}', '(', ')', ';', '$', ','];
/// No game has more tags, so looking one up stays cheap.
const MOST_TAGS: usize = 256;
/// The tags that a game passes on to one that a setup begins, unless they are longer than PGN allows.
const LASTING_TAGS: [&str; 11] =
    ["Event", "Site", "Date", "Round", "White", "Black", "P1", "P2", "Result", "GameType", "Variant"];
const LONGEST_VALUE: usize = 255;

pub(super) fn is_result(word: &str, more: &[&str]) -> bool {
    let is_listed = |word: &str| RESULTS.contains(&word) || more.contains(&word);
    let is_unusual = word.starts_with("0.5") || !word.is_ascii();
    is_listed(word) || is_unusual && is_listed(&normalised(word))
}

/// The game that is being read.
#[derive(Default)]
struct CurrentGame {
    game: PortableGame,
    error: Option<InputError>,
    /// Whether anything has followed its tags.
    has_body: bool,
    tree: TreeBuilder,
    /// The last move number of the main line, and that of a variation.
    number: Option<u32>,
    variation_number: Option<u32>,
    /// A variation's move number that no move has followed yet, as it was written.
    loose_number: String,
    last_tag_line: usize,
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    last_word_line: usize,
    /// The line of the last result, or the last line of the comments after it.
    result_line: Option<usize>,
    results: &'a [&'a str],
    current: CurrentGame,
    games: Vec<Result<PortableGame>>,
    /// Warnings that wait for a game to go with.
    warnings: Vec<String>,
    /// The first title, which stands for a game if the text has no other.
    title: Option<PortableGame>,
    /// Until no more than this much text is left, the braces are known not to balance.
    unbalanced_until: usize,
}

pub(super) fn scan(passage: Passage, results: &[&str]) -> Vec<Result<PortableGame>> {
    let Passage { text: rest, line, .. } = passage;
    let mut scanner = Scanner { rest, line, results, unbalanced_until: usize::MAX, ..Scanner::default() };
    while let Some(letter) = scanner.rest.chars().next() {
        scanner.read(letter);
    }
    scanner.end_game();
    if let (Ok(left), Some(Ok(last))) = (scanner.current.tree.finish(), scanner.games.last_mut()) {
        last.moves.last_annotations().append(left.before);
    }
    if scanner.games.is_empty() { Vec::from_iter(scanner.title.map(Ok)) } else { scanner.games }
}

/// Whether the text begins with a tag's name and its opening quote.
fn is_tag(text: &str) -> bool {
    let name = text.strip_prefix('[').filter(|name| name.starts_with(char::is_alphabetic));
    let after =
        name.map(|name| name.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_'));
    after.is_some_and(|after| after.trim_start_matches([' ', '\t']).starts_with('"'))
}

impl<'a> Scanner<'a> {
    fn read(&mut self, letter: char) {
        match letter {
            '[' => self.tag(),
            '{' => self.comment(),
            ';' | '%' => self.line_comment(),
            '#' if self.line > self.last_word_line => _ = self.until(|letter| letter == '\n'),
            '(' => self.open_bracket(),
            ')' if self.current.tree.is_in_variation() => self.close_variation(),
            ')' | '}' | ']' => {
                self.current.game.warn(self.line, &format!("nothing is open for this {letter} to close"));
                self.pass(1);
            }
            '$' => self.glyph(),
            '/' if self.rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("/FEN")) => self.setup(),
            // Files that were joined have end marks and byte order marks inside.
            ',' | '\u{1a}' | '\u{feff}' => _ = self.pass(letter.len_utf8()),
            _ if letter.is_whitespace() => _ = self.until(|letter| !letter.is_whitespace()),
            _ => self.word(),
        }
    }

    /// Passes some bytes, and gives them with the line that they begin on.
    fn pass(&mut self, bytes: usize) -> (&'a str, usize) {
        let (text, rest) = self.rest.split_at(bytes);
        let line = self.line;
        self.rest = rest;
        self.line += text.bytes().filter(|&byte| byte == b'\n').count();
        (text, line)
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> (&'a str, usize) {
        self.pass(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn begin(&mut self, line: usize) {
        if self.current.game.line == 0 {
            self.current.game.line = line;
        }
    }

    fn fail(&mut self, line: usize, fault: &str) {
        self.begin(line);
        self.current.error.get_or_insert(input_error!("line {line}: {fault}"));
    }

    fn words(&self) -> &[Node] {
        &self.current.tree.main_line().moves
    }

    fn end_game(&mut self) {
        let CurrentGame { mut game, mut error, tree, number, .. } = std::mem::take(&mut self.current);
        match tree.finish() {
            Ok(moves) => game.moves = moves,
            Err(fault) => _ = error.get_or_insert(fault),
        }
        let (is_loose, first) = (game.tags.is_empty() && error.is_none(), game.moves.moves.first());
        let is_unnumbered = is_loose && first.is_some_and(|word| word.place.number.is_none());
        let title = is_unnumbered.then(|| game.moves.text()).filter(|text| is_title(text));
        if is_loose && (title.is_some() || first.is_none() && game.ending.is_none() && number.is_none()) {
            // The comments around a title go with the next game.
            let mut comments = std::mem::take(&mut game.moves.before.comments);
            comments.extend(game.moves.moves.iter().flat_map(|word| word.annotations.comments.clone()));
            self.current.tree = TreeBuilder::after(comments);
            match title {
                Some(title) => {
                    self.warnings.extend(title_warning(&title, game.line));
                    self.title.get_or_insert(game);
                }
                None => self.warnings.append(&mut game.warnings),
            }
        } else {
            self.games.push(error.map_or(Ok(game), Err));
        }
        if let Some(Ok(last)) = self.games.last_mut() {
            last.warnings.append(&mut self.warnings);
        }
    }

    /// A comment that follows a result, with no blank line between, belongs to the game that has ended.
    fn push_comment(&mut self, comment: Comment, line: usize) {
        let follows_result = self.current.game.line == 0 && self.result_line.is_some_and(|it| line <= it + 1);
        match self.games.last_mut() {
            Some(Ok(last)) if follows_result && !comment.text().is_empty() => {
                last.moves.last_annotations().push_comment(comment);
                self.result_line = Some(self.line);
            }
            _ => self.current.tree.push_comment(comment, line),
        }
    }

    fn line_comment(&mut self) {
        let (text, line) = self.until(|letter| letter == '\n');
        self.push_comment(Comment::line(&text[1..]), line);
    }

    fn glyph(&mut self) {
        let digits = self.rest[1..].find(|letter: char| !letter.is_ascii_digit());
        let (text, line) = self.pass(digits.map_or(self.rest.len(), |digits| digits + 1));
        Mark::parse(text).into_iter().for_each(|mark| self.current.tree.push_mark(mark, line));
    }

    /// The bracket of a variation, or of a mark such as `(!)`.
    fn open_bracket(&mut self) {
        let inside = self.rest[1..].find(|letter| !matches!(letter, '!' | '?')).unwrap_or(0);
        match self.rest.get(..inside + 2).and_then(Mark::parse) {
            Some(mark) => {
                self.current.tree.push_mark(mark, self.line);
                self.pass(inside + 2);
            }
            None => {
                self.current.tree.open_variation(self.line);
                self.pass(1);
            }
        }
    }

    fn close_variation(&mut self) {
        let written = std::mem::take(&mut self.current.loose_number);
        if !written.is_empty() {
            self.push_unplayable(written.trim_end());
        }
        self.current.tree.close_variation();
        self.pass(1);
    }

    fn push_unplayable(&mut self, text: &str) {
        let place = Place { line: self.line, ..Place::default() };
        self.current.tree.push_move(Node { is_unplayable: true, place, ..Node::new(text) });
    }

    fn tag(&mut self) {
        let line = self.line;
        let Some(tag) = split_tag(self.rest) else {
            let text = self.until(|letter| letter == '\n').0.trim();
            if self.current.has_body && text.contains('"') {
                self.end_game();
            }
            self.current.last_tag_line = line;
            return self
                .fail(line, &format!("expected a tag such as [Event \"name\"], found {}", quoted(text)));
        };
        let is_repeated = self.current.game.tag(tag.name).is_some()
            && (line > self.current.last_tag_line + 1
                || self.current.game.tags[0].0.eq_ignore_ascii_case(tag.name));
        if is_repeated || self.current.has_body {
            self.end_game();
        }
        self.begin(line);
        self.pass(self.rest.len() - tag.rest.len());
        self.current.last_tag_line = self.line;
        let game = &mut self.current.game;
        if game.tags.len() >= MOST_TAGS {
            return self.fail(line, &format!("the game has more than {MOST_TAGS} tags"));
        }
        if tag.is_sloppy {
            let name = quoted(tag.name);
            game.warn(line, &format!("a quote in the tag {name} is not escaped as it should be"));
        }
        game.tag_lines.push((tag.name.to_owned(), line));
        game.tags.push((tag.name.to_owned(), tag.value));
    }

    /// A comment ends at the first `}` or, if it holds others, where they all close. It does not run
    /// into the tags of another game.
    fn comment(&mut self) {
        let (text, line) = (self.rest, self.line);
        let (mut depth, mut first_close, mut end) = (0, None, text.len());
        let may_nest = text.len() <= self.unbalanced_until;
        for (at, sign) in text.match_indices(['{', '}', '[']) {
            match sign {
                "{" => depth += 1,
                "}" => (depth, first_close) = (depth - 1, first_close.or(Some(at))),
                _ if text[..at].ends_with('\n') && is_tag(&text[at..]) => {
                    end = at;
                    break;
                }
                _ => {}
            }
            if depth == 0 {
                if first_close != Some(at) {
                    self.current.game.warn(line, "comments are nested, which the format does not allow");
                }
                first_close = Some(at);
                break;
            }
            if first_close.is_some() && !may_nest {
                break;
            }
        }
        if depth > 0 && may_nest {
            self.unbalanced_until = text.len() - end;
        }
        if depth > 0 && first_close.is_some() {
            self.current.game.warn(line, "a comment holds a {, so a } may be missing");
        }
        if first_close.is_none() {
            self.fail(line, "a comment is not closed with }");
            self.current.has_body = true;
        }
        self.pass(first_close.map_or(end, |at| at + 1));
        if let Some(close) = first_close {
            self.push_comment(Comment::new(&text[1..close]), line);
        }
    }

    /// PDN's `/FEN "..."/`. After moves, it begins another game between the same players.
    fn setup(&mut self) {
        self.pass(1);
        let (text, line) = self.until(|letter| letter == '/' || letter == '\n');
        self.pass(usize::from(self.rest.starts_with('/')));
        let Some(fen) = text.split('"').nth(1) else {
            return self.fail(line, "a setup is written /FEN \"...\"/");
        };
        if self.current.tree.is_in_variation() {
            return self.push_unplayable(&format!("/FEN \"{fen}\"/"));
        }
        if !self.words().is_empty() {
            let lasting = |name: &str| {
                let value = self.current.game.tag(name).filter(|value| value.len() <= LONGEST_VALUE)?;
                Some((name.to_owned(), value.to_owned()))
            };
            let tags = LASTING_TAGS.into_iter().filter_map(lasting).collect();
            self.current.game.take("Result");
            self.end_game();
            self.current.game.tags = tags;
            self.current.game.warn(line, "the moves after this setup are read as a game of their own");
        }
        self.begin(line);
        self.current.has_body = true;
        self.current.game.take("FEN");
        self.current.game.tags.insert(0, ("FEN".to_owned(), fen.to_owned()));
    }

    /// The result that this word is or, as in `1 - 0`, begins.
    fn result(&mut self, word: &str) -> Option<String> {
        let past_dash =
            self.rest.strip_prefix(' ').and_then(|it| it.strip_prefix(is_dash)?.strip_prefix(' '));
        if let Some(rest) = past_dash {
            let second = rest.split(char::is_whitespace).next().unwrap_or_default();
            let spaced = format!("{word}-{second}");
            if is_result(&spaced, self.results) {
                self.pass(self.rest.len() - rest.len() + second.len());
                return Some(normalised(&spaced));
            }
        }
        is_result(word, self.results).then(|| normalised(word))
    }

    /// Takes a move number. One that is too high tells of moves that are lost, and one that is too low
    /// of games that have run together.
    fn count(&mut self, number: u32, line: usize) {
        let CurrentGame { game, tree, number: last, .. } = &mut self.current;
        let first = || game.tag("FEN").is_none().then_some(tree.main_line().moves.len() as u32 / 2);
        match last.replace(number).or_else(first) {
            Some(last) if number > last.saturating_add(1) => {
                game.warn(line, &format!("moves are missing before move {number}"));
            }
            Some(last) if number < last => game.warn(line, &format!("move {number} comes after move {last}")),
            _ => {}
        }
    }

    fn word(&mut self) {
        let (word, line) = self.until(|letter| letter.is_whitespace() || DELIMITERS.contains(&letter));
        let begins_line = std::mem::replace(&mut self.last_word_line, line) < line;
        let (number, text) = if is_result(word, self.results) { (None, word) } else { split_number(word) };
        if self.current.tree.is_in_variation() {
            return self.variation_word(word, number, text, line);
        }
        let result = self.result(text);
        if let Some(number) = number {
            // Without tags, each line that begins again at the first move is a game.
            let is_first = number == 1 && !word.starts_with("1..");
            if is_first && begins_line && self.current.game.tags.is_empty() && !self.words().is_empty() {
                self.end_game();
            }
            self.count(number, line);
        }
        let is_number = |word: &Node| word.text.len() < 4 && word.text.parse::<u32>().is_ok();
        if word == "." && !self.words().last().is_some_and(is_number) {
            self.current.game.warn(line, "a dot stands alone");
        }
        if let Some(result) = result {
            let last = self.words().last().and_then(|word| word.place.number);
            if let Some(number) = self.current.number.filter(|&number| Some(number) != last) {
                self.current.game.warn(line, &format!("move {number} is missing after its number"));
            }
            // A second mark after a result belongs to no game.
            if self.current.game.line > 0 || self.games.is_empty() {
                self.begin(line);
                self.current.game.ending = Some(result);
                self.end_game();
            }
            self.result_line = Some(line);
            return;
        }
        self.begin(line);
        self.current.has_body = true;
        let (name, marks) = Mark::split(text);
        if is_move(name) {
            let place = Place { line, number: self.current.number, written: String::new() };
            self.current.tree.push_move(Node { place, ..Node::new(name) });
        }
        marks.into_iter().for_each(|mark| self.current.tree.push_mark(mark, line));
    }

    /// Brackets may hold prose as well as moves, so a word there also keeps the way that it was written.
    fn variation_word(&mut self, word: &str, number: Option<u32>, text: &str, line: usize) {
        let CurrentGame { tree, variation_number, loose_number, .. } = &mut self.current;
        *variation_number = number.or(*variation_number);
        let (name, marks) = if text == "*" { (text, Vec::new()) } else { Mark::split(text) };
        if text.is_empty() {
            loose_number.extend([word, " "]);
        } else if is_move(name) {
            let comma = if self.rest.starts_with(',') && marks.is_empty() { "," } else { "" };
            let written = std::mem::take(loose_number) + &word[..word.len() - text.len()] + name + comma;
            tree.push_move(Node {
                place: Place { line, number: *variation_number, written },
                ..Node::new(name)
            });
        }
        marks.into_iter().for_each(|mark| tree.push_mark(mark, line));
    }
}

/// Whether a word is more than a rule across the page, or the note on a capture in passing.
fn is_move(word: &str) -> bool {
    let is_rule = word.chars().all(|letter| "#+-=/".contains(letter)) && !["-", "--"].contains(&word);
    !is_rule && !["e.p.", "e.p", "ep"].contains(&word.trim_end_matches(['+', '#']))
}
