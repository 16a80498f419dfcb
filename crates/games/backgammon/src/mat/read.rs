//! Reading `.mat`. The left column is the first seat. Cube actions become notes.

use plyforge_core::{Game, InputError, Notation, quoted};
use plyforge_records::Record;

use crate::Backgammon;

/// The left column's entries begin well before this place in a line, and the right's well after.
const GUTTER: usize = 20;
const ACTIONS: [&str; 9] =
    ["doubles", "takes", "drops", "passes", "beavers", "raccoons", "resigns", "wins", "losses"];

#[derive(Default)]
struct Reader {
    record: Record,
    moves: Vec<String>,
    notes: Vec<String>,
    /// The column of the last roll, and whether no play was written after it.
    last: Option<(usize, bool)>,
    /// The cube's value, and what it has been offered at.
    cube: (f64, f64),
    /// The winner's column, and the points without the cube.
    result: Option<(usize, f64)>,
}

/// The games, if the text is in this format.
pub(super) fn games(text: &str) -> Option<Vec<Result<Record, InputError>>> {
    let is_heading = |line: &str| {
        line.trim().to_lowercase().strip_prefix("game ").is_some_and(|number| {
            number.trim().starts_with(|letter: char| letter.is_ascii_digit()) && !number.contains(':')
        })
    };
    let lines: Vec<(&str, usize)> = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with([';', '#']))
        .collect();
    let games: Vec<_> = lines.split(|(line, _)| is_heading(line)).skip(1).map(read_game).collect();
    (!games.is_empty()).then_some(games)
}

fn read_game(lines: &[(&str, usize)]) -> Result<Record, InputError> {
    let mut reader = Reader { cube: (1.0, 1.0), ..Reader::default() };
    for (index, &(line, number)) in lines.iter().enumerate() {
        let line = line.replace('\t', "        ");
        match names(&line).filter(|_| index == 0) {
            Some(names) => {
                reader.record.tags.extend(["Name1", "Name2"].map(String::from).into_iter().zip(names))
            }
            None => reader.read_line(&line, number).map_err(|error| error.at(format!("line {number}")))?,
        }
    }
    let Reader { mut record, mut moves, notes, result, last, .. } = reader;
    // A game that is given up may end with a roll that was never played.
    moves.pop_if(|_| last.is_some_and(|(_, is_blank)| is_blank));
    record.tags.extend((!notes.is_empty()).then(|| ("Notes".to_owned(), notes.join("; "))));
    let payoffs =
        result.map(
            |(winner, points)| {
                if winner == 0 { format!("{points} -{points}") } else { format!("-{points} {points}") }
            },
        );
    record.tags.extend(payoffs.map(|payoffs| ("Payoffs".to_owned(), payoffs)));
    Ok(Record { moves: moves.join(", "), ..record })
}

/// Reads `Ann : 0    Bo : 2`.
fn names(line: &str) -> Option<[String; 2]> {
    let (rest, _) = line.rsplit_once(':').filter(|(_, score)| score.trim().parse::<i64>().is_ok())?;
    rest.match_indices(':').find_map(|(at, _)| {
        let (score, second) = rest[at + 1..].trim().split_once(' ')?;
        (score.parse::<i64>().is_ok() && !rest.trim_start().starts_with("1)"))
            .then(|| [&rest[..at], second].map(|name| name.trim().to_owned()))
    })
}

impl Reader {
    fn read_line(&mut self, line: &str, number: usize) -> Result<(), InputError> {
        let turn = line.split_once(')').and_then(|(turn, _)| turn.trim().parse::<u32>().ok());
        let body = if turn.is_some() { &line[line.find(')').unwrap_or(0) + 1..] } else { line };
        let is_roll = |word: &str| word.len() >= 3 && word.as_bytes()[2] == b':';
        let begins_entry = |word: &str| is_roll(word) || ACTIONS.contains(&word.to_lowercase().as_str());
        let words: Vec<&str> = body.split_whitespace().collect();
        for (index, entry) in words.chunk_by(|_, next| !begins_entry(next)).enumerate() {
            let column = usize::from(index > 0 || entry[0].as_ptr().addr() - line.as_ptr().addr() > GUTTER);
            let place = turn.map_or(format!("line {number}"), |turn| {
                format!("move {turn} of {} (line {number})", self.name(column))
            });
            match entry[0].split_once(':') {
                Some((roll, step)) if is_roll(entry[0]) => {
                    self.turn(column, roll, &format!("{step} {}", entry[1..].join(" ")), place)?
                }
                _ if begins_entry(entry[0]) => self.action(column, entry, turn),
                _ => {
                    return Err(InputError::new(format!(
                        "expected a roll or a cube action, found {}",
                        quoted(&entry.join(" "))
                    )));
                }
            }
        }
        Ok(())
    }

    fn name(&self, column: usize) -> String {
        self.record.tag(["Name1", "Name2"][column]).unwrap_or(["White", "Black"][column]).to_owned()
    }

    fn turn(&mut self, column: usize, roll: &str, play: &str, place: String) -> Result<(), InputError> {
        if self.result.is_some() {
            return Err(InputError::new("play goes on after the game has ended"));
        }
        if self.last.is_some_and(|(last, _)| last == column) {
            return Err(InputError::new(format!("a turn of {} is missing", self.name(1 - column))));
        }
        if self.moves.is_empty() && column == 1 {
            self.record
                .tags
                .push(("Position".to_owned(), Backgammon.write_position(&Backgammon.start()) + " black"));
        }
        let is_blank = play.trim().trim_matches('?').is_empty();
        self.last = Some((column, is_blank));
        self.moves.extend(
            [
                roll,
                if is_blank || ["cannot move", "can't move"].contains(&play.trim().to_lowercase().as_str()) {
                    "pass"
                } else {
                    play.trim()
                },
            ]
            .map(String::from),
        );
        self.record.places.extend([place.clone(), place]);
        Ok(())
    }

    fn action(&mut self, column: usize, entry: &[&str], turn: Option<u32>) {
        let number = entry
            .iter()
            .find_map(|word| word.parse::<f64>().ok())
            .filter(|number| (1.0..1e9).contains(number));
        match entry[0].to_lowercase().as_str() {
            "doubles" => self.cube.1 = number.unwrap_or(2.0 * self.cube.0),
            "takes" => self.cube.0 = self.cube.1,
            "beavers" | "raccoons" => {
                self.cube = (number.unwrap_or(2.0 * self.cube.1), number.unwrap_or(2.0 * self.cube.1))
            }
            "drops" | "passes" => self.result = Some((1 - column, 1.0)),
            "wins" => {
                self.result = self
                    .result
                    .or(Some((column, (number.unwrap_or(1.0) / self.cube.0).ceil().clamp(1.0, 3.0))));
                return;
            }
            _ => {}
        }
        let when = turn.map(|turn| format!("move {turn}: ")).unwrap_or_default();
        self.notes.push(format!("{when}{} {}", self.name(column), entry.join(" ").to_lowercase()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Result<String, String> {
        let game =
            games(&format!("Game 2 (Crawford)\n Ann : 0                 Bo : 0\n{lines}")).unwrap().remove(0);
        game.map(|record| record.moves).map_err(|error| error.to_string())
    }

    #[test]
    fn a_missing_turn_and_play_after_a_drop_are_refused() {
        assert_eq!(read(" 1) 31: 8/4\n 2) 42: 8/2").unwrap_err(), "line 4: a turn of Bo is missing");
        assert!(
            read(" 1) Doubles => 2   Drops\n 2) 42: 8/2").unwrap_err().contains("after the game has ended")
        );
    }

    #[test]
    fn only_a_blank_last_roll_is_left_unplayed() {
        assert_eq!([read(" 1) 31: ???").unwrap(), read(" 1) 31: Cannot Move").unwrap()], ["31", "31, pass"]);
    }
}
