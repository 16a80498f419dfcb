//! The tables of a report, which the terminal, CSV and HTML all show.

use itertools::{Itertools, chain};

use crate::{Forfeits, SeatResult, Standing, Standings};

/// What a table holds at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Words, which may be a user's.
    Text(String),
    /// A number, written out.
    Number(String),
}

impl Cell {
    /// An empty cell in a column of numbers.
    pub(super) const NO_NUMBER: Cell = Cell::Number(String::new());

    /// As it is shown.
    pub fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Number(text)) = self;
        text
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.text().parse().ok()
    }

    /// A spreadsheet would run text that begins like a formula, unless it has a quote first.
    fn escaped_for_csv(&self) -> String {
        let is_formula =
            matches!(self, Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']));
        // Some spreadsheets split at semicolons, whatever the quotes say.
        let text = plyforge_core::printable(self.text());
        let text = ["=", "+", "-", "@"]
            .iter()
            .fold(text, |text, sign| text.replace(&format!(";{sign}"), &format!(";'{sign}")));
        if is_formula { format!("'{text}") } else { text }
    }
}

pub(super) fn csv_line(cells: &[Cell]) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    // Writing to memory does not fail.
    let _ = writer.write_record(cells.iter().map(Cell::escaped_for_csv));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

pub(super) fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

pub(super) fn count(count: u64) -> Cell {
    Cell::Number(count.to_string())
}

/// Adding zero turns -0 into 0.
pub(super) fn rounded(number: f64, decimals: i32) -> Cell {
    let scale = 10f64.powi(decimals);
    Cell::Number(format!("{:.*}", decimals as usize, (number * scale).round() / scale + 0.0))
}

fn percent(share: f64) -> Cell {
    rounded(100.0 * share, 1)
}

/// A table of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// What it shows.
    pub title: &'static str,
    /// Its rows, the headings first.
    pub rows: Vec<Vec<Cell>>,
}

type Builder = fn(&Standings) -> Table;

/// Every table by name, in the order of a report.
pub const TABLES: [(&str, Builder); 7] = [
    ("standings", standings),
    ("cross", cross),
    ("seats", seats),
    ("places", places),
    ("lengths", lengths),
    ("moves", moves),
    ("forfeits", forfeits),
];

impl Table {
    pub(super) fn new(
        title: &'static str,
        headings: impl IntoIterator<Item = impl ToString>,
        rows: impl Iterator<Item = impl IntoIterator<Item = Cell>>,
    ) -> Table {
        let headings = headings.into_iter().map(text).collect();
        Table { title, rows: chain!([headings], rows.map(Vec::from_iter)).collect() }
    }

    /// The table as CSV.
    pub fn to_csv(&self) -> String {
        self.rows.iter().map(|row| csv_line(row)).collect()
    }
}

/// The players with their indices, by rank and then by name.
pub(super) fn ranked(standings: &Standings) -> Vec<(usize, &Standing)> {
    standings.players.iter().enumerate().sorted_by_key(|&(_, player)| (player.rank, &player.name)).collect()
}

fn standings(standings: &Standings) -> Table {
    type Column = (&'static str, fn(&Standing) -> Cell);
    let mut columns: Vec<Column> = vec![
        ("rank", |it| count(it.rank as u64)),
        ("player", |it| text(&it.name)),
        ("rating", |it| rounded(it.rating, 0)),
        ("low", |it| rounded(it.rating_low, 0)),
        ("high", |it| rounded(it.rating_high, 0)),
        ("games", |it| count(it.games)),
        ("wins", |it| count(it.wins)),
        ("draws", |it| count(it.draws)),
        ("score %", |it| percent(it.score)),
        ("forfeits", |it| count(it.forfeits)),
        ("thinking ms a game", |it| rounded(1e3 * it.think_seconds / it.games.max(1) as f64, 3)),
    ];
    if standings.players.iter().any(|player| player.points.is_some()) {
        columns.push(("points a game", |it| rounded(it.points.unwrap_or(0.0) / it.games.max(1) as f64, 3)));
    }
    let rows = ranked(standings).into_iter().map(|(_, player)| columns.iter().map(|column| column.1(player)));
    Table::new("Standings, with 95% intervals", columns.iter().map(|column| column.0), rows)
}

fn cross(standings: &Standings) -> Table {
    let players = ranked(standings);
    // A column of a shared rank is told from its neighbours by name.
    let columns = players.chunk_by(|a, b| a.1.rank == b.1.rank).flat_map(|tie| {
        tie.iter().map(move |(_, Standing { rank, name, .. })| match tie.len() {
            1 => rank.to_string(),
            _ => format!("{rank} {name}"),
        })
    });
    let headings = ["rank".to_owned(), "player".to_owned()].into_iter().chain(columns);
    let share = |[ahead, level, behind]: [u64; 3]| match ahead + level + behind {
        0 => Cell::NO_NUMBER,
        games => rounded(100.0 * (ahead as f64 + level as f64 / 2.0) / games as f64, 0),
    };
    let rows = players.iter().map(|(_, player)| {
        let shares = players.iter().map(|other| share(player.against[other.0]));
        chain!([count(player.rank as u64), text(&player.name)], shares)
    });
    Table::new("Cross-table: % of games ahead of each rank, a tie as a half", headings, rows)
}

fn seats(standings: &Standings) -> Table {
    let row =
        |seat: &SeatResult| [text(&seat.name), count(seat.wins), count(seat.draws), percent(seat.score)];
    Table::new("Wins by seat", ["seat", "wins", "draws", "score %"], standings.seats.iter().map(row))
}

fn places(standings: &Standings) -> Table {
    let first = ["player", "1st %", "2nd %", "3rd %", "4th %"].map(String::from);
    let wins = standings.seats.iter().map(|seat| format!("wins as {}", seat.name));
    let headings = first.into_iter().take(1 + standings.seats.len()).chain(wins);
    let rows = ranked(standings).into_iter().map(|(_, player)| {
        let places = player.places.iter().map(|&times| percent(times as f64 / player.games.max(1) as f64));
        chain!([text(&player.name)], places, player.wins_by_seat.iter().copied().map(count))
    });
    Table::new("Places, a tie as the higher", headings, rows)
}

/// A histogram of the games' lengths, with at most twenty bins.
fn lengths(standings: &Standings) -> Table {
    let shortest = standings.lengths.iter().take_while(|&&games| games == 0).count();
    let width = (standings.lengths.len() - shortest).div_ceil(20).max(1);
    let rows =
        (shortest..).step_by(width).zip(standings.lengths[shortest..].chunks(width)).map(|(from, bin)| {
            let games: u64 = bin.iter().sum();
            let share = percent(games as f64 / standings.games as f64);
            [count(from as u64), count((from + bin.len() - 1) as u64), count(games), share]
        });
    Table::new("Game lengths, in turns", ["from", "to", "games", "%"], rows)
}

fn moves(standings: &Standings) -> Table {
    let rows =
        (0..).zip(&standings.legal_moves).map(|(moves, share)| [count(moves), rounded(100.0 * share, 2)]);
    Table::new("Turns by their number of legal moves", ["moves", "% of turns"], rows)
}

fn each_forfeit(standings: &Standings) -> impl Iterator<Item = (&Standing, &Forfeits)> {
    standings.players.iter().flat_map(|player| player.faults.iter().map(move |faults| (player, faults)))
}

/// The forfeits, without anything that a bot wrote.
pub(super) fn forfeit_causes(standings: &Standings) -> Table {
    let rows = each_forfeit(standings).map(|(player, faults)| {
        let game = faults.first_game.map_or(Cell::NO_NUMBER, count);
        [text(&player.name), text(&faults.cause), count(faults.count), game]
    });
    Table::new("Forfeits", ["player", "cause", "games", "first game"], rows)
}

fn forfeits(standings: &Standings) -> Table {
    let mut table = forfeit_causes(standings);
    table.rows[0].extend(["what happened", "last error output"].map(text));
    for (row, (_, faults)) in table.rows[1..].iter_mut().zip(each_forfeit(standings)) {
        let last_line = faults.errors.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        row.extend([text(&faults.detail), text(String::from_iter(last_line.trim().chars().take(120)))]);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_a_spreadsheet_and_a_number_stays_a_number() {
        let cells = [text("=1+1"), text(" @a"), text("a;-b"), text("a,\"b\"\n"), Cell::Number("-5".into())];
        assert_eq!(csv_line(&cells), "'=1+1,' @a,a;'-b,\"a,\"\"b\"\"\\n\",-5\n");
    }
}
