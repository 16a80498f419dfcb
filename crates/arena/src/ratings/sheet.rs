//! Anybody's results, from CSV: a game a row, with names in finishing order and a tie as `A=B`.

use std::collections::{BTreeSet, HashMap};
use std::iter::repeat;

use plyforge_analysis::{ResultColumns, names};
use plyforge_core::{InputError, Result, ensure, quoted};
use plyforge_files::table;
use plyforge_files::text::Lines;

use super::Results;

/// Results number their players in 16 bits.
const MOST_PLAYERS: usize = 65_000;
/// A row takes time by the square of its length.
const LONGEST_ROW: usize = 500;
/// The rows that the separator is told from.
const SAMPLE: usize = 1000;
const MOST_TITLES: usize = 3;
/// A file with more bad rows is not one of results.
const MOST_ERRORS: usize = 10_000;
/// A cell like these is a result in a column of its own, and no name.
const SCORES: [&str; 9] = ["1-0", "0-1", "1/2-1/2", "½-½", "0.5-0.5", "0.5", "2-0", "0-2", "1-1"];

const ONLY_NAMES: &str = "a row holds only names, the winner first";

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

/// A `#` before a number begins a name, as in `#1 seed`.
fn is_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()))
        && !table::is_formula_error(line)
}

fn is_date(cell: &str) -> bool {
    let parts = Vec::from_iter(cell.split([' ', 'T']).next().unwrap_or(cell).split(['-', '.', '/']));
    parts.len() == 3
        && parts.iter().all(|part| part.parse::<u16>().is_ok())
        && parts.iter().any(|part| part.len() == 4)
}

impl Sheet {
    /// Reads a file, and holds only its totals. With `header`, its first row of several cells is not a game.
    pub fn read(lines: Lines, header: bool) -> Result<Sheet> {
        let is_row = |line: &String| !table::is_empty_row(line) && !is_comment(line);
        let mut rows = lines.zip(1..).filter(|(line, _)| line.as_ref().map_or(true, is_row));
        let sample = Vec::from_iter(rows.by_ref().take(SAMPLE));
        let separator =
            table::separator(sample.iter().filter_map(|row| row.0.as_deref().ok())).unwrap_or(b',');
        let cells = |row: &(Result<String>, usize)| Some(table::cells(row.0.as_ref().ok()?, separator));
        let sample_rows = Vec::from_iter(sample.iter().filter_map(cells));
        let header =
            header || sample_rows.iter().take(MOST_TITLES + 1).any(|row| ResultColumns::is_header(row));
        let (mut columns, mut unfinished) = (ResultColumns::default(), 0);
        let mut sheet = Sheet::default();
        let mut titles = Vec::new();
        let mut first_row = None;
        let (mut awaits_header, mut is_at_top) = (header, true);
        // Line by line, so that a quote that is not closed spoils no more than its own row.
        for (line, number) in sample.into_iter().chain(rows) {
            let line = line?;
            let all = table::cells(&line, separator);
            let cells = Vec::from_iter(all.iter().filter(|cell| !cell.is_empty()).cloned());
            let row = match line.matches('"').count() % 2 {
                1 => Err(InputError::new("a double quote is not closed on its line")),
                _ => match columns.places(&all, tied_names) {
                    Ok(None) => {
                        unfinished += 1;
                        continue;
                    }
                    places => places.and_then(|places| finishers(places.into_iter().flatten())),
                },
            };
            is_at_top &= titles.len() < MOST_TITLES && cells.len() == 1 && tied_names(&cells[0]).len() == 1;
            match row {
                _ if cells.is_empty() => {}
                Err(error) if is_at_top => titles.push((number, cells[0].clone(), error)),
                _ if std::mem::take(&mut awaits_header) => {
                    columns = ResultColumns::of_header(&all, &sample_rows)
                }
                Ok(finishers) => {
                    first_row.get_or_insert(finishers.len());
                    sheet.add(&finishers)?;
                }
                Err(error) => sheet.add_error(number, error)?,
            }
        }
        // A name that stands alone is a game with a player missing, wherever it is.
        for (number, title, error) in titles.into_iter().rev() {
            if sheet.names.is_empty() || sheet.numbers.contains_key(&title) {
                sheet.errors.insert(0, (number, error));
            } else {
                sheet.warnings.push(format!("line {number}: {} is passed over as a title", quoted(&title)));
            }
        }
        sheet.warn(if header { 0 } else { first_row.unwrap_or(0) });
        sheet.warnings.extend(columns.warnings(if header { &[] } else { &sample_rows }));
        sheet.warnings.extend(
            (unfinished > 0).then(|| format!("games without a result are passed over: {unfinished}")),
        );
        Ok(sheet)
    }

    /// Whether a text begins with a header that names two sides and their result.
    pub fn has_result_column(beginning: &str) -> bool {
        let is_header = |line| {
            table::separator([line].into_iter())
                .is_some_and(|it| ResultColumns::is_header(&table::cells(line, it)))
        };
        beginning.lines().filter(|line| !table::is_empty_row(line)).take(MOST_TITLES + 1).any(is_header)
    }

    /// Adds a game, given each player's payoff.
    pub fn add_game(&mut self, names: &[String], payoffs: &[f64]) -> Result<()> {
        let place = |payoff: &f64| payoffs.iter().filter(|&other| other > payoff).count();
        self.add(&Vec::from_iter(payoffs.iter().map(place).zip(names.iter().map(String::as_str))))
    }

    /// Notes a bad row, unless there are too many.
    pub fn add_error(&mut self, line: usize, error: InputError) -> Result<()> {
        if self.errors.len() == MOST_ERRORS {
            return Err(error.at(format!("more than {MOST_ERRORS} rows are bad; line {line}")));
        }
        self.errors.push((line, error));
        Ok(())
    }

    /// Takes games that need no reading: for each, the names in each place.
    pub fn of_games(games: &[Vec<Vec<String>>]) -> Result<Sheet> {
        let mut sheet = Sheet::default();
        for (places, number) in games.iter().zip(1..) {
            let game = finishers(places.iter().map(|names| names.iter().map(String::as_str).collect()));
            sheet.add(&game.map_err(|error| error.at(format!("game {number}")))?)?;
        }
        sheet.warn(0);
        Ok(sheet)
    }

    fn add(&mut self, finishers: &[(usize, &str)]) -> Result<()> {
        self.results.add(finishers.iter().map(|&(place, name)| {
            let number = self.numbers.entry(names::composed(name)).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() - 1
            });
            (place, *number)
        }));
        ensure!(self.names.len() <= MOST_PLAYERS, "there are more than {MOST_PLAYERS} players");
        Ok(())
    }

    /// Adds the warnings about the whole sheet, given the names in a first row that may be a header.
    pub fn warn(&mut self, first_row: usize) {
        let games = self.results.games(self.names.len());
        if first_row > 0 && games[..first_row].iter().all(|&games| games == 1) && games.len() > first_row {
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
            let plain: String = name.to_lowercase().trim_end_matches('.').split_whitespace().collect();
            if let Some(other) = spellings.insert(plain, quoted(name)) {
                self.warnings.push(format!("{other} and {} are rated as two players", quoted(name)));
            }
        }
    }
}

/// Each name with its place, given the names in each place. Names that make no game are refused.
fn finishers<'a>(places: impl Iterator<Item = Vec<&'a str>>) -> Result<Vec<(usize, &'a str)>> {
    let finishers = Vec::from_iter(places.enumerate().flat_map(|(place, names)| repeat(place).zip(names)));
    // Players may be known by numbers, but hardly some of a game and not the others.
    let is_number = |name: &str| !name.contains(char::is_alphabetic) && name.parse::<f64>().is_ok();
    let words = finishers.iter().filter(|it| !is_number(it.1)).count();
    let mut seen = BTreeSet::new();
    for &(_, name) in &finishers {
        let problem = match name {
            "" => "a tie lacks a name beside its =".to_owned(),
            _ if SCORES.contains(&name) || words >= 2 && is_number(name) => {
                format!("{} is a score; {ONLY_NAMES}", quoted(name))
            }
            _ if is_date(name) || table::is_formula_error(name) => {
                format!("{} is no name; {ONLY_NAMES}", quoted(name))
            }
            _ if !seen.insert(names::composed(name)) => format!("{} is in this game twice", quoted(name)),
            _ => continue,
        };
        return Err(InputError::new(problem));
    }
    Err(InputError::new(match finishers[..] {
        [] => "a game needs two players or more".to_owned(),
        [(_, only)] => format!("a game needs two players or more, and this has only {}", quoted(only)),
        _ if finishers.len() > LONGEST_ROW => format!("a game has at most {LONGEST_ROW} players"),
        _ => return Ok(finishers),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, header: bool) -> Sheet {
        Sheet::read(Lines::of(text).unwrap(), header).unwrap()
    }

    #[test]
    fn a_title_and_comments_are_no_games_but_a_lone_name_is_a_bad_row() {
        for (text, header) in
            [("Spring league,,\n# one, two\na,#1\n", false), ("League\nwon,lost\na,#1", true)]
        {
            let sheet = read(text, header);
            assert!(
                sheet.names == ["a", "#1"] && sheet.errors.is_empty() && sheet.warnings[0].contains("title")
            );
        }
        assert_eq!(read("a\na,b", false).errors[0].0, 1);
    }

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
            let sheet = read(text, false);
            assert!(
                sheet.names == ["Lee, A", "Bo"]
                    && sheet.results.games(2) == [2, 2]
                    && sheet.errors.is_empty(),
                "{text}"
            );
        }
    }

    #[test]
    fn a_column_of_results_or_dates_is_not_rated() {
        assert_eq!(read("Ann,Bo,1\n2026-01-02,Ann,Bo\n#N/A,Bo\n1,2,3\n", false).errors.len(), 3);
        assert_eq!(read("Winner,Loser,Remarks\nAnn,Bo,close", true).names, ["Ann", "Bo"]);
    }

    #[test]
    fn a_bad_row_spoils_only_itself() {
        let sheet = read("a,b\na\na,a\na=,b\n\"a,b\na,b,1-0\nb,a\n", false);
        assert_eq!(Vec::from_iter(sheet.errors.iter().map(|error| error.0)), [2, 3, 4, 5, 6]);
        assert_eq!(sheet.results.games(2), [2, 2]);
    }

    #[test]
    fn a_likely_header_and_a_likely_misspelling_are_pointed_out() {
        let text = "first,second\nAnn,Bo\nBo,ann\n";
        assert!(read(text, false).warnings[0].contains("--header"));
        assert_eq!(read(text, true).warnings, ["'Ann' and 'ann' are rated as two players"]);
    }
}
