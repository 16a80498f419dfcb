//! Text in aligned columns.

use plyforge_core::printable;
use unicode_width::UnicodeWidthStr;

/// The rows as lines. `sides` has `<` or `>` for each column; further columns are set to the right.
pub fn table(sides: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if sides.as_bytes().get(column) == Some(&b'<') { text.clone() + &padding } else { padding + text }
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A [`table`] whose first row is a heading.
pub fn headed(sides: &str, heading: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    table(sides, [heading].into_iter().chain(rows))
}

/// A row of anything that can be shown.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

pub(crate) use row;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_control_characters_stay_text() {
        assert_eq!(table("<>", [row!["名前", 1], row!["a\x1b", 200]]), "名前       1\na\\u{1b}  200");
    }
}
