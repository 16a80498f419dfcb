//! Rows as spreadsheets save them, and the titles that people put above.

/// What may set cells apart. Names and moves hold commas more often than they hold those after it.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];

/// The separator that most of the lines have, unless none has any.
pub fn separator<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<u8> {
    let lines_with = |separator: u8| {
        let is_outside_quotes =
            |line: &&str| line.split('"').step_by(2).any(|part| part.contains(char::from(separator)));
        (lines.clone().filter(is_outside_quotes).count(), separator)
    };
    SEPARATORS.map(lines_with).into_iter().max_by_key(|it| it.0).filter(|it| it.0 > 0).map(|it| it.1)
}

/// The cells of a line, without their quotes and their outer spaces.
pub fn cells(line: &str, separator: u8) -> Vec<String> {
    let (sign, own) = (char::from(separator), |cell: &str| cell.trim().to_owned());
    if !line.contains('"') {
        return line.split(sign).map(own).collect();
    }
    // A space before a quote would make the quote part of the cell.
    let line = line.trim_start_matches(' ').replace(&format!("{sign} \""), &format!("{sign}\""));
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    reader.records().flatten().next().unwrap_or_default().iter().map(own).collect()
}

/// Whether a line holds nothing but spaces and empty cells, or tells a spreadsheet its separator.
pub fn is_empty_row(line: &str) -> bool {
    let line = line.strip_prefix("sep=").unwrap_or(line);
    line.chars().all(|letter| letter.is_whitespace() || "|,;".contains(letter))
}

/// Whether a cell holds what a spreadsheet shows for a formula that has failed.
pub fn is_formula_error(cell: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"].iter().any(|it| cell.starts_with(it))
}

/// Whether a line reads as a title: it begins with a capital, and is mostly words.
pub fn is_title(line: &str) -> bool {
    let words = line.split(|letter: char| letter.is_whitespace() || "|,;".contains(letter));
    let words = words.map(|word| word.trim_matches(['"', '(', ')', ':', '.', '!', '=', '*', '-', '–']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let begins_well = words.first().is_some_and(|word| is_word(word) && word.starts_with(char::is_uppercase));
    begins_well && 2 * words.iter().filter(|word| is_word(word)).count() >= words.len()
}

/// Boards are written in letters too, but in few different ones or in a mix of cases.
fn is_word(word: &str) -> bool {
    let word = word.strip_suffix(|digit: char| word.len() > 4 && digit.is_ascii_digit()).unwrap_or(word);
    let is_board = word.chars().all(|letter| "xobwXOBW-".contains(letter));
    let is_plain = |part: &str| {
        part.chars().all(char::is_alphabetic)
            && (!part.chars().skip(1).any(char::is_uppercase) || !part.contains(char::is_lowercase))
    };
    !is_board && word.split(['-', '_', '\'', '’']).all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_told_from_a_damaged_position() {
        for title in ["My endgames", "FFO 40-49", "Connect4 tests, 2026", "\"Übungen: Woche 3\",,", "Puzzles"]
        {
            assert!(is_title(title), "{title}");
        }
        for text in
            ["4459 draw", "XXOOXO Black", "sGfwATDgcABMA black", "W:W31-50:B1-2x", "F5D6Z9", "oops", ""]
        {
            assert!(!is_title(text), "{text}");
        }
    }

    #[test]
    fn empty_cells_keep_their_places() {
        assert_eq!(cells(";\"a; b\"; \"c\" ", b';'), ["", "a; b", "c"]);
    }
}
