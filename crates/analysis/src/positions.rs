//! Files of positions: one a line, or a board drawn over several.

use std::iter::Peekable;

use plyforge_core::{InputError, Result, input_error, quoted};
use plyforge_files::table;
use plyforge_files::text::Lines;
use plyforge_records::columns;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::setup;

/// One position of a file, or what is wrong with it.
#[derive(Debug)]
pub struct Entry {
    /// The line that it begins on, from 1.
    pub line: usize,
    /// The position.
    pub position: Result<AnyPosition>,
    /// The rules of this position and those after it, where a file of games changes to another variant.
    pub new_rules: Option<AnyGame>,
}

impl Entry {
    /// One under the same rules as the entry before it.
    pub fn new(line: usize, position: Result<AnyPosition>) -> Entry {
        Entry { line, position, new_rules: None }
    }
}

/// What a header may call the column of positions.
const HEADINGS: [&str; 9] =
    ["position", "positions", "fen", "board", "transcript", "moves", "opening", "sequence", "tree"];
/// The most lines of titles above the first position.
const MOST_TITLES: usize = 3;
/// The most that one position may take if it has several lines.
const MOST_LINES: usize = 10_000;
const MOST_BYTES: usize = 256 << 10;

/// The positions of a file, each handed over as soon as it has arrived. Blank lines, comments, titles
/// and a header are skipped. An `Err` means that the file itself cannot be read further.
pub struct PositionFile {
    game: AnyGame,
    lines: Peekable<Lines>,
    line: usize,
    /// How many more titles may come.
    titles: usize,
    /// Where a header has said so: the separator of the cells, and the one that holds the position.
    column: Option<(u8, usize)>,
    /// Whether a position has had an answer after it.
    has_answers: bool,
    warn: Box<dyn Fn(&str) + Send>,
}

impl PositionFile {
    /// The positions of these lines.
    pub fn new(game: &AnyGame, lines: Lines) -> PositionFile {
        let (game, lines, warn) = (game.clone(), lines.peekable(), Box::new(|_: &str| ()));
        PositionFile { game, lines, line: 0, titles: MOST_TITLES, column: None, has_answers: false, warn }
    }

    /// Has it tell of each title that it passes over, and of an answer that may be a move.
    pub fn warning(self, warn: impl Fn(&str) + Send + 'static) -> PositionFile {
        PositionFile { warn: Box::new(warn), ..self }
    }

    /// Reads a position that was typed on its own. Its end is dropped only after a semicolon, since
    /// a last word could as well be a move as an answer.
    pub fn read_one(game: &AnyGame, text: &str) -> Result<AnyPosition> {
        let text = if text.contains(';') { game.plugin.lines.strip_answer(text) } else { text };
        game.position(text).or_else(|error| setup::position_after(game, text).ok_or(error))
    }

    /// The next line that holds anything, which stays to be read.
    fn skip_blanks(&mut self) -> Option<&Result<String>> {
        let is_blank = |text: &String| {
            table::is_empty_row(text)
                || text.trim_start().starts_with(['#', '%']) && !table::is_formula_error(text)
        };
        while self.lines.next_if(|line| line.as_ref().is_ok_and(is_blank)).is_some() {
            self.line += 1;
        }
        self.lines.peek()
    }

    /// Whether the line is a header, whose columns are then followed.
    fn read_header(&mut self, text: &str) -> bool {
        let separator = table::separator([text].into_iter());
        let cells = table::cells(text.trim_end(), separator.unwrap_or(b' '));
        let place = |heading: &&str| {
            let names = [heading.to_string(), format!("game{heading}")];
            cells.iter().position(|cell| names.contains(&columns::plain(cell)))
        };
        // Words that are set apart by spaces say nothing of where a position ends.
        let column = HEADINGS.iter().find_map(place).filter(|&column| separator.is_some() || column == 0);
        let is_header = column.is_some() && !text.contains(|letter: char| letter.is_ascii_digit());
        self.column = if is_header { separator.zip(column) } else { None };
        is_header
    }

    /// Where positions are written in digits, a row's number could be taken for moves.
    fn may_be_numbered(&self, text: &str) -> bool {
        let Some((first, rest)) = text.trim().split_once([',', ';', '\t']) else { return false };
        let second = rest.split([',', ';', '\t']).next().unwrap_or_default().trim();
        let is_one_word = second.len() > 2 && !second.contains(' ');
        first.len() <= 2 && first.parse::<u8>().is_ok() && is_one_word && self.game.position(second).is_ok()
    }

    fn read_cell(&self, text: &str, (separator, column): (u8, usize)) -> Result<AnyPosition> {
        match table::cells(text, separator).get(column).filter(|cell| !cell.is_empty()) {
            Some(cell) => self.read_position(cell),
            None => Err(input_error!("column {} holds no position", column + 1)),
        }
    }

    fn read_lines(&mut self, mut text: String) -> Result<Result<AnyPosition>> {
        let (layout, first) = (&self.game.plugin.lines, self.line);
        let continues = |next: &Result<String>| {
            next.as_ref().is_ok_and(|next| !next.trim().is_empty() && layout.continues_board(next))
        };
        while layout.is_unfinished_board(&text)
            && let Some(Ok(next)) = self.lines.next_if(continues)
        {
            self.line += 1;
            text = text + "\n" + &next;
            if self.line - first >= MOST_LINES || text.len() > MOST_BYTES {
                let limit =
                    format!("a position of several lines has at most {MOST_LINES} of them, and 256 KB");
                return Err(InputError::new(limit).at(format!("line {first}")));
            }
        }
        let (whole, position) = (text.trim(), layout.strip_answer(text.trim()));
        if !self.has_answers && position.len() == 1 && whole.len() == 3 && self.game.position(whole).is_ok() {
            let (whole, joined) = (quoted(whole), whole.replace(char::is_whitespace, ""));
            (self.warn)(&format!(
                "line {first}: {whole} is read as one move and its score; write {joined} for two moves"
            ));
        } else {
            self.has_answers |= position != whole;
        }
        if position.is_empty() {
            return Ok(Err(InputError::new("there is no position on this line")));
        }
        let found = self.read_position(position);
        let may_go_on = found.as_ref().map_or(true, |found| found.plies() == 0 && position != whole);
        Ok(may_go_on.then(|| setup::position_after(&self.game, whole)).flatten().map_or(found, Ok))
    }

    fn read_position(&self, text: &str) -> Result<AnyPosition> {
        let position = self.game.position(text)?;
        if let Some(warning) = self.game.plugin.records.position_warning(text) {
            (self.warn)(&format!("line {}: {warning}", self.line));
        }
        Ok(position)
    }

    fn read_entry(&mut self) -> Result<Option<Entry>> {
        loop {
            self.skip_blanks();
            let Some(text) = self.lines.next().transpose()? else { return Ok(None) };
            self.line += 1;
            let (line, titles) = (self.line, std::mem::take(&mut self.titles));
            let position = match self.column {
                Some(column) => self.read_cell(&text, column),
                None if self.may_be_numbered(&text) => Err(InputError::new(
                    "the first cell may be the row's number; put a header above, such as id,position",
                )),
                None => self.read_lines(text.clone())?,
            };
            if position.is_err() && titles > 0 && self.line == line {
                if self.read_header(&text) {
                    continue;
                }
                // With nothing under it, it was meant as a position.
                if table::is_title(&text) && self.skip_blanks().is_some() {
                    (self.warn)(&format!("line {line}: {} is passed over as a title", quoted(text.trim())));
                    self.titles = titles - 1;
                    continue;
                }
            }
            return Ok(Some(Entry::new(line, position)));
        }
    }
}

impl Iterator for PositionFile {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_entry().transpose()
    }
}
