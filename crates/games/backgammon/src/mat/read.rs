//! Reading `.mat`. The left column is the first seat. Cube actions become notes.

use plyforge_core::{Game, InputError, Notation, Result, bail, ensure, input_error, quoted};
use plyforge_records::{Games, Passage, Record};

use crate::Backgammon;

/// The left column's entries begin well before this place in a line, and the right's well after.
const GUTTER: usize = 20;
/// The words that begin an entry without a roll. Some programs leave off the last letter.
const ACTIONS: [&str; 9] =
    ["doubles", "takes", "drops", "passes", "beavers", "raccoons", "resigns", "wins", "losses"];
/// No line of two names and two scores is longer.
const LONGEST_NAMES: usize = 1000;

#[derive(Default)]
struct Reader {
    record: Record,
    moves: Vec<String>,
    notes: Vec<String>,
    /// The column of the last roll, and whether no play was written after it.
    last: Option<(usize, bool)>,
    /// The cube's value, and what it has been offered at.
    cube: f64,
    offered: f64,
    /// The winner's column, and the points without the cube.
    result: Option<(usize, f64)>,
}

/// The lines under a game's heading, with their numbers.
struct Written<'a> {
    lines: Vec<(&'a str, usize)>,
    error: Option<InputError>,
    opening_plies: Option<u32>,
}

/// The games, if the text is in this format.
pub(super) fn games<'a>(passage: impl Into<Passage<'a>>) -> Option<Games> {
    let passage = passage.into();
    let (mut games, mut variation) = (Vec::<Written>::new(), None);
    for (line, number) in passage.lines() {
        let lower = line.trim().to_lowercase();
        let refusal = |fault: &str| input_error!("line {number}: {} {fault}", quoted(line.trim()));
        match (lower.strip_prefix([';', '#']).map(str::trim_start), games.last_mut()) {
            (Some(comment), _) if comment.starts_with("[variation ") => {
                variation =
                    (!comment.contains("\"backgammon\"")).then(|| refusal("is not ordinary backgammon"));
            }
            (Some(comment), Some(game)) if comment.starts_with("set pos=") => {
                game.error.get_or_insert(refusal("sets up a position, which is not read"));
            }
            (Some(_), _) => {}
            // Our own records may have any title.
            _ if lower.starts_with("[game \"") && passage.line == 1 => return None,
            _ if lower.is_empty() || is_length(&lower) => {}
            _ if is_heading(&lower) => {
                // A title may look like a heading.
                if matches!(&games[..], [only] if only.lines.is_empty()) {
                    games.clear();
                }
                let opening_plies = opening_plies(&lower);
                games.push(Written { lines: Vec::new(), error: variation.clone(), opening_plies });
            }
            (None, Some(game)) => game.lines.push((line, number)),
            (None, None) => {}
        }
    }
    let read = |game: Written| {
        let mut record = game.error.map_or_else(|| read_game(&game.lines), Err)?;
        let opening = game.opening_plies.map(|plies| (Record::OPENING_PLIES.to_owned(), plies.to_string()));
        record.tags.extend(opening);
        Ok(record)
    };
    (!games.is_empty()).then(|| games.into_iter().map(read).collect())
}

/// The number in a heading such as `game 2 ; [openingplies "4"]`.
fn opening_plies(heading: &str) -> Option<u32> {
    let comment = heading.split_once(';')?.1.trim();
    let (name, value) = comment.strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")?;
    if name.eq_ignore_ascii_case(Record::OPENING_PLIES) { value.parse().ok() } else { None }
}

/// Whether it is like `game 2` or `game 2 (crawford)`.
pub(super) fn is_heading(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("game")
        && words.next().is_some_and(|number| number.starts_with(|letter: char| letter.is_ascii_digit()))
        && !line.trim_end_matches(':').contains(':')
}

/// Whether it is like `7 point match`, which comes again where files were joined.
fn is_length(line: &str) -> bool {
    matches!(Vec::from_iter(line.split_whitespace().take(4))[..], [_, "point" | "points", "match"])
}

/// The action that a word names. `pass` is a play.
fn action(word: &str) -> Option<&'static str> {
    ACTIONS.into_iter().find(|it| [*it, &it[..it.len() - 1]].iter().any(|it| it.eq_ignore_ascii_case(word)))
}

fn read_game(lines: &[(&str, usize)]) -> Result<Record> {
    let mut reader = Reader { cube: 1.0, offered: 1.0, ..Reader::default() };
    for (index, &(line, number)) in lines.iter().enumerate() {
        let line = line.replace('\t', "        ");
        match (index == 0 && line.len() <= LONGEST_NAMES).then(|| names(&line)).flatten() {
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
    let first_gets = result.map(|(winner, points)| if winner == 0 { points } else { -points });
    record.tags.extend(first_gets.map(|points| Record::payoffs_tag(&[points, -points])));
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
    fn read_line(&mut self, line: &str, number: usize) -> Result<()> {
        let line = line.split([';', '#']).next().unwrap_or_default();
        let turn = line.split_once(')').and_then(|(turn, _)| turn.trim().parse::<u32>().ok());
        let body = if turn.is_some() { &line[line.find(')').unwrap_or(0) + 1..] } else { line };
        let is_roll = |word: &str| matches!(word.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b':', ..]);
        let begins_entry = |word: &str| is_roll(word) || action(word).is_some();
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
                    let found = quoted(&entry.join(" "));
                    bail!("expected a roll or a cube action, found {found}");
                }
            }
        }
        Ok(())
    }

    fn name(&self, column: usize) -> String {
        self.record.tag(["Name1", "Name2"][column]).unwrap_or(["White", "Black"][column]).to_owned()
    }

    fn turn(&mut self, column: usize, roll: &str, play: &str, place: String) -> Result<()> {
        ensure!(self.result.is_none(), "play goes on after the game has ended");
        if self.last.is_some_and(|(last, _)| last == column) {
            bail!("a turn of {} is missing", self.name(1 - column));
        }
        if self.moves.is_empty() && column == 1 {
            let start = Backgammon.write_position(&Backgammon.start());
            self.record.tags.push(("Position".to_owned(), start + " black"));
        }
        let is_blank = play.trim().trim_matches('?').is_empty();
        self.last = Some((column, is_blank));
        let is_pass = is_blank || ["cannot move", "can't move"].contains(&&*play.trim().to_lowercase());
        self.moves.extend([roll, if is_pass { "pass" } else { play.trim() }].map(String::from));
        self.record.places.extend([place.clone(), place]);
        Ok(())
    }

    fn action(&mut self, column: usize, entry: &[&str], turn: Option<u32>) {
        let number = entry.iter().find_map(|word| word.parse::<f64>().ok());
        let number = number.filter(|number| (1.0..1e9).contains(number));
        match action(entry[0]).unwrap_or_default() {
            "doubles" => self.offered = number.unwrap_or(2.0 * self.cube),
            "takes" => self.cube = self.offered,
            "beavers" | "raccoons" => {
                self.offered = number.unwrap_or(2.0 * self.offered);
                self.cube = self.offered;
            }
            "drops" | "passes" => self.result = Some((1 - column, 1.0)),
            "wins" => {
                let points = (number.unwrap_or(1.0) / self.cube).ceil().clamp(1.0, 3.0);
                self.result.get_or_insert((column, points));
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
        let game = games(&*format!("Game 2 (Crawford)\n Ann : 0                 Bo : 0\n{lines}"))
            .unwrap()
            .remove(0);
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

    const GAME: &str = " 1 point match\n Game 1\n Ann : 0                 Bo : 0\n  1) 31: 8/5 6/5         Doubles => 2\n  2) Drops\n";

    #[test]
    fn titles_comments_and_shorter_words_leave_a_match_as_it_is() {
        let essence = |text: &str| {
            Vec::from_iter(
                games(text).unwrap().into_iter().map(Result::unwrap).map(|it| (it.payoffs(), it.moves)),
            )
        };
        for text in [
            format!("Game 3 of the final\n{GAME}"),
            GAME.replace("Game 1", "GAME\t1:"),
            GAME.replace("Doubles => 2", "double ; too early").replace("Drops", "Drop"),
        ] {
            assert_eq!(essence(&text), essence(GAME), "{text}");
        }
        assert_eq!(essence(&GAME.repeat(2)), [essence(GAME), essence(GAME)].concat());
        assert!(games("Game 1\n[Game \"backgammon\"]\n31").is_none());
    }

    #[test]
    fn another_variation_and_a_position_that_is_set_up_are_refused_with_their_line() {
        let error = |text: String| games(&*text).unwrap().remove(0).unwrap_err().to_string();
        assert!(error(format!("; [Variation \"NackGammon\"]\n{GAME}")).starts_with("line 1: "));
        assert!(error(GAME.replace("  1)", "; Set Pos=-b----E/0\n  1)")).starts_with("line 4: "));
        assert!(games(&*format!("; [Variation \"Backgammon\"]\n{GAME}")).unwrap()[0].is_ok());
    }

    #[test]
    fn a_long_line_of_colons_is_refused_at_once() {
        assert!(games(&*format!("Game 1\n{}1", ":".repeat(500_000))).unwrap()[0].is_err());
    }
}
