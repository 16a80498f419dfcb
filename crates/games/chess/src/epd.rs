//! Extended Position Description: the first fields of a FEN, and then operations such as `bm e4;`.

use cozy_chess::Square;

/// The fields of a FEN that a line begins with.
pub(crate) fn position(line: &str) -> &str {
    let line = line.split(';').next().unwrap_or_default().trim();
    // Where the later fields are sound, a damaged one is kept, so that it is refused.
    let is_count = |field: &str| field.parse::<u32>().is_ok();
    let later = Vec::from_iter(line.split_whitespace().skip(2).take(4));
    let has_counts = later.iter().map(|field| is_count(field)).eq([false, false, true, true]);
    let known = match later[..] {
        [_, passing, ..] if has_counts && passing.chars().count() <= 2 => 6,
        [_, "-" | "–", ..] => 4,
        _ => 2,
    };
    let mut rest = line;
    for index in 0..6 {
        let (field, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let is_field = match index {
            _ if index < known => true,
            2 => field.chars().all(|letter| "KQkq-".contains(letter)),
            3 => field == "-" || field.parse::<Square>().is_ok(),
            _ => is_count(field),
        };
        if !is_field {
            break;
        }
        rest = after.trim_start();
    }
    line[..line.len() - rest.len()].trim_end()
}

/// The line as a FEN, if it gives the halfmove clock or the move's number as `hmvc` or `fmvn`.
pub(crate) fn with_counts(line: &str) -> Option<String> {
    let line = line.trim_start();
    let position = position(line);
    let unquoted = String::from_iter(line[position.len()..].split('"').step_by(2));
    let operand = |opcode: &str| {
        unquoted.split(';').find_map(|operation| {
            let mut words = operation.split_whitespace();
            words.next()?.eq_ignore_ascii_case(opcode).then(|| words.next())?
        })
    };
    let (clock, number) = (operand("hmvc"), operand("fmvn"));
    clock.or(number)?;
    let fields = Vec::from_iter(position.split_whitespace());
    let field = |index: usize, usual| fields.get(index).copied().unwrap_or(usual);
    let (clock, number) = (clock.unwrap_or(field(4, "0")), number.unwrap_or(field(5, "1")));
    Some([field(0, ""), field(1, ""), field(2, "-"), field(3, "-"), clock, number].join(" "))
}
