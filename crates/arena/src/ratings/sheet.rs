//! Anybody's results, from CSV: a game a row, with names in finishing order and a tie as `A=B`.

use std::collections::{BTreeSet, HashMap};

use plyforge_core::{InputError, quoted};

use super::{MOST_PLAYERS, Results};

/// A row takes time by the cube of its length.
const LONGEST_ROW: usize = 500;
/// A cell like these is a result in a column of its own, and no name.
const SCORES: [&str; 9] = ["1-0", "0-1", "1/2-1/2", "½-½", "0.5-0.5", "0.5", "2-0", "0-2", "1-1"];

/// What a file holds.
#[derive(Debug, Default)]
pub struct Sheet {
    /// The players, in the order in which they first appear.
    pub names: Vec<String>,
    /// The games of the good rows.
    pub results: Results,
    /// The bad rows, by line.
    pub errors: Vec<(usize, InputError)>,
    /// What may have been meant otherwise.
    pub warnings: Vec<String>,
    numbers: HashMap<String, usize>,
}

/// Splits at each `=` but those of a spec's options, as in `mcts:sims=300`, and one that begins a name.
fn tied_names(cell: &str) -> Vec<&str> {
    let (mut names, mut start) = (Vec::new(), 0);
    for (at, _) in cell.match_indices('=') {
        let name = &cell[start..at];
        let before_key = name.trim_end_matches(|letter: char| letter.is_ascii_lowercase());
        let is_option =
            before_key.len() < name.len() && name.contains(':') && before_key.ends_with([':', ',']);
        if !is_option && at > 0 {
            names.push(name.trim());
            start = at + 1;
        }
    }
    names.push(cell[start..].trim());
    names
}

/// The separator that most lines have. Names hold commas more often than they hold the others.
fn separator(text: &str) -> u8 {
    let lines_with = |&separator: &u8| {
        let is_outside_quotes =
            |line: &&str| line.split('"').step_by(2).any(|part| part.contains(char::from(separator)));
        text.lines().take(1000).filter(is_outside_quotes).count()
    };
    [b'|', b',', b';', b'\t'].into_iter().max_by_key(lines_with).unwrap_or(b',')
}

impl Sheet {
    /// Reads the text of a file. With `header`, its first row is not a game.
    pub fn read(text: &str, header: bool) -> Result<Sheet, InputError> {
        let (mut sheet, mut skip) = (Sheet::default(), header);
        let separator = separator(text);
        let mut first_row = None;
        // Line by line, so that a quote that is not closed spoils no more than its own row.
        for (line, number) in
            text.lines().zip(1..).filter(|&(line, number)| number > 1 || !line.starts_with("sep="))
        {
            let cells = cells(line, separator);
            if cells.is_empty() || std::mem::take(&mut skip) {
                continue;
            }
            let unclosed = line.matches('"').count() % 2 == 1;
            match if unclosed {
                Err(InputError::new("a double quote is not closed on its line"))
            } else {
                read_row(&cells)
            } {
                Ok(finishers) => {
                    first_row.get_or_insert(finishers.len());
                    sheet.add(&finishers)?;
                }
                Err(error) => sheet.errors.push((number, error)),
            }
        }
        sheet.warn(if header { 0 } else { first_row.unwrap_or(0) });
        Ok(sheet)
    }

    /// Takes games that need no reading: for each, the names in each place.
    pub fn of_games(games: &[Vec<Vec<String>>]) -> Result<Sheet, InputError> {
        let mut sheet = Sheet::default();
        for (places, number) in games.iter().zip(1..) {
            let finishers = places
                .iter()
                .enumerate()
                .flat_map(|(place, names)| names.iter().map(move |name| (place, &name[..])));
            sheet
                .add(&check_game(finishers.collect()).map_err(|error| error.at(format!("game {number}")))?)?;
        }
        sheet.warn(0);
        Ok(sheet)
    }

    fn add(&mut self, finishers: &[(usize, &str)]) -> Result<(), InputError> {
        self.results.add(finishers.iter().map(|&(place, name)| {
            let number = self.numbers.entry(name.to_owned()).or_insert_with(|| {
                self.names.push(name.to_owned());
                self.names.len() - 1
            });
            (place, *number)
        }));
        if self.names.len() > MOST_PLAYERS {
            return Err(InputError::new(format!("there are more than {MOST_PLAYERS} players")));
        }
        Ok(())
    }

    fn warn(&mut self, first_row: usize) {
        let games = self.results.games(self.names.len());
        if first_row > 0
            && games[..first_row].iter().all(|&games| games == 1)
            && games.iter().any(|&games| games > 1)
        {
            self.warnings.push(
                "the names of the first row occur nowhere else; if it is a header, add --header".to_owned(),
            );
        } else if let Some((a, b)) = self.results.unlinked(self.names.len(), true) {
            let (a, b) = (quoted(&self.names[a]), quoted(&self.names[b]));
            self.warnings
                .push(format!("no chain of games joins {a} and {b}, so their ratings cannot be compared"));
        }
        let mut spellings = HashMap::new();
        for name in &self.names {
            if let Some(other) =
                spellings.insert(name.to_lowercase().split_whitespace().collect::<String>(), name)
            {
                self.warnings.push(format!(
                    "{} and {} are rated as two players",
                    quoted(other),
                    quoted(name)
                ));
            }
        }
    }
}

/// The cells of a line that are not empty.
fn cells(line: &str, separator: u8) -> Vec<String> {
    if !line.contains('"') {
        return line
            .split(char::from(separator))
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .map(str::to_owned)
            .collect();
    }
    // A space before a quote would make the quote part of the name.
    let line = line
        .trim_start()
        .replace(&format!("{} \"", char::from(separator)), &format!("{}\"", char::from(separator)));
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    let row = reader.records().flatten().next().unwrap_or_default();
    row.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
}

fn read_row(cells: &[String]) -> Result<Vec<(usize, &str)>, InputError> {
    let finishers = cells
        .iter()
        .enumerate()
        .flat_map(|(place, cell)| tied_names(cell).into_iter().map(move |name| (place, name)));
    check_game(finishers.collect())
}

/// Refuses places and names that are no game.
fn check_game(finishers: Vec<(usize, &str)>) -> Result<Vec<(usize, &str)>, InputError> {
    let mut seen = BTreeSet::new();
    for &(_, name) in &finishers {
        let problem = match name {
            "" => "a tie lacks a name beside its =".to_owned(),
            _ if SCORES.contains(&name) => {
                format!("{} is a score; a row holds only names, the winner first", quoted(name))
            }
            _ if !seen.insert(name) => format!("{} is in this game twice", quoted(name)),
            _ => continue,
        };
        return Err(InputError::new(problem));
    }
    match finishers.len() {
        0 => Err(InputError::new("a game needs two players or more")),
        1 => Err(InputError::new(format!(
            "a game needs two players or more, and this has only {}",
            quoted(finishers[0].1)
        ))),
        count if count > LONGEST_ROW => {
            Err(InputError::new(format!("a game has at most {LONGEST_ROW} players")))
        }
        _ => Ok(finishers),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_one_name_and_a_tie_is_two() {
        assert_eq!(
            tied_names("mcts:sims=300,c=2=best:level=1 = Ann"),
            ["mcts:sims=300,c=2", "best:level=1", "Ann"]
        );
        assert_eq!(tied_names("=1+1"), ["=1+1"]);
    }

    #[test]
    fn any_usual_separator_and_quoting_is_read() {
        for text in [
            "\"Lee, A\",Bo\nBo, \"Lee, A\",,\n",
            "sep=;\nLee, A;Bo\n;\nBo;Lee, A\n",
            "Lee, A\tBo\nBo\tLee, A\n",
        ] {
            let sheet = Sheet::read(text, false).unwrap();
            assert!(
                sheet.names == ["Lee, A", "Bo"]
                    && sheet.results.games(2) == [2, 2]
                    && sheet.errors.is_empty(),
                "{text}"
            );
        }
    }

    #[test]
    fn a_bad_row_spoils_only_itself() {
        let sheet = Sheet::read("a,b\na\na,a\na=,b\n\"a,b\na,b,1-0\nb,a\n", false).unwrap();
        assert_eq!(Vec::from_iter(sheet.errors.iter().map(|error| error.0)), [2, 3, 4, 5, 6]);
        assert_eq!(sheet.results.games(2), [2, 2]);
    }

    #[test]
    fn a_likely_header_and_a_likely_misspelling_are_pointed_out() {
        let text = "first,second\nAnn,Bo\nBo,ann\n";
        assert!(Sheet::read(text, false).unwrap().warnings[0].contains("--header"));
        assert_eq!(Sheet::read(text, true).unwrap().warnings, ["'Ann' and 'ann' are rated as two players"]);
    }
}
