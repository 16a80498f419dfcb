//! Writing and reading the games of a results file.

use plyforge_core::{MAX_SEATS, Payoffs, Seat, Turn};
use plyforge_protocols::{Cause, Fault};
use plyforge_search::AnyPosition;
use rusqlite::{Connection, Row};

use super::{ADJUDICATION, Header, Store};
use crate::Error;
use crate::played::{Line, Played, Replayer, SlowestMove};
use crate::schedule::GameId;

/// The index of `player0`, and the number of columns that a seat has.
const FIRST_SEAT: usize = 3;
const SEAT_COLUMNS: usize = 3;
const FORFEIT: usize = FIRST_SEAT + MAX_SEATS * SEAT_COLUMNS + 1;
/// Games are read this many at a time, so that a slow reader does not hold up a run.
const PAGE: u32 = 1000;

impl Store {
    /// Adds those of the games that the file lacks, and returns how many that was.
    pub(crate) fn add(&self, games: &[Played]) -> Result<u64, Error> {
        self.begin()?;
        self.attempt(|connection| {
            let mut insert = connection
                .prepare_cached("INSERT OR IGNORE INTO games VALUES (?,?,?, ?,?,?, ?,?,?, ?,?,?, ?,?,?)")?;
            let mut added = 0;
            for game in games {
                insert.raw_bind_parameter(1, game.id.0 as i64)?;
                insert.raw_bind_parameter(2, game.start)?;
                insert.raw_bind_parameter(3, &game.line.bytes[..])?;
                for (seat, player) in game.seats() {
                    let first = 1 + FIRST_SEAT + SEAT_COLUMNS * seat.index();
                    insert.raw_bind_parameter(first, player as u16)?;
                    insert.raw_bind_parameter(first + 1, game.payoffs[seat])?;
                    insert.raw_bind_parameter(first + 2, game.thinking[seat.index()] as i64)?;
                }
                let is_new = insert.raw_execute()? == 1;
                if is_new && let Some((seat, Fault { cause, detail, errors })) = game.forfeit.as_deref() {
                    let values = (game.id.0 as i64, seat.index() as u8, cause.name(), detail, errors);
                    connection.execute("REPLACE INTO forfeits VALUES (?, ?, ?, ?, ?)", values)?;
                }
                for SlowestMove { seat, ply, microseconds } in game.slowest.iter().filter(|_| is_new) {
                    let values = (game.id.0 as i64, seat.index() as u8, ply, *microseconds as i64);
                    connection.prepare_cached("REPLACE INTO slowest VALUES (?, ?, ?, ?)")?.execute(values)?;
                }
                added += u64::from(is_new);
            }
            Ok(added)
        })
    }

    pub(crate) fn count(&self) -> Result<u64, Error> {
        self.attempt(|it| it.query_row("SELECT count(*) FROM games", [], |row| row.get::<_, i64>(0)))
            .map(|count| count as u64)
    }

    /// How many of these games the file has with other moves or another result.
    pub(crate) fn count_differing(&self, games: &[Played]) -> Result<u64, Error> {
        self.attempt(|connection| {
            let mut query = connection
                .prepare_cached("SELECT 1 FROM games WHERE id = ? AND (moves != ? OR payoff0 != ?)")?;
            let differs = |game: &Played| {
                let values = (game.id.0 as i64, &game.line.bytes[..], game.payoffs[Seat::FIRST]);
                query.exists(values).map(u64::from)
            };
            games.iter().map(differs).sum()
        })
    }

    /// Visits the games as they are stored, a page at a time and in the order of their identities.
    pub(crate) fn each_page(
        &self,
        mut visit: impl FnMut(Vec<Played>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        const QUERY: &str =
            "SELECT * FROM games LEFT JOIN forfeits ON game = id WHERE id > ? ORDER BY id LIMIT ?";
        let has_times = self.attempt(|connection| connection.table_exists(None, "slowest"))?;
        let mut last = -1;
        loop {
            let page = self.attempt(|connection| {
                let mut query = connection.prepare_cached(QUERY)?;
                let mut page = query.query_map((last, PAGE), read_game)?.collect::<Result<Vec<_>, _>>()?;
                if has_times {
                    read_slowest_moves(connection, &mut page)?;
                }
                Ok(page)
            })?;
            let Some(end) = page.last() else { return Ok(()) };
            last = end.id.0 as i64;
            visit(page)?;
        }
    }

    /// Visits each game with its number and its last position, having checked it against the rules. A game that
    /// stops before its end without a forfeit was adjudicated.
    pub(crate) fn each_game(
        &self,
        header: &Header,
        replayer: &Replayer,
        mut visit: impl FnMut(&Played, &AnyPosition) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut number = 0;
        let adjudicates = ADJUDICATION.iter().any(|&key| header.settings.contains_key(key));
        self.each_page(|page| {
            page.into_iter().try_for_each(|mut game| {
                number += 1;
                game.number = Some(number);
                let is_seated = game.seats().all(|(_, player)| player < header.roster.len());
                match replayer(&mut game) {
                    Some(position) if is_seated => {
                        let is_cut_short = !matches!(position.turn(), Turn::Over(_));
                        game.is_adjudicated = adjudicates && is_cut_short && game.forfeit.is_none();
                        visit(&game, &position)
                    }
                    _ => Err(self.refuse(format!("is damaged: game {number} is impossible"))),
                }
            })
        })
    }
}

/// Gives these games, which are in the order of their identities, their slowest moves.
fn read_slowest_moves(connection: &Connection, games: &mut [Played]) -> rusqlite::Result<()> {
    let Some((first, last)) = games.first().zip(games.last()) else { return Ok(()) };
    let mut query = connection.prepare_cached("SELECT * FROM slowest WHERE game BETWEEN ? AND ?")?;
    for row in query.query_map((first.id.0 as i64, last.id.0 as i64), |row| row.try_into())? {
        let (id, seat, ply, microseconds): (i64, u8, u32, i64) = row?;
        if let Ok(index) = games.binary_search_by_key(&id, |game| game.id.0 as i64)
            && usize::from(seat) < games[index].payoffs.as_slice().len()
        {
            let (seat, microseconds) = (Seat::new(seat.into()), microseconds.max(0) as u64);
            games[index].slowest.push(SlowestMove { seat, ply, microseconds });
        }
    }
    Ok(())
}

fn read_game(row: &Row) -> rusqlite::Result<Played> {
    let (mut players, mut payoffs, mut thinking) = ([0; MAX_SEATS], [0.0; MAX_SEATS], [0; MAX_SEATS]);
    let mut seats = 0;
    while seats < MAX_SEATS
        && let first = FIRST_SEAT + SEAT_COLUMNS * seats
        && let Some(player) = row.get(first)?
    {
        (players[seats], payoffs[seats]) = (player, row.get(first + 1)?);
        thinking[seats] = row.get::<_, i64>(first + 2)?.clamp(0, 1 << 48) as u64;
        seats += 1;
    }
    let forfeit = |seat: u8| match Cause::named(&row.get::<_, String>(FORFEIT + 1)?) {
        Some(cause) if usize::from(seat) < seats => {
            let fault = Fault { cause, detail: row.get(FORFEIT + 2)?, errors: row.get(FORFEIT + 3)? };
            Ok(Box::new((Seat::new(seat.into()), fault)))
        }
        _ => Err(rusqlite::Error::IntegralValueOutOfRange(FORFEIT, seat.into())),
    };
    Ok(Played {
        id: GameId(row.get::<_, i64>(0)? as u64),
        number: None,
        players,
        payoffs: Payoffs::new(&payoffs[..seats]),
        thinking,
        slowest: Vec::new(),
        start: row.get(1)?,
        line: Line { bytes: row.get_ref(2)?.as_blob()?.into(), ..Line::default() },
        forfeit: row.get::<_, Option<u8>>(FORFEIT)?.map(forfeit).transpose()?,
        is_adjudicated: false,
    })
}
