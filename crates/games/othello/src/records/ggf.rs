//! The Generic Game Format of the game server GGS, which NBoard also saves.

use plyforge_core::{InputError, Notation, Seat, Turn, quoted};
use plyforge_records::ggf::{next_game, properties};
use plyforge_records::{Format, Games, Passage, Record};

use super::{Played, first_position, payoffs_tag, score_tags, tag};
use crate::{ABOUT, Move};

/// The format.
pub const GGF: Format =
    Format { name: "ggf", read, begins_game: |seam| seam.before.ends_with(";)"), writer: || Box::new(write) };

/// Its keys that are our tags.
const TAGS: [(&str, &str); 8] = [
    ("PC", "Site"),
    ("DT", "Date"),
    ("PB", "Name1"),
    ("PW", "Name2"),
    ("RB", "BlackRating"),
    ("RW", "WhiteRating"),
    ("TI", "TimeControl"),
    ("EV", "Event"),
];

/// The keys of each seat's moves.
const COLOURS: [&str; 2] = ["B", "W"];

/// The letters after a result that say why a game ended early.
const ENDINGS: [(&str, &str); 3] = [("r", "resignation"), ("t", "time forfeit"), ("s", "agreement")];

fn read(_: &str, passage: Passage) -> Option<Games> {
    let text = passage.beginning;
    let start = text.find("(;")?;
    // Other formats have their tags first.
    let is_tag = |line: &str| line.trim_start().starts_with('[') && line.contains('"');
    let is_key = |(key, _): (&str, &str)| ["GM", "BO"].iter().any(|known| known.eq_ignore_ascii_case(key));
    if text[..start].lines().any(is_tag) || !properties(&text[start..]).any(is_key) {
        return None;
    }
    let (mut games, mut rest, mut line) = (Games::new(), passage.text, passage.line);
    while let Some((game, is_closed, after)) = next_game(rest) {
        let lines = |text: &str| text.matches('\n').count();
        line += lines(&rest[..rest.len() - after.len() - game.len()]);
        let record =
            if is_closed { record(game) } else { Err(InputError::new("the game breaks off before its ;)")) };
        games.push(record.map_err(|error| error.at(format!("line {line}"))));
        (rest, line) = (after, line + lines(game));
    }
    Some(games)
}

fn record(game: &str) -> Result<Record, InputError> {
    let properties = Vec::from_iter(properties(game));
    let value = |key: &str| properties.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1);
    let refusal = |what: &str, value: &str| Err(InputError::new(format!("{} is {what}", quoted(value))));
    if let Some(name) = value("GM").filter(|name| !["othello", "reversi"].contains(&&*name.to_lowercase())) {
        return refusal("another game", name);
    }
    if let Some(kind) = value("TY").filter(|kind| kind.contains(['a', 'A'])) {
        return refusal("a kind of game in which the fewer discs win", kind);
    }
    let board = value("BO").ok_or_else(|| InputError::new("the game has no board, BO[8 ...]"))?;
    let (size, squares) = board.split_once(char::is_whitespace).unwrap_or((board, ""));
    let Ok(size @ (4 | 6 | 8)) = size.parse::<i32>() else {
        return refusal("not a board of size 8, 6 or 4", size);
    };

    let mut tags = vec![tag("Game", ABOUT.spec([(size != 8).then(|| format!("size={size}"))]))];
    tags.push(tag("Position", squares.split_whitespace().collect::<Vec<_>>().join(" ")));
    let (lead, reason) =
        value("RE").map_or(("", ""), |result| result.split_once(':').unwrap_or((result, "")));
    // A komi is taken off the result, which then no longer gives the discs.
    let komi = value("KM").filter(|komi| komi.parse::<f64>().is_ok_and(|komi| komi != 0.0));
    let warnings = Vec::from_iter(komi.map(|komi| format!("the komi of {} is not applied", quoted(komi))));
    if let Some(lead) = lead.trim().parse::<f64>().ok().filter(|lead| lead.abs() <= (size * size).into()) {
        match lead % 2.0 == 0.0 && komi.is_none() {
            true => tags.extend(score_tags([1, -1].map(|side| (size * size + side * lead as i32) / 2))),
            false => tags.push(payoffs_tag(i32::from(lead > 0.0) - i32::from(lead < 0.0))),
        }
    }
    tags.extend(
        ENDINGS.iter().find(|it| it.0.eq_ignore_ascii_case(reason)).map(|it| tag("Termination", it.1)),
    );
    tags.extend(
        TAGS.iter()
            .filter_map(|(key, name)| Some(tag(name, value(key).filter(|it| !["", "?"].contains(it))?))),
    );
    let moves = properties.iter().filter_map(|&(key, value)| {
        let seat = COLOURS.iter().position(|colour| colour.eq_ignore_ascii_case(key))?;
        Some((Seat::new(seat), value.split('/').next()?.trim()))
    });
    let record = Record { tags, warnings, ..Record::default() };
    Ok(Record { moves: in_turn(&record, moves)?.join(" "), ..record })
}

/// The moves, unless one has the wrong colour. Passes may be left out, and those that some programs
/// write after the end are dropped. An illegal move is the last, and is left for the rules to explain.
fn in_turn<'a>(
    record: &Record,
    moves: impl Iterator<Item = (Seat, &'a str)>,
) -> Result<Vec<&'a str>, InputError> {
    let (mut position, mut names) = (first_position(record).map_err(|error| error.at("BO"))?, Vec::new());
    for ((seat, name), number) in moves.zip(1..) {
        let refusal =
            |fault: String| Err(InputError::new(format!("move {number}: {} {fault}", quoted(name))));
        let is_pass = match position.game().split_moves(name)[..] {
            [name] => name == "pass",
            _ => return refusal("is not one move".to_owned()),
        };
        if !is_pass && position.legal_moves()[..] == [Move::PASS] {
            position.play(Move::PASS);
        }
        match position.turn() {
            Turn::Over(_) if is_pass => continue,
            Turn::Seat(mover) if mover != seat => {
                let [given, mover] = [seat, mover].map(|seat| position.game().seat_name(seat));
                return refusal(format!("is marked as {given}'s, but {mover} is to move"));
            }
            _ => names.push(name),
        }
        if position.play_text(name).is_err() {
            break;
        }
    }
    Ok(names)
}

fn write(record: &Record) -> Result<String, InputError> {
    let Played { position, score } = Played::new(record)?;
    let (game, size) = (position.game(), position.game().board.size);
    if !game.passes {
        return Err(InputError::new("GGF has no game without passes"));
    }
    // A value has no way to hold a bracket.
    let property = |key: &str, value: &str| {
        format!("{key}[{}]", value.replace('[', "(").replace(']', ")").replace(char::is_control, " "))
    };
    let known = |&(key, name): &(&str, &str)| match key {
        "PB" | "PW" => Some(property(key, record.player(usize::from(key == "PW")).unwrap_or("?"))),
        _ => Some(property(key, record.tag(name)?)),
    };
    let lead =
        score.map(|[black, white]| f64::from(black - white)).or_else(|| record.payoffs()?.first().copied());
    let ending = ENDINGS.iter().find(|it| record.tag("Termination") == Some(it.1));
    let ending = ending.map(|it| format!(":{}", it.0)).unwrap_or_default();
    let result = lead.map_or("?".to_owned(), |lead| format!("{lead:+.3}{ending}"));
    let first = game.write_position(&position.states()[0]).replace('X', "*");
    let rows = Vec::from_iter((0..size).map(|row| &first[row * size..][..size])).join(" ");
    let moves = position.states().iter().zip(position.moves()).map(|(state, &mv)| {
        property(
            COLOURS[state.seat.index()],
            &if mv == Move::PASS { "PA".to_owned() } else { game.write_move(state, mv) },
        )
    });
    let (tags, side) = (String::from_iter(TAGS.iter().filter_map(known)), &first[size * size..]);
    Ok(format!(
        "(;GM[Othello]{tags}TY[{size}]RE[{result}]BO[{size} {rows}{side}]{};)\n",
        String::from_iter(moves)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::tests::read;

    const START: &str = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
    /// Black has to pass, and White's c1 ends the game.
    const STUCK: &str = "BO[4 O*-- OOOO OOOO OOOO *]";

    fn game(properties: &str) -> String {
        read(GGF, &format!("(;GM[Othello]{properties};)")).remove(0)
    }

    #[test]
    fn a_move_of_the_wrong_colour_is_refused() {
        let error = "line 1: move 2: 'd6' is marked as Black's, but White is to move";
        assert_eq!(game(&format!("{START}B[f5]B[d6]")), error);
        assert!(game(&format!("{START}W[f5]")).contains("move 1: 'f5' is marked as White's"));
        assert!(game(&format!("{START}B[f5//0.1W[d6]B[c3]")).contains("'c3' is marked as Black's"));
        assert!(game(&format!("{START}B[f5]W[]")).contains("move 2: '' is not one move"));
    }

    #[test]
    fn a_pass_may_be_left_out_or_follow_the_end_and_one_that_is_due_stays() {
        for moves in ["B[PA]W[c1]", "W[c1]", &format!("W[c1]{}", "B[pass]W[PA]".repeat(20_000))] {
            assert_eq!(game(&format!("{STUCK}{moves}")), "pass c1");
        }
        assert_eq!(game(&format!("{STUCK}B[PA]")), "pass");
        assert!(game(&format!("{STUCK}B[c1]")).contains("but White is to move"));
        assert!(game(&format!("{START}B[PA]")).contains("only a player with no move may pass"));
    }

    #[test]
    fn a_title_small_letters_and_a_game_that_breaks_off_spoil_no_other() {
        let text =
            format!("[From the club]\n(; gm[othello] {START} b[F5]\n(; gm[othello] {START}\nb[F5] w[D6] ;)");
        assert_eq!(read(GGF, &text), ["line 2: the game breaks off before its ;)", "f5 d6"]);
    }

    #[test]
    fn a_result_with_a_komi_is_not_taken_for_the_discs() {
        let text = format!("(;GM[Othello]TY[8k]KM[2.00]RE[-4.00:r]{START}B[f5];)");
        assert_eq!(read(GGF, &text), ["f5 | -1 1 | the komi of '2.00' is not applied"]);
        assert_eq!(
            (GGF.read)("othello", text.as_str().into()).unwrap().remove(0).unwrap().tag("Score"),
            None
        );
    }
}
