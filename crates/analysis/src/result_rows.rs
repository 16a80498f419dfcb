//! The rows of a table of results, which may hold more than names in their finishing order.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use plyforge_core::{InputError, Result, ensure, quoted};
use plyforge_records::columns::{PairColumns, plain};

/// Headings of columns that hold no names.
const OTHER_COLUMNS: [&str; 24] = [
    "result",
    "score",
    "date",
    "time",
    "round",
    "event",
    "game",
    "id",
    "gameid",
    "no",
    "note",
    "notes",
    "remarks",
    "comment",
    "comments",
    "site",
    "venue",
    "table",
    "board",
    "week",
    "opening",
    "moves",
    "duration",
    "tournament",
];
/// How the headings of places begin.
const PLACES: [&str; 16] = [
    "winner", "won", "loser", "lost", "runnerup", "first", "second", "third", "fourth", "fifth", "sixth",
    "last", "place", "player", "name", "rank",
];
/// With a number after it, such a word is a note and no name.
const NOTES: [&str; 8] = ["round", "rd", "game", "match", "week", "day", "table", "board"];

/// Which cells of a row are the players, and in which order they finished.
#[derive(Default)]
pub struct ResultColumns {
    /// Where two players' result has a column.
    pair: Option<PairColumns>,
    /// The columns that a header says hold no names.
    others: BTreeSet<usize>,
    /// The columns in which a cell such as `Round 1` was passed over.
    notes: BTreeSet<usize>,
    /// What the header leaves in doubt.
    warning: Option<String>,
}

fn is_place(heading: &str) -> bool {
    let heading = plain(heading);
    let suffix = heading.trim_start_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches("place");
    let word = heading.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let word = ["place", "name", "player"]
        .iter()
        .find_map(|it| word.strip_suffix(it).filter(|it| !it.is_empty()))
        .unwrap_or(word);
    PLACES.contains(&word)
        || heading.starts_with(|it: char| it.is_ascii_digit())
            && ["", "st", "nd", "rd", "th"].contains(&suffix)
}

fn is_note(cell: &str) -> bool {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    word.len() < cell.len() && NOTES.contains(&plain(word).as_str())
}

impl ResultColumns {
    /// Whether a row can only be a header: it names two sides and their result.
    pub fn is_header(cells: &[String]) -> bool {
        PairColumns::find(cells, &[]).is_some()
    }

    /// Those under a header. `rows` are a sample.
    pub fn of_header(headings: &[String], rows: &[Vec<String>]) -> ResultColumns {
        let columns = |test: &dyn Fn(&str) -> bool| {
            BTreeSet::from_iter((0..headings.len()).filter(|&it| test(&headings[it])))
        };
        let is_other = |heading: &str| OTHER_COLUMNS.contains(&plain(heading).as_str());
        let has_places = columns(&is_place).len() >= 2;
        let others =
            if has_places { columns(&|it| !it.is_empty() && !is_place(it)) } else { columns(&is_other) };
        let unknown = Vec::from_iter(
            others.iter().map(|&it| &headings[it]).filter(|it| !is_other(it)).map(|it| quoted(it)),
        );

        // Two columns beside a result are its players, unless they say themselves who won.
        let is_result = |heading: &str| ["result", "winner", "outcome"].contains(&plain(heading).as_str());
        let sides = Vec::from_iter(columns(&|it| !it.is_empty() && !is_other(it) && !is_result(it)));
        let pair = PairColumns::find(headings, rows).or_else(|| match sides[..] {
            [first, second] if !has_places => {
                PairColumns::of_sides(headings, [&headings[first], &headings[second]], rows)
            }
            _ => None,
        });
        let warning = (pair.is_none() && !unknown.is_empty())
            .then(|| format!("these columns are passed over: {}", unknown.join(", ")));
        ResultColumns { pair, others, notes: BTreeSet::new(), warning }
    }

    /// The names in each place of a row's game, unless it has no result. `split` gives the names that a cell ties.
    pub fn places<'a>(
        &mut self,
        cells: &'a [String],
        split: fn(&str) -> Vec<&str>,
    ) -> Result<Option<Vec<Vec<&'a str>>>> {
        let Some(pair) = &self.pair else {
            let mut names = Vec::from_iter(
                cells.iter().enumerate().filter(|it| !it.1.is_empty() && !self.others.contains(&it.0)),
            );
            if names.iter().filter(|it| !is_note(it.1)).count() >= 2 {
                self.notes.extend(names.extract_if(.., |it| is_note(it.1)).map(|it| it.0));
            }
            let is_drawn = self
                .others
                .iter()
                .filter_map(|&it| cells.get(it))
                .any(|it| ["draw", "tie", "1212", "½½"].contains(&plain(it).as_str()));
            let places = Vec::from_iter(names.into_iter().map(|it| split(it.1)));
            return Ok(Some(if is_drawn { vec![places.concat()] } else { places }));
        };
        let [first, second] =
            pair.players.map(|column| column.and_then(|it| cells.get(it)).map_or("", String::as_str));
        ensure!(!first.is_empty() && !second.is_empty(), "a game needs two players");
        Ok::<_, InputError>(pair.result(cells)?.map(|result| match result {
            Ordering::Greater => vec![vec![first], vec![second]],
            Ordering::Equal => vec![vec![first, second]],
            Ordering::Less => vec![vec![second], vec![first]],
        }))
    }

    /// What was passed over, or perhaps should have been. `rows` are a sample of a table without a header.
    pub fn warnings(self, rows: &[Vec<String>]) -> Vec<String> {
        let note =
            |column: &usize| format!("the notes in column {}, such as a round, are passed over", column + 1);
        let mut warnings = Vec::from_iter(self.warning.into_iter().chain(self.notes.iter().map(note)));
        let mut columns = HashMap::<&str, BTreeSet<usize>>::new();
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()).filter(|it| !it.1.is_empty())
        {
            columns.entry(cell).or_default().insert(column);
        }
        let last = columns.values().flatten().max().filter(|&last| *last >= 2 && !self.notes.contains(last));
        let in_last =
            Vec::from_iter(columns.values().filter(|found| last.is_some_and(|it| found.contains(it))));
        if let Some(last) = last.filter(|_| in_last.len() > 1 && in_last.iter().all(|found| found.len() == 1))
        {
            let advice =
                "if it holds notes, give the file a header such as winner,loser,notes and add --header";
            warnings.push(format!("the names in column {} occur in no other; {advice}", last + 1));
        }
        warnings
    }
}
