//! Cutting a file into games. A fault spoils only the game that it is in.

use plyforge_core::{InputError, quoted};

use super::{PortableGame, Word, split_number};
use crate::Passage;
use crate::record::split_tag;
use crate::title::{doubt, is_title};

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "1/2", "*"];
const DELIMITERS: [char; 9] = ['[', ']', '{', '}', '(', ')', ';', '$', ','];
/// No game has more tags, so looking one up stays cheap.
const MOST_TAGS: usize = 256;
/// The tags that a game passes on to one that a setup begins, unless they are longer than PGN allows.
const LASTING_TAGS: [&str; 11] =
    ["Event", "Site", "Date", "Round", "White", "Black", "P1", "P2", "Result", "GameType", "Variant"];
const LONGEST_VALUE: usize = 255;

pub(super) fn is_result(word: &str, more: &[&str]) -> bool {
    RESULTS.contains(&word) || more.contains(&word)
}

/// The game that is being read.
#[derive(Default)]
struct Draft {
    game: PortableGame,
    error: Option<InputError>,
    /// Whether anything has followed its tags.
    has_body: bool,
    /// The lines of the variations that are open.
    variations: Vec<usize>,
    number: Option<u32>,
    last_tag_line: usize,
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    last_word_line: usize,
    results: &'a [&'a str],
    draft: Draft,
    games: Vec<Result<PortableGame, InputError>>,
    /// Warnings that wait for a game to go with.
    warnings: Vec<String>,
    /// The first title, which stands for a game if the text has no other.
    title: Option<PortableGame>,
    /// Until no more than this much text is left, the braces are known not to balance.
    unbalanced_until: usize,
}

pub(super) fn scan(passage: Passage, results: &[&str]) -> Vec<Result<PortableGame, InputError>> {
    let mut scanner = Scanner {
        rest: passage.text,
        line: passage.line,
        last_word_line: 0,
        results,
        draft: Draft::default(),
        games: Vec::new(),
        warnings: Vec::new(),
        title: None,
        unbalanced_until: usize::MAX,
    };
    while let Some(letter) = scanner.rest.chars().next() {
        scanner.read(letter);
    }
    scanner.end_game();
    if scanner.games.is_empty() { Vec::from_iter(scanner.title.map(Ok)) } else { scanner.games }
}

/// Whether the text begins with a tag's name and its opening quote.
fn is_tag(text: &str) -> bool {
    let name = text.strip_prefix('[').filter(|name| name.starts_with(char::is_alphabetic));
    name.is_some_and(|name| {
        name.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_')
            .trim_start_matches([' ', '\t'])
            .starts_with('"')
    })
}

impl<'a> Scanner<'a> {
    fn read(&mut self, letter: char) {
        match letter {
            '[' => self.tag(),
            '{' => self.comment(),
            ';' | '%' => _ = self.until(|letter| letter == '\n'),
            '#' if self.line > self.last_word_line => _ = self.until(|letter| letter == '\n'),
            '(' => {
                self.draft.variations.push(self.line);
                self.pass(1);
            }
            ')' if self.draft.variations.pop().is_some() => _ = self.pass(1),
            ')' | '}' | ']' => {
                self.draft.game.warn(self.line, &format!("nothing is open for this {letter} to close"));
                self.pass(1);
            }
            '$' => {
                self.pass(1);
                self.until(|letter| !letter.is_ascii_digit());
            }
            '/' if self.rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("/FEN")) => self.setup(),
            // Files that were joined have end marks and byte order marks inside.
            ',' | '\u{1a}' | '\u{feff}' => _ = self.pass(letter.len_utf8()),
            _ if letter.is_whitespace() => _ = self.until(|letter| !letter.is_whitespace()),
            _ => self.word(),
        }
    }

    /// Passes some bytes, and gives them with the line that they begin on.
    fn pass(&mut self, bytes: usize) -> (&'a str, usize) {
        let ((text, rest), line) = (self.rest.split_at(bytes), self.line);
        (self.rest, self.line) = (rest, line + text.bytes().filter(|&byte| byte == b'\n').count());
        (text, line)
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> (&'a str, usize) {
        self.pass(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn begin(&mut self, line: usize) {
        if self.draft.game.line == 0 {
            self.draft.game.line = line;
        }
    }

    fn fail(&mut self, line: usize, fault: &str) {
        self.begin(line);
        self.draft.error.get_or_insert(InputError::new(format!("line {line}: {fault}")));
    }

    fn end_game(&mut self) {
        if let Some(&line) = self.draft.variations.first() {
            self.fail(line, "a variation is not closed with )");
        }
        let Draft { mut game, error, number, .. } = std::mem::take(&mut self.draft);
        let is_loose = game.tags.is_empty() && error.is_none();
        let is_unnumbered = is_loose && game.words.first().is_some_and(|word| word.number.is_none());
        let title = is_unnumbered.then(|| game.moves()).filter(|text| is_title(text));
        if let Some(title) = title {
            self.warnings.extend(doubt(&title, game.line));
            self.title.get_or_insert(game);
        } else if is_loose && game.words.is_empty() && game.ending.is_none() && number.is_none() {
            self.warnings.append(&mut game.warnings);
        } else {
            self.games.push(error.map_or(Ok(game), Err));
        }
        if let Some(Ok(last)) = self.games.last_mut() {
            last.warnings.append(&mut self.warnings);
        }
    }

    fn tag(&mut self) {
        let line = self.line;
        let Some(tag) = split_tag(self.rest) else {
            let text = self.until(|letter| letter == '\n').0.trim();
            if self.draft.has_body && text.contains('"') {
                self.end_game();
            }
            self.draft.last_tag_line = line;
            return self
                .fail(line, &format!("expected a tag such as [Event \"name\"], found {}", quoted(text)));
        };
        let is_repeated = self.draft.game.tag(tag.name).is_some()
            && (line > self.draft.last_tag_line + 1
                || self.draft.game.tags[0].0.eq_ignore_ascii_case(tag.name));
        if is_repeated || self.draft.has_body {
            self.end_game();
        }
        self.begin(line);
        self.pass(self.rest.len() - tag.rest.len());
        self.draft.last_tag_line = self.line;
        let game = &mut self.draft.game;
        if game.tags.len() >= MOST_TAGS {
            return self.fail(line, &format!("the game has more than {MOST_TAGS} tags"));
        }
        if tag.is_sloppy {
            game.warn(
                line,
                &format!("a quote in the tag {} is not escaped as it should be", quoted(tag.name)),
            );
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
                    self.draft.game.warn(line, "comments are nested, which the format does not allow");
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
            self.draft.game.warn(line, "a comment holds a {, so a } may be missing");
        }
        if first_close.is_none() {
            self.fail(line, "a comment is not closed with }");
            self.draft.has_body = true;
        }
        self.pass(first_close.map_or(end, |at| at + 1));
    }

    /// PDN's `/FEN "..."/`. After moves, it begins another game between the same players.
    fn setup(&mut self) {
        self.pass(1);
        let (text, line) = self.until(|letter| letter == '/' || letter == '\n');
        self.pass(usize::from(self.rest.starts_with('/')));
        let Some(fen) = text.split('"').nth(1) else {
            return self.fail(line, "a setup is written /FEN \"...\"/");
        };
        if !self.draft.variations.is_empty() {
            return;
        }
        if !self.draft.game.words.is_empty() {
            let lasting = |name: &str| {
                let value = self.draft.game.tag(name).filter(|value| value.len() <= LONGEST_VALUE)?;
                Some((name.to_owned(), value.to_owned()))
            };
            let tags = LASTING_TAGS.into_iter().filter_map(lasting).collect();
            self.draft.game.take("Result");
            self.end_game();
            self.draft.game.tags = tags;
            self.draft.game.warn(line, "the moves after this setup are read as a game of their own");
        }
        self.begin(line);
        self.draft.has_body = true;
        self.draft.game.take("FEN");
        self.draft.game.tags.insert(0, ("FEN".to_owned(), fen.to_owned()));
    }

    /// The result that this word is or, as in `1 - 0`, begins.
    fn result(&mut self, word: &str) -> Option<String> {
        let after = self.rest.strip_prefix(" - ").and_then(|rest| rest.split(char::is_whitespace).next());
        let spaced = after.map(|after| format!("{word}-{after}")).filter(|it| is_result(it, self.results));
        self.pass(spaced.as_ref().map_or(0, |result| result.len() - word.len() + 2));
        spaced.or_else(|| Some(word.replace('–', "-")).filter(|word| is_result(word, self.results)))
    }

    /// Takes a move number. One that is too high tells of moves that are lost, and one that is too low
    /// of games that have run together.
    fn count(&mut self, number: u32, line: usize) {
        let Draft { game, number: last, .. } = &mut self.draft;
        let first = || game.tag("FEN").is_none().then_some(game.words.len() as u32 / 2);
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
        if !self.draft.variations.is_empty() {
            return;
        }
        let begins_line = std::mem::replace(&mut self.last_word_line, line) < line;
        let (number, text) = split_number(word);
        let result = self.result(text);
        if let Some(number) = number {
            // Without tags, each line that begins again at the first move is a game.
            let is_first = number == 1 && !word.starts_with("1..");
            if is_first && begins_line && self.draft.game.tags.is_empty() && !self.draft.game.words.is_empty()
            {
                self.end_game();
            }
            self.count(number, line);
        }
        let is_number = |word: &Word| word.text.len() < 4 && word.text.parse::<u32>().is_ok();
        if word == "." && !self.draft.game.words.last().is_some_and(is_number) {
            self.draft.game.warn(line, "a dot stands alone");
        }
        if let Some(result) = result {
            let last = self.draft.game.words.last().and_then(|word| word.number);
            if let Some(number) = self.draft.number.filter(|&number| Some(number) != last) {
                self.draft.game.warn(line, &format!("move {number} is missing after its number"));
            }
            // A second mark after a result belongs to no game.
            if self.draft.game.line > 0 || self.games.is_empty() {
                self.begin(line);
                self.draft.game.ending = Some(result);
                self.end_game();
            }
            return;
        }
        self.begin(line);
        self.draft.has_body = true;
        // Marks of strength and of who is better are no moves, nor is the note on a capture in passing.
        let text = text.trim_end_matches(['!', '?', '*']);
        let is_mark =
            text.chars().all(|letter| "#+-=/±∓⩲⩱∞".contains(letter)) && !["-", "--"].contains(&text);
        if !is_mark && !["e.p.", "e.p", "ep"].contains(&text.trim_end_matches(['+', '#'])) {
            self.draft.game.words.push(Word { text: text.to_owned(), line, number: self.draft.number });
        }
    }
}
