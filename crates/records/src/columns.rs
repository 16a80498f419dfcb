//! What the header of a table says about its columns: who played, and who won.

use std::cmp::Ordering;

use plyforge_core::{Result, bail, quoted};

use crate::result::{number, points};

/// The headings of two players' columns, in any game.
const SIDES: [&str; 14] = [
    "white", "black", "red", "yellow", "home", "away", "player1", "player2", "p1", "p2", "playera",
    "playerb", "player", "opponent",
];
/// A row of more cells is no header.
pub(crate) const MOST_COLUMNS: usize = 256;
const DRAWS: [&str; 8] = ["draw", "drawn", "tie", "tied", "remis", "d", "=", "none"];

/// A heading in lower case, with nothing but its letters and digits.
pub fn plain(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The column that has a side's name and one of these words for its heading, as `white_id` has.
pub(crate) fn column_of(headings: &[String], side: &str, words: &[&str]) -> Option<usize> {
    let fits = |word: &&str, heading: &str| {
        [format!("{side}{word}"), format!("{word}{side}")].contains(&plain(heading))
    };
    words.iter().find_map(|word| headings.iter().position(|heading| fits(word, heading)))
}

/// The words that may go with a side's name in the heading of its player's column.
pub(crate) const PLAYER_WORDS: [&str; 5] = ["", "name", "player", "username", "id"];

/// Where a table says who won.
#[derive(Clone, Debug)]
enum ResultColumn {
    /// One column, and what a lone 0 in it means for the first player.
    One { column: usize, zero: Option<Ordering>, names_winner: bool },
    /// Each player's points.
    Two([usize; 2]),
}

/// The columns of a table of games between two players.
///
/// ```
/// # use plyforge_records::columns::PairColumns;
/// let cells = |row: &str| Vec::from_iter(row.split(',').map(str::to_owned));
/// let columns = PairColumns::find(&cells("Round,Black,White,Winner"), &[]).unwrap();
/// assert_eq!(columns.players, [Some(1), Some(2)]);
/// assert_eq!(columns.result(&cells("1,Ann,Bo,White")), Ok(Some(std::cmp::Ordering::Less)));
/// ```
#[derive(Clone, Debug)]
pub struct PairColumns {
    /// Those of the two players' names.
    pub players: [Option<usize>; 2],
    /// What the two sides are called, in plain form.
    sides: [String; 2],
    result: ResultColumn,
}

impl PairColumns {
    /// Those of a table whose header names two sides, such as White and Black. The first figure of a result is for
    /// the side that stands further left. `rows` are a sample.
    pub fn find(headings: &[String], rows: &[Vec<String>]) -> Option<PairColumns> {
        if headings.len() > MOST_COLUMNS {
            return None;
        }
        let mut sides = Vec::from_iter(
            SIDES.iter().filter_map(|side| Some((column_of(headings, side, &PLAYER_WORDS)?, *side))),
        );
        sides.sort();
        sides.dedup_by_key(|side| side.0);
        let [first, second] = sides[..] else { return None };
        PairColumns::of_sides(headings, [first.1, second.1], rows)
    }

    /// Those of a table of games between these sides, if it has their results.
    pub fn of_sides(headings: &[String], sides: [&str; 2], rows: &[Vec<String>]) -> Option<PairColumns> {
        let sides = sides.map(plain);
        let of_each = |words: &[&str]| sides.each_ref().map(|side| column_of(headings, side, words));
        let one = |heading: &str| {
            let column = column_of(headings, heading, &["", "game"])?;
            let has = |figure: f64| {
                rows.iter().any(|row| row.get(column).and_then(|it| number(it)) == Some(figure))
            };
            let names_winner = heading == "winner";
            let zero = match () {
                _ if has(-1.0) || names_winner && has(2.0) => Some(Ordering::Equal),
                _ if names_winner => None,
                _ => Some(Ordering::Less),
            };
            Some(ResultColumn::One { column, zero, names_winner })
        };
        let two = |[first, second]: [Option<usize>; 2]| Some(ResultColumn::Two([first?, second?]));
        let result = ["result", "winner", "outcome"]
            .into_iter()
            .find_map(one)
            .or_else(|| two(of_each(&["payoff", "score", "points", "discs"])))
            .or_else(|| two(["1", "2"].map(|side| column_of(headings, side, &["score", "points"]))))
            .or_else(|| one("score"))?;
        Some(PairColumns { players: of_each(&PLAYER_WORDS), sides, result })
    }

    /// The column of the result, if one holds it.
    pub(crate) fn result_column(&self) -> Option<usize> {
        if let ResultColumn::One { column, .. } = self.result { Some(column) } else { None }
    }

    /// How the first side did against the second in a row, unless the game has no result.
    pub fn result(&self, cells: &[String]) -> Result<Option<Ordering>> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let (text, zero, names_winner) = match self.result {
            ResultColumn::One { column, zero, names_winner } => (cell(column), zero, names_winner),
            ResultColumn::Two(columns) => {
                return match columns.map(|column| (cell(column), number(cell(column)))) {
                    [("", _), ("", _)] => Ok(None),
                    [(_, Some(first)), (_, Some(second))] => Ok(first.partial_cmp(&second)),
                    [(first, _), (second, _)] => {
                        bail!("{} and {} are not two scores", quoted(first), quoted(second))
                    }
                };
            }
        };
        let word = plain(text);
        let is_player = |side: &usize| {
            self.players[*side].is_some_and(|column| !word.is_empty() && plain(cell(column)) == word)
        };
        let is_side = |side: &usize| {
            let name = &self.sides[*side];
            let is_initial =
                word.len() == 1 && name.starts_with(&word) && !self.sides[1 - side].starts_with(&word);
            is_initial
                || word.strip_prefix(name).is_some_and(|rest| ["", "win", "wins", "won"].contains(&rest))
        };
        // A player may be known by a number, which only a column of winners holds.
        let player = (0..2).find(is_player).filter(|_| names_winner || word.contains(char::is_alphabetic));
        if let Some(side) = player.or_else(|| (0..2).find(is_side)) {
            return Ok(Some([Ordering::Greater, Ordering::Less][side]));
        }
        Ok(match (text.to_lowercase().as_str(), points(text), number(text)) {
            ("" | "*" | "?" | "-", ..) | (_, Some([0.0, 0.0]), _) => None,
            (_, Some([first, second]), _) => first.partial_cmp(&second),
            ("win" | "won", ..) | (_, _, Some(1.0)) => Some(Ordering::Greater),
            ("loss" | "lost", ..) | (_, _, Some(-1.0)) => Some(Ordering::Less),
            (_, _, Some(2.0)) if names_winner => Some(Ordering::Less),
            (_, _, Some(0.5)) => Some(Ordering::Equal),
            (_, _, Some(0.0)) if zero.is_some() => zero,
            (word, ..) if DRAWS.contains(&word) => Some(Ordering::Equal),
            _ => bail!(
                "{} is no clear result; write 1-0, 0-1, 1/2-1/2, draw or the winner's name",
                quoted(text)
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(table: &str) -> String {
        let rows =
            Vec::from_iter(table.split(' ').map(|row| Vec::from_iter(row.split(',').map(str::to_owned))));
        let columns = PairColumns::find(&rows[0], &rows[1..]).unwrap();
        let sign = |row: &Vec<String>| match columns.result(row) {
            Ok(order) => order.map_or('*', |order| ['<', '=', '>'][(order as i8 + 1) as usize]),
            Err(_) => '!',
        };
        rows[1..].iter().map(sign).collect()
    }

    #[test]
    fn a_result_is_a_score_a_side_a_name_or_a_number() {
        assert_eq!(results("White,Black,Result a,b,1–0 a,b,½-½ a,b,24:40 a,b,0-0 a,b,* a,b,soon"), ">=<**!");
        assert_eq!(results("black_id,white_id,winner An,Bo,White An,Bo,an An,Bo,Draw An,Bo,B"), "<>=>");
        assert_eq!(results("Home,Away,Home_score,Away_score a,b,2,3 a,b,1,1"), "<=");
    }

    #[test]
    fn the_other_rows_tell_what_a_zero_means() {
        assert_eq!(results("White,Black,Result a,b,1 a,b,0.5 a,b,0"), ">=<");
        assert_eq!(results("White,Black,Result a,b,-1 a,b,0"), "<=");
        assert_eq!(results("P1,P2,Winner a,b,2 a,b,0"), "<=");
        assert_eq!(results("P1,P2,Winner a,b,1 a,b,0"), ">!");
    }
}
