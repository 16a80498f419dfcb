//! Cutting a file into games. A fault spoils only the game that it is in.

use plyforge_core::{InputError, Result, input_error, quoted};

use super::{PortableGame, Word, split_number};
use crate::record::split_tag;
use crate::title::{is_blank_or_comment, is_title, past_titles, title_warning};
use crate::{LineBreak, Passage};

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "1/2", "*"];
const DELIMITERS: [char; 9] = ['[', ']', '{', '}', '(', ')', ';', '$', ','];
/// No game has more tags, so looking one up stays cheap.
const MOST_TAGS: usize = 256;
/// The tags that a game passes on to one that a setup begins, unless they are longer than PGN allows.
const LASTING_TAGS: [&str; 11] =
    ["Event", "Site", "Date", "Round", "White", "Black", "P1", "P2", "Result", "GameType", "Variant"];
const LONGEST_VALUE: usize = 255;

fn is_result(word: &str, more: &[&str]) -> bool {
    RESULTS.contains(&word) || more.contains(&word)
}

/// The game that is being read.
#[derive(Default)]
struct CurrentGame {
    game: PortableGame,
    error: Option<InputError>,
    /// Whether anything has followed its tags.
    has_body: bool,
    /// The lines of the variations that are open.
    variations: Vec<usize>,
    number: Option<u32>,
    last_tag_line: usize,
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    last_word_line: usize,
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

impl PortableGame {
    /// The games of a text, unless that is our own records or bare lines of moves. `results` can end
    /// a game, as those of chess do.
    ///
    /// ```
    /// # use plyforge_records::PortableGame;
    /// let games = PortableGame::read_all("1. e4 {best by test} (1. d4) 1... e5!? 1-0", &[]).unwrap();
    /// assert_eq!(games[0].as_ref().unwrap().words[1].text, "e5");
    /// ```
    pub fn read_all<'a>(
        passage: impl Into<Passage<'a>>,
        results: &[&str],
    ) -> Option<Vec<Result<PortableGame>>> {
        let passage = passage.into();
        let (lines, _) = past_titles(passage.beginning.into());
        let lines = lines.map(|(line, _)| line).filter(|line| !is_blank_or_comment(line));
        let is_bare = |line: &str| {
            !line.contains(['[', '{', '(', '.', '*', ';', '/'])
                && line.split_whitespace().all(|word| !is_result(word, results))
        };
        (!is_ours(lines.clone()) && !lines.clone().all(is_bare)).then(|| scan(passage, results))
    }

    /// Whether a game begins at a line break: with its tags or, in a file without any, with its first move.
    pub fn begins(line_break: &LineBreak) -> bool {
        let follows_result = line_break.before.rsplit(' ').next().is_some_and(|word| is_result(word, &[]));
        let is_first_move = line_break.after.starts_with("1.") && !line_break.after.starts_with("1..");
        line_break.is_before_tags() || line_break.first_tag.is_none() && (is_first_move || follows_result)
    }
}

/// Whether these lines begin with one of our own records, which names a game's spec or a `Position`.
/// Other programs' `Game` tags hold a number or a title.
fn is_ours<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let first_tags = lines.skip_while(|line| !line.starts_with('[')).map_while(split_tag);
    let tags =
        first_tags.flat_map(|tag| std::iter::successors(Some(tag), |tag| split_tag(tag.rest.trim_start())));
    tags.enumerate().any(|(index, tag)| {
        let name = tag.value.split(':').next().unwrap_or_default();
        let is_spec = name
            .starts_with(|letter: char| letter.is_lowercase() || index == 0 && letter.is_alphabetic())
            && !name.contains(' ');
        tag.name.eq_ignore_ascii_case("Game") && is_spec
            || index == 0 && tag.name.eq_ignore_ascii_case("Position")
    })
}

fn scan(passage: Passage, results: &[&str]) -> Vec<Result<PortableGame>> {
    let Passage { text: rest, line, .. } = passage;
    let mut scanner = Scanner { rest, line, results, unbalanced_until: usize::MAX, ..Scanner::default() };
    while let Some(letter) = scanner.rest.chars().next() {
        scanner.read(letter);
    }
    scanner.end_game();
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
            ';' | '%' => _ = self.until(|letter| letter == '\n'),
            '#' if self.line > self.last_word_line => _ = self.until(|letter| letter == '\n'),
            '(' => {
                self.current.variations.push(self.line);
                self.pass(1);
            }
            ')' if self.current.variations.pop().is_some() => _ = self.pass(1),
            ')' | '}' | ']' => {
                self.current.game.warn(self.line, &format!("nothing is open for this {letter} to close"));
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

    fn end_game(&mut self) {
        if let Some(&line) = self.current.variations.first() {
            self.fail(line, "a variation is not closed with )");
        }
        let CurrentGame { mut game, error, number, .. } = std::mem::take(&mut self.current);
        let is_loose = game.tags.is_empty() && error.is_none();
        let is_unnumbered = is_loose && game.words.first().is_some_and(|word| word.number.is_none());
        let title = is_unnumbered.then(|| game.moves()).filter(|text| is_title(text));
        if let Some(title) = title {
            self.warnings.extend(title_warning(&title, game.line));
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
    }

    /// PDN's `/FEN "..."/`. After moves, it begins another game between the same players.
    fn setup(&mut self) {
        self.pass(1);
        let (text, line) = self.until(|letter| letter == '/' || letter == '\n');
        self.pass(usize::from(self.rest.starts_with('/')));
        let Some(fen) = text.split('"').nth(1) else {
            return self.fail(line, "a setup is written /FEN \"...\"/");
        };
        if !self.current.variations.is_empty() {
            return;
        }
        if !self.current.game.words.is_empty() {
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
        let after = self.rest.strip_prefix(" - ").and_then(|rest| rest.split(char::is_whitespace).next());
        let spaced = after.map(|after| format!("{word}-{after}")).filter(|it| is_result(it, self.results));
        self.pass(spaced.as_ref().map_or(0, |result| result.len() - word.len() + 2));
        spaced.or_else(|| Some(word.replace('–', "-")).filter(|word| is_result(word, self.results)))
    }

    /// Takes a move number. One that is too high tells of moves that are lost, and one that is too low
    /// of games that have run together.
    fn count(&mut self, number: u32, line: usize) {
        let CurrentGame { game, number: last, .. } = &mut self.current;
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
        if !self.current.variations.is_empty() {
            return;
        }
        let begins_line = std::mem::replace(&mut self.last_word_line, line) < line;
        let (number, text) = split_number(word);
        let result = self.result(text);
        if let Some(number) = number {
            // Without tags, each line that begins again at the first move is a game.
            let is_first = number == 1 && !word.starts_with("1..");
            if is_first
                && begins_line
                && self.current.game.tags.is_empty()
                && !self.current.game.words.is_empty()
            {
                self.end_game();
            }
            self.count(number, line);
        }
        let is_number = |word: &Word| word.text.len() < 4 && word.text.parse::<u32>().is_ok();
        if word == "." && !self.current.game.words.last().is_some_and(is_number) {
            self.current.game.warn(line, "a dot stands alone");
        }
        if let Some(result) = result {
            let last = self.current.game.words.last().and_then(|word| word.number);
            if let Some(number) = self.current.number.filter(|&number| Some(number) != last) {
                self.current.game.warn(line, &format!("move {number} is missing after its number"));
            }
            // A second mark after a result belongs to no game.
            if self.current.game.line > 0 || self.games.is_empty() {
                self.begin(line);
                self.current.game.ending = Some(result);
                self.end_game();
            }
            return;
        }
        self.begin(line);
        self.current.has_body = true;
        // Marks of strength and of who is better are no moves, nor is the note on a capture in passing.
        let text = text.trim_end_matches(['!', '?', '*']);
        let is_mark =
            text.chars().all(|letter| "#+-=/±∓⩲⩱∞".contains(letter)) && !["-", "--"].contains(&text);
        if !is_mark && !["e.p.", "e.p", "ep"].contains(&text.trim_end_matches(['+', '#'])) {
            self.current.game.words.push(Word { text: text.to_owned(), line, number: self.current.number });
        }
    }
}
