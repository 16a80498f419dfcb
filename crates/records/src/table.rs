//! Games as the rows of a table, whose header says which column has the moves.

use plyforge_core::{Result, input_error};
use plyforge_files::table;
use plyforge_files::text::Lines;

use crate::columns::{MOST_COLUMNS, PLAYER_WORDS, PairColumns, column_of, plain};
use crate::record::OUR_TAGS;
use crate::result::{number, payoffs, points};
use crate::title::is_blank_or_comment;
use crate::{Record, Stream};

/// The headings of the moves, the surest first, and the words that may go with them.
const MOVES: [&str; 6] = ["transcript", "movetext", "movelist", "sequence", "kifu", "moves"];
const MOVE_WORDS: [&str; 6] = ["", "game", "move", "san", "uci", "all"];
const STARTS: [&str; 6] = ["start", "startposition", "startfen", "position", "fen", "board"];
const MOST_TITLES: usize = 3;

/// The header of a table of games.
pub struct GameTable {
    /// Its line.
    line: usize,
    separator: u8,
    headings: Vec<String>,
    moves: usize,
    start: Option<usize>,
    /// For each seat, the columns of its player and of its payoff.
    players: Vec<Option<usize>>,
    payoffs: Option<Vec<usize>>,
    results: Option<PairColumns>,
}

impl GameTable {
    /// The header that a text begins with, if it has one. `seats` are the names of the game's seats.
    pub fn find(beginning: &str, seats: &[String]) -> Option<GameTable> {
        let lines = beginning.lines().zip(1..).filter(|(line, _)| !is_blank_or_comment(line));
        let lines = lines.take_while(|(line, _)| !line.trim_start().starts_with(['[', '{', '(']));
        lines.clone().take(MOST_TITLES + 1).enumerate().find_map(|(index, (header, line))| {
            let separator = table::separator([header].into_iter())?;
            let headings = Some(table::cells(header, separator)).filter(|it| it.len() <= MOST_COLUMNS)?;
            let moves = MOVES.iter().find_map(|name| column_of(&headings, name, &MOVE_WORDS))?;
            let rows =
                Vec::from_iter(lines.clone().skip(index + 1).map(|row| table::cells(row.0, separator)));
            if rows.first().is_some_and(|row| row.len() <= moves.max(1)) {
                return None;
            }
            let of_seat = |(seat, name): (usize, &String), words: &[&str]| {
                let sides = [plain(name), format!("player{}", seat + 1), format!("p{}", seat + 1)];
                sides.iter().find_map(|side| column_of(&headings, side, words))
            };
            let results = match seats {
                [first, second] => PairColumns::of_sides(&headings, [first, second], &rows),
                _ => None,
            };
            let players = Vec::from_iter(seats.iter().enumerate().map(|seat| of_seat(seat, &PLAYER_WORDS)));
            Some(GameTable {
                start: STARTS.iter().find_map(|name| column_of(&headings, name, &[""])),
                payoffs: seats.iter().enumerate().map(|seat| of_seat(seat, &["payoff"])).collect(),
                results: results.map(|mut columns| {
                    columns.players = [players[0], players[1]];
                    columns
                }),
                players,
                line,
                separator,
                headings,
                moves,
            })
        })
    }

    /// The games under it, given all the lines of its text.
    pub fn games(self, lines: Lines) -> Stream {
        let rows = lines.zip(1..).skip(self.line);
        Box::new(rows.filter_map(move |(row, line)| match row {
            Ok(row) if is_blank_or_comment(&row) => None,
            row => row.and_then(|row| self.record(&row, line)).transpose(),
        }))
    }

    /// The game of a row, unless that is the header again.
    fn record(&self, row: &str, line: usize) -> Result<Option<Record>> {
        let mut cells = table::cells(row, self.separator);
        if cells == self.headings {
            return Ok(None);
        } else if row.matches('"').count() % 2 == 1 {
            return Err(input_error!("line {line}: a double quote is not closed on its line"));
        } else if cells.len() <= self.moves {
            return Err(input_error!(
                "line {line}: the row ends before column {}, which has the moves",
                self.moves + 1
            ));
        }
        while cells.len() > self.headings.len() && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // Moves that are set apart by commas may have no quotes around them.
        let more = cells.len().saturating_sub(self.headings.len());
        cells[self.moves] = cells[self.moves..=self.moves + more].join(", ");
        cells.drain(self.moves + 1..=self.moves + more);
        // A spreadsheet is kept from running a cell by a quote in front.
        for cell in &mut cells {
            if cell.strip_prefix('\'').is_some_and(|rest| rest.starts_with(['=', '+', '-', '@'])) {
                cell.remove(0);
            }
        }

        let mut record = Record::default();
        let mut used = vec![self.moves];
        let cell = |column: usize| cells.get(column).filter(|cell| !cell.is_empty());
        let names = (1..).map(|seat| format!("Name{seat}")).zip(&self.players);
        for (name, column) in names.chain([("Position".to_owned(), &self.start)]) {
            used.extend(column);
            record.tags.extend(column.and_then(cell).map(|value| (name, value.clone())));
        }
        if record.tags.is_empty() && cell(self.moves).is_none() {
            return Err(input_error!("line {line}: the row has neither moves nor players"));
        }
        used.extend(self.read_result(&cells, line, &mut record));
        for (column, heading) in self.headings.iter().enumerate().filter(|it| !used.contains(&it.0)) {
            record.tags.extend(cell(column).map(|value| (tag_name(heading, column), value.clone())));
        }
        let moves = &cells[self.moves];
        let is_result = |word: &str| ["1-0", "0-1", "1/2-1/2", "*"].contains(&word);
        let moves = moves
            .rsplit_once(' ')
            .filter(|it| is_result(it.1) && self.results.is_some())
            .map_or(&**moves, |it| it.0);
        record.with_moves(moves, line).map(Some)
    }

    /// Gives the record its result, and says which columns have gone into that.
    fn read_result(&self, cells: &[String], line: usize, record: &mut Record) -> Vec<usize> {
        let payoff = |column: &usize| number(cells.get(*column)?);
        if let Some(columns) = &self.payoffs
            && let Some(payoffs) = columns.iter().map(payoff).collect::<Option<Vec<_>>>()
        {
            record.tags.push(Record::payoffs_tag(&payoffs));
            return columns.clone();
        }
        let Some(columns) = &self.results else { return Vec::new() };
        match columns.result(cells) {
            Ok(result) => record.tags.extend(result.map(|result| Record::payoffs_tag(&payoffs(result)))),
            Err(error) => {
                record.warnings.push(format!("line {line}: {error}"));
                return Vec::new();
            }
        }
        let score = columns.result_column().and_then(|column| points(cells.get(column)?));
        if let Some([first, second]) = score.filter(|[first, second]| first + second > 2.0) {
            record.tags.push(("Score".to_owned(), format!("{first}-{second}")));
        }
        Vec::from_iter(columns.result_column())
    }
}

/// The tag for a column: `OpeningPlies` for `opening plies`.
fn tag_name(heading: &str, column: usize) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let name = String::from_iter(heading.split(|letter: char| !letter.is_alphanumeric()).map(capitalised));
    match name.as_str() {
        "" => format!("Column{}", column + 1),
        name if OUR_TAGS.iter().chain(&["Result"]).any(|it| it.eq_ignore_ascii_case(name)) => {
            format!("Original{name}")
        }
        _ => name,
    }
}
