//! Transcripts: a game a line, as its squares run together. The score may follow or, each in a cell
//! of its own, Black, White, the score and the event.

use plyforge_core::{Result, bail, quoted};
use plyforge_files::table;
use plyforge_records::result::normalised;
use plyforge_records::{Format, Games, Passage, Record};

use super::{Played, is_pgn, payoffs_tag, read_score, score_tags, tag};
use crate::notation::is_only_moves;

/// The format.
pub const TRANSCRIPT: Format =
    Format { name: "transcript", read, begins_game: |_| true, writer: || Box::new(write), left_out };

/// The results that do not give the discs, with Black's payoff.
const OUTCOMES: [(&str, i32); 3] = [("1-0", 1), ("0-1", -1), ("1/2-1/2", 0)];

fn result_tags(result: &str) -> Option<Vec<(String, String)>> {
    let outcome =
        || OUTCOMES.iter().find(|it| it.0 == normalised(result)).map(|it| vec![payoffs_tag(it.1.into())]);
    read_score(result).map(|score| score_tags(score).to_vec()).or_else(outcome)
}

/// A line's moves, and the fields after them. Tabs and commas may also stand between moves.
fn split_fields(line: &str) -> (&str, Vec<&str>) {
    let last_word = line.rsplit_once([' ', '\t', ',']).filter(|(_, word)| result_tags(word).is_some());
    let (moves, result) = last_word.map_or((line, None), |(moves, result)| (moves, Some(result)));
    let separator = if moves.contains('\t') { '\t' } else { ',' };
    let (first, rest) = line.split_once(separator).unwrap_or((line, ""));
    let fields = Vec::from_iter(rest.split(separator).map(str::trim));
    // Among commas, only the score in its place tells names from mistyped moves.
    let has_names = separator == '\t'
        || first.len() > "f5".len() && fields.get(2).is_some_and(|score| result_tags(score).is_some());
    if has_names && !is_only_moves(moves) { (first, fields) } else { (moves, Vec::from_iter(result)) }
}

/// A line's moves, and a record of its fields.
fn split(line: &str) -> (String, Record) {
    let cells = table::separator([line].into_iter()).map(|separator| table::cells(line, separator));
    // A semicolon before anything but a game's fields is left for the rules to refuse.
    let is_row = |cells: &Vec<String>| {
        line.contains('"')
            || line.contains([';', '|']) && cells.iter().any(|cell| result_tags(cell).is_some())
    };
    let line = cells.filter(is_row).map_or(line.to_owned(), |cells| cells.join("\t"));
    let (moves, mut fields) = split_fields(line.trim_end());
    // Names may be left out before the score.
    if let Some(place) = fields.iter().take(3).rposition(|field| result_tags(field).is_some()) {
        fields.splice(place..place, vec![""; 2 - place]);
    }
    let field = |place: usize| fields.get(place).copied().filter(|field| !field.is_empty());
    let named =
        [("Name1", 0), ("Name2", 1), ("Event", 3)].map(|(name, place)| Some(tag(name, field(place)?)));
    let (mut tags, mut warnings) = (Vec::from_iter(named.into_iter().flatten()), Vec::new());
    match field(2).map(|result| (result, result_tags(result))) {
        Some((_, Some(result))) => tags.extend(result),
        Some((result, None)) => warnings.push(format!("{} is not a score such as 28-36", quoted(result))),
        None => {}
    }
    (moves.to_owned(), Record { tags, warnings, ..Record::default() })
}

/// It takes lines of nothing but moves too, since a later line may have fields.
fn read(_: &str, passage: Passage) -> Option<Games> {
    (!is_pgn(passage.beginning)).then(|| Record::parse_each_line(passage, split))
}

fn left_out(record: &Record) -> Vec<String> {
    let is_player = |name: &str| ["Name1", "Name2", "Player1", "Player2"].contains(&name);
    let mut left_out =
        record.beyond_moves_and(|name| is_player(name) || ["Game", "Payoffs", "Score"].contains(&name));
    left_out.extend(record.players().next().map(|_| "the players' names".to_owned()));
    left_out
}

fn write(record: &Record) -> Result<String> {
    if record.tag("Position").is_some() {
        bail!("a transcript begins at the usual start, and this game does not");
    }
    let played = Played::new(record)?;
    let outcome = OUTCOMES.iter().find(|it| Some(it.1) == played.payoff).map(|it| it.0.to_owned());
    let moves = played.squares().concat();
    let moves_give_result =
        played.final_discs.is_some() && played.score == played.final_discs && played.komi == 0.0;
    Ok(match played.result_in_discs().or(outcome) {
        Some(result) if !moves_give_result => format!("{moves} {result}\n"),
        _ => format!("{moves}\n"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::tests::read;

    #[test]
    fn moves_may_be_set_apart_by_commas_spaces_tabs_or_numbers() {
        for moves in [
            "f5,d6,c3",
            "F5, D6, C3",
            "f5\td6\tc3",
            "f5 d6\tc3",
            "1. f5 d6 2. c3",
            "1.f5,d6,2.c3",
            "f5 {a} d6c3",
        ] {
            assert_eq!(read(TRANSCRIPT, moves), ["f5 d6 c3"], "{moves}");
            for result in [" 20-44", ",20-44", ", 0-1", "\t20-44"] {
                assert_eq!(
                    read(TRANSCRIPT, &format!("{moves}{result}")),
                    ["f5 d6 c3 | -1 1"],
                    "{moves}{result}"
                );
            }
        }
        assert_eq!(read(TRANSCRIPT, "f5,d6,c3\tAnn\tBo\t20-44\tOpen"), ["f5 d6 c3 | -1 1"]);
    }

    #[test]
    fn a_title_and_a_row_of_headings_are_no_games() {
        let text = "Club games\n\nMoves\tBlack\tWhite\tScore\nf5d6\tAnn\tBo\t44-20 \n# a note\nf5f6\n";
        assert_eq!(read(TRANSCRIPT, text), ["f5 d6 | 1 -1", "f5 f6"]);
    }

    #[test]
    fn a_result_without_discs_is_written_as_it_was_read() {
        let record = (TRANSCRIPT.read)("othello", "f5d6 0-1".into()).unwrap().remove(0).unwrap();
        assert_eq!(write(&record).unwrap(), "f5d6 0-1\n");
    }

    #[test]
    fn fields_may_follow_commas_or_lack_a_name_and_a_mistyped_move_is_no_name() {
        for line in ["f5d6,Ann,Bo,20-44,Open", "f5d6, Ann, Bo, 20-44", "f5d6\tAnn\t20-44"] {
            let record = (TRANSCRIPT.read)("othello", line.into()).unwrap().remove(0).unwrap();
            assert_eq!(
                (&*record.moves.text(), record.player(0), record.tag("Score")),
                ("f5d6", Some("Ann"), Some("20-44"))
            );
        }
        assert!(read(TRANSCRIPT, "f5,d6,c33,20-44")[0].contains("'c33' is not a legal move"));
    }
}
