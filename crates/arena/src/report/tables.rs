//! The tables of a report, which the terminal, CSV and HTML all show.

use crate::{Forfeits, Standing, Standings};

/// What a table holds at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Words, which may be a user's.
    Text(String),
    /// A number, written out.
    Number(String),
}

impl Cell {
    /// As it is shown.
    pub fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Number(text)) = self;
        text
    }

    /// For CSV. A spreadsheet would run text that begins like a formula, unless it has a quote first.
    pub(super) fn defused(&self) -> String {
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
    fn new(
        title: &'static str,
        headings: impl IntoIterator<Item = impl ToString>,
        rows: impl Iterator<Item = Vec<Cell>>,
    ) -> Table {
        Table { title, rows: [headings.into_iter().map(text).collect()].into_iter().chain(rows).collect() }
    }

    /// The table as CSV.
    pub fn to_csv(&self) -> String {
        self.rows.iter().map(|row| super::export::csv_line(row)).collect()
    }
}

/// The players with their indices, by rank and then by name.
pub(super) fn ranked(standings: &Standings) -> Vec<(usize, &Standing)> {
    let mut players: Vec<_> = standings.players.iter().enumerate().collect();
    players.sort_by_key(|&(_, player)| (player.rank, &player.name));
    players
}

fn standings(standings: &Standings) -> Table {
    let headings = [
        "rank",
        "player",
        "rating",
        "low",
        "high",
        "games",
        "wins",
        "draws",
        "score %",
        "forfeits",
        "thinking ms a game",
    ];
    let row = |(_, player): (usize, &Standing)| {
        let ratings = [player.rating, player.rating_low, player.rating_high].map(|rating| rounded(rating, 0));
        let thinking = rounded(1e3 * player.think_seconds / player.games.max(1) as f64, 3);
        let points = player.points.map(|points| rounded(points / player.games.max(1) as f64, 3));
        let results = [
            count(player.games),
            count(player.wins),
            count(player.draws),
            percent(player.score),
            count(player.forfeits),
            thinking,
        ];
        [count(player.rank as u64), text(&player.name)]
            .into_iter()
            .chain(ratings)
            .chain(results)
            .chain(points)
            .collect()
    };
    let points = standings.players.iter().find_map(|player| player.points).map(|_| "points a game");
    Table::new(
        "Standings, with 95% intervals",
        headings.into_iter().chain(points),
        ranked(standings).into_iter().map(row),
    )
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
        0 => Cell::Number(String::new()),
        games => rounded(100.0 * (ahead as f64 + level as f64 / 2.0) / games as f64, 0),
    };
    let row = |(_, player): &(usize, &Standing)| {
        [count(player.rank as u64), text(&player.name)]
            .into_iter()
            .chain(players.iter().map(|other| share(player.against[other.0])))
            .collect()
    };
    Table::new(
        "Cross-table: % of games ahead of each rank, a tie as a half",
        headings,
        players.iter().map(row),
    )
}

fn seats(standings: &Standings) -> Table {
    let rows = standings
        .seats
        .iter()
        .map(|seat| vec![text(&seat.name), count(seat.wins), count(seat.draws), percent(seat.score)]);
    Table::new("Wins by seat", ["seat", "wins", "draws", "score %"], rows)
}

fn places(standings: &Standings) -> Table {
    let places =
        ["1st %", "2nd %", "3rd %", "4th %"].map(String::from).into_iter().take(standings.seats.len());
    let headings = ["player".to_owned()]
        .into_iter()
        .chain(places)
        .chain(standings.seats.iter().map(|seat| format!("wins as {}", seat.name)));
    let row = |(_, player): (usize, &Standing)| {
        let places = player.places.iter().map(|&times| percent(times as f64 / player.games.max(1) as f64));
        [text(&player.name)]
            .into_iter()
            .chain(places)
            .chain(player.wins_by_seat.iter().copied().map(count))
            .collect()
    };
    Table::new("Places, a tie as the higher", headings, ranked(standings).into_iter().map(row))
}

/// In at most twenty classes.
fn lengths(standings: &Standings) -> Table {
    let shortest = standings.lengths.iter().take_while(|&&games| games == 0).count();
    let width = (standings.lengths.len() - shortest).div_ceil(20).max(1);
    let row = |(from, class): (usize, &[u64])| {
        let games: u64 = class.iter().sum();
        vec![
            count(from as u64),
            count((from + class.len() - 1) as u64),
            count(games),
            percent(games as f64 / standings.games as f64),
        ]
    };
    Table::new(
        "Game lengths, in turns",
        ["from", "to", "games", "%"],
        (shortest..).step_by(width).zip(standings.lengths[shortest..].chunks(width)).map(row),
    )
}

fn moves(standings: &Standings) -> Table {
    let rows =
        (0..).zip(&standings.legal_moves).map(|(moves, share)| vec![count(moves), rounded(100.0 * share, 2)]);
    Table::new("Turns by their number of legal moves", ["moves", "% of turns"], rows)
}

fn each_forfeit(standings: &Standings) -> impl Iterator<Item = (&Standing, &Forfeits)> {
    standings.players.iter().flat_map(|player| player.faults.iter().map(move |faults| (player, faults)))
}

/// The forfeits, without anything that a bot wrote.
pub(super) fn forfeit_causes(standings: &Standings) -> Table {
    let rows = each_forfeit(standings).map(|(player, faults)| {
        let game = faults.first_game.map_or(Cell::Number(String::new()), count);
        vec![text(&player.name), text(&faults.cause), count(faults.count), game]
    });
    Table::new("Forfeits", ["player", "cause", "games", "first game"], rows)
}

fn forfeits(standings: &Standings) -> Table {
    let mut table = forfeit_causes(standings);
    table.rows[0].extend(["what happened", "last error output"].map(text));
    for (row, (_, faults)) in table.rows[1..].iter_mut().zip(each_forfeit(standings)) {
        let last_words = faults.errors.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        row.extend([text(&faults.detail), text(String::from_iter(last_words.trim().chars().take(120)))]);
    }
    table
}
