//! `squares`: a weight for each square, by its kind or from the user's own table.

use std::path::Path;

use plyforge_core::{Result, Spec, bail, quoted};
use plyforge_files::{parse_weight, read_weights, text};

use crate::board::Board;

/// `x` and `c` are diagonally and straight beside a corner; `ring` is one square in from the edge.
pub(super) const DEFAULTS: [(&str, f32); 6] =
    [("corner", 50.0), ("x", -20.0), ("c", -10.0), ("edge", 5.0), ("ring", -2.0), ("centre", 1.0)];

/// The weight of each bit.
pub(super) fn table(board: &Board, options: &mut Spec) -> Result<[f32; 64]> {
    let weights = match options.text("file") {
        Some(path) => {
            read_grid(&text::read(Path::new(&path))?, board.size).map_err(|error| error.at(quoted(&path)))?
        }
        None => by_kind(read_weights(options, DEFAULTS)?, board.size),
    };
    let mut table = [0.0; 64];
    weights.into_iter().enumerate().for_each(|(index, weight)| table[board.bit_of(index) as usize] = weight);
    Ok(table)
}

fn by_kind([corner, x, c, edge, ring, centre]: [f32; 6], size: usize) -> Vec<f32> {
    let depth = |line: usize| line.min(size - 1 - line);
    let weight = |index: usize| match (depth(index / size), depth(index % size)) {
        (0, 0) => corner,
        (1, 1) => x,
        (0, 1) | (1, 0) => c,
        (0, _) | (_, 0) => edge,
        (1, _) | (_, 1) => ring,
        _ => centre,
    };
    (0..size * size).map(weight).collect()
}

/// A number for each square, row by row, set apart by spaces, commas, semicolons or brackets.
fn read_grid(text: &str, size: usize) -> Result<Vec<f32>> {
    let mut weights = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.split('#').next().unwrap_or_default();
        // A title, or the letters of the columns.
        let is_heading = line.trim_start_matches([' ', '\t', ',', ';', '"']).starts_with(char::is_alphabetic);
        if weights.is_empty() && is_heading {
            continue;
        }
        let words = line.split(|letter: char| letter.is_whitespace() || ",;[]{}\"".contains(letter));
        // Round brackets may hold a row. Around one number they are an accountant's minus, and refused.
        let bare = words.map(|word| {
            if word.starts_with('(') && word.ends_with(')') { word } else { word.trim_matches(['(', ')']) }
        });
        let has_decimal_commas = line.contains(',') && line.contains([';', '\t']);
        let row = bare.filter(|word| !word.is_empty()).map(parse_weight).collect::<Result<Vec<_>, _>>();
        let row = row.and_then(|row| match row.len() {
            count if count % size == 0 || count == 1 => Ok(row),
            _ if has_decimal_commas => bail!("a fraction is written with a point, not a comma"),
            count => bail!("a row has {size} numbers, not {count}"),
        });
        weights.extend(row.map_err(|error| error.at(format!("line {}", index + 1)))?);
    }
    if weights.len() != size * size {
        bail!("a table has {size} rows of {size} numbers, not {} numbers", weights.len());
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_may_be_pasted_from_a_spreadsheet_or_a_program() {
        for text in [
            "1 2\n3 -4.5\n",
            "# mine\n[[1, 2],\n [3, -4.5]]",
            "1;2\n\n3;\u{2212}4.5",
            "1,2,3,-4.5",
            "Table 2\na\tb\n1\t2\n3\t-4.5",
            "((1, 2), (3, -4.5))",
        ] {
            assert_eq!(read_grid(text, 2), Ok(vec![1.0, 2.0, 3.0, -4.5]), "{text}");
        }
    }

    #[test]
    fn a_bad_table_is_refused_with_the_line() {
        assert_eq!(
            read_grid("1 2\n3 x", 2).unwrap_err().to_string(),
            "line 2: 'x' is not a number from -1000000 to 1000000"
        );
        assert_eq!(read_grid("1 2 3\n4", 2).unwrap_err().to_string(), "line 1: a row has 2 numbers, not 3");
        assert!(read_grid("1 (2)\n3 4", 2).is_err());
        assert!(read_grid("1 2", 2).is_err() && read_grid("1 2\nnan 4", 2).is_err());
    }
}
