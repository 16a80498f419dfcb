//! A move is a column from 1. A position is the columns played (`4453`), or the rows of the board,
//! top first, as 0 for empty and 1 and 2 for the players.
//!
//! In rows, the player with fewer stones moves, and player 1 if they have as many. `:2` after the
//! rows gives that move to player 2, which happens when player 2 started.

use plyforge_core::{BoardView, Notation, Piece, Result, Seat, Tint, bail, quoted};
use plyforge_plugin::PositionLines;

use crate::{Bits, Board, Column, ConnectFour, State};

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '/' | ',' | '|' | ';' | '[' | ']')
}

impl<B: Board> ConnectFour<B> {
    fn area(&self) -> usize {
        (self.board.width() * self.board.height()) as usize
    }

    /// Who has the square in this row, counted from the top, and column.
    fn owner(&self, state: &State<B::Bits>, row: usize, column: usize) -> Option<Seat> {
        let square = self.board.square(column as u32, self.board.height() - 1 - row as u32);
        [Seat::FIRST, Seat::SECOND].into_iter().find(|&seat| (state.stones(seat) & square).any())
    }

    /// The board as text, given the owner of each row and column.
    pub(crate) fn write_rows(&self, owner: impl Fn(usize, usize) -> Option<Seat>) -> String {
        let digit = |row, column| owner(row, column).map_or('0', |seat| ['1', '2'][seat.index()]);
        let row = |row| String::from_iter((0..self.board.width() as usize).map(|column| digit(row, column)));
        Vec::from_iter((0..self.board.height() as usize).map(row)).join("/")
    }

    /// The rows of a board that is listed as in data sets for machine learning: `x`, `o` or `b` for a blank on each
    /// square, column by column from the bottom. An answer may follow.
    fn rows_of_cells(&self, text: &str) -> Option<String> {
        let owner = |cell: &str| match cell.trim_matches('"') {
            "x" | "X" => Some(Some(Seat::FIRST)),
            "o" | "O" => Some(Some(Seat::SECOND)),
            "b" | "B" => Some(None),
            _ => None,
        };
        let owners =
            Vec::from_iter(text.split(is_separator).filter(|cell| !cell.is_empty()).map_while(owner));
        let height = self.board.height() as usize;
        (owners.len() == self.area())
            .then(|| self.write_rows(|row, column| owners[(column + 1) * height - 1 - row]))
    }

    /// Each player's stones.
    fn read_rows(&self, text: &str) -> Result<[B::Bits; 2]> {
        let (width, height) = (self.board.width(), self.board.height());
        let letters: Vec<char> = text.chars().filter(|&letter| !is_separator(letter)).collect();
        if let Some(letter) = letters.iter().find(|letter| !matches!(letter, '0'..='2')) {
            bail!("the rows of a board hold 0, 1 and 2, not {}", quoted(&letter.to_string()));
        }
        let rows = text.split(is_separator).filter(|row| row.len() > 1 && row.len() < letters.len());
        if let Some(row) = rows.into_iter().find(|row| row.len() != width as usize) {
            bail!("the row {} does not have {width} squares", quoted(row));
        }
        if letters.len() != self.area() {
            bail!("a {width}x{height} board has {} squares, not {}", self.area(), letters.len());
        }
        let mut stones = [B::Bits::ZERO; 2];
        for (index, letter) in (0..).zip(letters).filter(|&(_, letter)| letter != '0') {
            let owner = &mut stones[usize::from(letter == '2')];
            *owner = *owner | self.board.square(index % width, height - 1 - index / width);
        }
        Ok(stones)
    }

    /// The side to move, by the counts unless `asked` or a finished game says otherwise.
    fn side_to_move(&self, stones: [B::Bits; 2], asked: Option<&str>) -> Result<Seat> {
        let [first, second] = stones.map(Bits::count);
        match (first - second, asked.map(str::trim)) {
            (0, None) if self.board.has_four(stones[0]) => Ok(Seat::SECOND),
            (-1 | 0, None | Some("1")) => Ok(Seat::FIRST),
            (0 | 1, None | Some("2")) => Ok(Seat::SECOND),
            (-1..=1, Some(asked)) => {
                let asked = quoted(asked);
                bail!("impossible position: with {first} and {second} stones, it is not the turn of {asked}")
            }
            _ => bail!("impossible position: player 1 has {first} stones and player 2 has {second}"),
        }
    }

    fn check_stones(&self, state: &State<B::Bits>) -> Result<()> {
        let board = self.board;
        let floating = state.all & !(state.all << 1 | board.bottom());
        if let Some(column) = (0..board.width()).find(|&column| (floating & board.column(column)).any()) {
            bail!("impossible position: a stone floats in column {}, with the top row first", column + 1);
        }
        // A line of four must have been made by the last move, which put a stone on top of a column.
        let tops = state.other() & !(state.all >> 1);
        let could_be_last = |column| !board.has_four(state.other() & !(tops & board.column(column)));
        if board.has_four(state.own) || !(0..board.width()).any(could_be_last) {
            bail!("impossible position: play went on after a line of four was made");
        }
        Ok(())
    }
}

/// The moves of a line. They run together as its first word, or are set apart one by one; in `4 2`,
/// which could be either, the 2 is an answer.
fn moves_before_answer(line: &str, area: usize) -> &str {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    let one_by_one = words.len() > 2 && words[0].len() == 1
        || words.len() == 2 && line.contains(',') && words[0].len() == 1;
    let is_move = |word: &str| match word.parse::<usize>() {
        Ok(number) if !word.starts_with('+') => (1..=9).contains(&number) && one_by_one || number > area / 2,
        _ => one_by_one && word.len() == 1,
    };
    let answer = words.iter().skip(1).find(|word| !is_move(word));
    answer.map_or(line, |word| &line[..word.as_ptr().addr() - line.as_ptr().addr()]).trim_end_matches(is_gap)
}

impl<B: Board> Notation for ConnectFour<B> {
    fn write_move(&self, _: &Self::State, column: Column) -> String {
        char::from(b'1' + column.0).to_string()
    }

    fn write_position(&self, state: &Self::State) -> String {
        let rows = self.write_rows(|row, column| self.owner(state, row, column));
        let second_started = state.seat == Seat::SECOND && state.all.count() % 2 == 0;
        rows + if second_started { ":2" } else { "" }
    }

    fn read_position(&self, text: &str) -> Result<Self::State> {
        if let Some(rows) = self.rows_of_cells(text) {
            return self.read_position(&rows);
        }
        let (rows, asked) = text.split_once(':').map_or((text, None), |(rows, asked)| (rows, Some(asked)));
        let stones = self.read_rows(rows)?;
        let seat = self.side_to_move(stones, asked)?;
        let state = State { own: stones[seat.index()], all: stones[0] | stones[1], seat };
        self.check_stones(&state).map(|()| state)
    }

    fn why_illegal(&self, _: &Self::State, text: &str) -> Option<String> {
        Some(match text.parse() {
            Ok(column) if (1..=self.board.width()).contains(&column) => "the column is full".to_owned(),
            _ => format!("the columns are 1 to {}", self.board.width()),
        })
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        let split = |word: &'a str| {
            let runs_together = word.starts_with(|letter: char| letter.is_ascii_digit());
            word.split_inclusive(move |_| runs_together)
        };
        words.flat_map(split).collect()
    }

    /// Two columns cannot take more stones than they have squares, so many low digits are rows.
    fn is_move_list(&self, text: &str) -> bool {
        let letters = || text.chars().filter(|&letter| !is_separator(letter));
        let low = letters().filter(|letter| matches!(letter, '0'..='2')).count();
        let too_many =
            low > 2 * self.board.height() as usize && (text.contains('0') || low == letters().count());
        let is_rows = text.contains(['/', ':']) || too_many && low + 4 > letters().count().min(self.area());
        !is_rows && self.rows_of_cells(text).is_none()
    }

    fn spec(&self) -> String {
        let option = |name, value: u32, usual| (value != usual).then(|| format!("{name}={value}"));
        crate::ABOUT.spec([option("width", self.board.width(), 7), option("height", self.board.height(), 6)])
    }

    fn seat_name(&self, seat: Seat) -> String {
        ["Red", "Yellow"][seat.index() % 2].to_owned()
    }

    fn view(&self, state: &Self::State) -> Option<BoardView> {
        let pieces = [Piece::new(Seat::FIRST, 'R', Tint::Red), Piece::new(Seat::SECOND, 'Y', Tint::Yellow)];
        let piece = |row, column| self.owner(state, row, column).map(|seat| pieces[seat.index()]);
        let mut view = BoardView::grid(self.board.height() as usize, self.board.width() as usize, piece);
        view.columns = (1..=self.board.width()).map(|column| column.to_string()).collect();
        view.rows.fill(String::new());
        view.background = Some(Tint::Blue);
        Some(view)
    }
}

impl<B: Board> PositionLines for ConnectFour<B> {
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let line = line.split('#').next().unwrap_or(line).trim();
        if self.rows_of_cells(line).is_some() {
            return line;
        }
        let first = line.split(|letter: char| letter.is_whitespace() || letter == ';').next().unwrap_or(line);
        if self.is_move_list(line) && self.is_move_list(first) {
            return moves_before_answer(line.split(';').next().unwrap_or(line), self.area());
        }
        let beyond = line.char_indices().filter(|&(_, letter)| !is_separator(letter)).nth(self.area());
        let is_in_row = |letter: char| letter.is_ascii_digit() || letter == '/';
        match beyond {
            Some((at, ':')) => line[at..].find(char::is_whitespace).map_or(line, |end| &line[..at + end]),
            Some((at, _)) if !line[..at].ends_with(is_in_row) => &line[..at],
            _ => line,
        }
    }

    /// A top row without a gap could be a list of moves, and is read as one.
    fn is_unfinished_board(&self, lines: &str) -> bool {
        let mut rows = lines.lines();
        rows.next().is_some_and(|top| top.contains('0') && self.continues_board(top))
            && rows.count() + 1 < self.board.height() as usize
    }

    fn continues_board(&self, line: &str) -> bool {
        let mut letters = line.chars().filter(|&letter| !is_separator(letter));
        let is_row = letters.clone().count() == self.board.width() as usize
            && letters.all(|letter| matches!(letter, '0'..='2'));
        // In "121212 0" the last digit is an answer.
        is_row && line.split_whitespace().count() != 2
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Position, Turn};

    use super::*;
    use crate::tests::standard;

    const GAP: &str = "0000000/0000000";

    fn read(line: &str) -> Result<State<u64>, String> {
        let position = Position::parse(standard(), standard().strip_answer(line));
        position.map(|position| *position.state()).map_err(|error| error.to_string())
    }

    #[test]
    fn moves_and_rows_in_their_many_spellings_give_one_position() {
        let rows = format!("{GAP}/{GAP}/0002000/0021100");
        let spellings = [
            "4 4 5 3".to_owned(),
            "4,4,5,3".to_owned(),
            "4, 4, 5, 3".to_owned(),
            "4453 -2".to_owned(),
            "4453,-2".to_owned(),
            "4453\t1 0 0 -2 0 1 1".to_owned(),
            rows.replace('/', ""),
            rows.replace('/', " ") + " 1",
            rows.replace('/', "\n"),
            rows + " -2",
        ];
        for spelling in spellings {
            assert_eq!(read(&spelling), Ok(read("4453").unwrap()), "{spelling}");
        }
    }

    #[test]
    fn either_player_may_have_started() {
        let state = read(&format!("{GAP}/{GAP}/0000000/0002000")).unwrap();
        assert_eq!(standard().turn(&state), Turn::Seat(Seat::FIRST));
        let next = standard().play(&state, Column(0));
        assert_eq!(read(&standard().write_position(&next)), Ok(next));
    }

    #[test]
    fn a_bad_position_is_refused_with_the_reason() {
        let cases = [
            ("4444444".to_owned(), "move 7: '4' is not a legal move: the column is full"),
            ("4450".to_owned(), "move 4: '0' is not a legal move: the columns are 1 to 7"),
            ("71717171".to_owned(), "the game is over"),
            (format!("{GAP}/{GAP}/0001000/0000002"), "a stone floats in column 4"),
            (format!("{GAP}/{GAP}/0000000/1110000"), "player 1 has 3 stones and player 2 has 0"),
            (format!("{GAP}/{GAP}/2222000/1111000"), "play went on"),
            (format!("{GAP}/{GAP}/0000000"), "42 squares, not 35"),
            (format!("{GAP}/{GAP}/000000/00000001"), "does not have 7 squares"),
            (format!("{GAP}/{GAP}/0000000/0003000"), "not '3'"),
        ];
        for (text, reason) in cases {
            assert!(read(&text).unwrap_err().contains(reason), "{text}: {:?}", read(&text));
        }
    }

    #[test]
    fn an_answer_is_dropped_and_no_move_with_it() {
        for line in [
            "4453 -2",
            "4453 2 1 0",
            "4453,2",
            "4 4 5 3",
            "4 4 5 3 -2",
            "4 4 5 3 10",
            "4,4, 5,3",
            "4, 4, 5, 3 0",
            "44 53",
        ] {
            assert_eq!(moves_before_answer(line, 42).replace([' ', ','], ""), "4453", "{line}");
        }
        assert_eq!(moves_before_answer("4 2", 42), "4");
    }
}
