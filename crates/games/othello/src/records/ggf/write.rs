//! Writing GGF.

use plyforge_core::{Notation, Result, ensure};
use plyforge_records::Record;
use plyforge_records::ggf::{COLOURS, property};

use super::annotations;
use super::keys::{ADJOURNED, ENDINGS, MARGIN, MATCH_TYPE, TAGS, UNKNOWN, fits_comment, is_ours};
use crate::Move;
use crate::records::{Played, lead, number, payoff};

pub(super) fn game(record: &Record) -> Result<String> {
    let played = Played::new(record)?;
    let (game, size) = (played.position.game(), played.position.game().board.size);
    ensure!(game.passes, "GGF has no game without passes");
    let mut text = "(;GM[Othello]".to_owned();
    // The tags that have found a property.
    let mut written = Vec::new();
    for (key, name) in TAGS {
        let value = match key {
            "PB" | "PW" => Some(record.player(usize::from(key == "PW")).unwrap_or(UNKNOWN)),
            _ => record.tag(name).filter(|value| is_known(value) && fits_key(key, value)),
        };
        if let Some(value) = value {
            text += &property(key, value);
            written.push(name);
        }
    }
    let match_type = record.tag(MATCH_TYPE).filter(|kind| fits_key("TY", kind));
    written.extend(match_type.and(Some(MATCH_TYPE)));
    text += &property("TY", match_type.unwrap_or(&size.to_string()));
    let (result, has_ending) = result(record, &played);
    written.extend(has_ending.then_some("Termination"));
    text += &property("RE", &result);
    for (name, value) in &record.tags {
        if fits_comment(name) && is_known(value) && !written.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            text += &property("CO", &format!("{name} \"{value}\""));
        }
    }

    let first = game.write_position(&played.position.states()[0]).replace('X', "*");
    let rows = Vec::from_iter((0..size).map(|row| &first[row * size..][..size])).join(" ");
    text += &property("BO", &format!("{size} {rows}{}", &first[size * size..]));
    Ok(text + &moves(record, &played) + ";)\n")
}

/// Whether a value is more than PGN's `?` or `????.??.??`.
fn is_known(value: &str) -> bool {
    !value.trim_matches(['?', '.']).is_empty()
}

/// Whether other programs can read this value under this key.
fn fits_key(key: &str, value: &str) -> bool {
    let is_made_of =
        |others: &str| value.chars().all(|letter| letter.is_ascii_digit() || others.contains(letter));
    match key {
        "EV" => false,
        "RB" | "RW" | "KM" => number(value).is_some(),
        "TI" | "TB" | "TW" => is_made_of(":/.,N") && value.split('/').all(has_no_fraction),
        "TY" => is_made_of("skrbw") && value.contains(['4', '6', '8']),
        _ => true,
    }
}

/// A point in a clock sets off the days, before the hours.
fn has_no_fraction(time: &str) -> bool {
    time.split_once('.').is_none_or(|(days, rest)| !days.contains(':') && rest.contains(':'))
}

/// The value of `RE`, and whether it says why the game ended.
fn result(record: &Record, played: &Played) -> (String, bool) {
    let termination = record.tag("Termination").unwrap_or_default();
    let ending = ENDINGS.iter().find(|it| it.1.eq_ignore_ascii_case(termination));
    let is_adjourned = ending.is_some_and(|it| it.1 == ADJOURNED);
    let margin = record.tag(MARGIN).and_then(number);
    let lead = match played.payoff {
        Some(gets) => {
            let by_discs = played.score.map(|discs| lead(discs) - played.komi);
            margin.filter(|&margin| payoff(margin) == gets).or(by_discs).unwrap_or(gets.into())
        }
        None if is_adjourned => margin.unwrap_or(0.0),
        None => return (UNKNOWN.to_owned(), false),
    };
    match ending {
        Some((letter, _)) if is_adjourned == played.payoff.is_none() => {
            (format!("{lead:+.3}:{letter}"), true)
        }
        _ => (format!("{lead:+.3}"), false),
    }
}

/// Each move with its annotations.
fn moves(record: &Record, Played { position, .. }: &Played) -> String {
    let mut text = annotations::write(&record.moves.before, 0);
    for ((state, &mv), node) in position.states().iter().zip(position.moves()).zip(&record.moves.moves) {
        let name = if mv == Move::PASS { "PA".to_owned() } else { position.game().write_move(state, mv) };
        text += &annotations::write_move(COLOURS[state.seat.index()], &name, &node.annotations);
    }
    text
}

pub(super) fn left_out(record: &Record) -> Vec<String> {
    let tags = record.tags.iter().filter(|(_, value)| is_known(value));
    let lost = |(name, value): &(String, String)| match name {
        _ if value.contains(['[', ']']) => Some(format!("the square brackets in the tag {name}")),
        _ if !fits_comment(name) && !is_ours(name) => Some(format!("the tag {name}")),
        _ => None,
    };
    tags.filter_map(lost).collect()
}
