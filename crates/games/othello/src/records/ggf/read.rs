//! Reading GGF.

use std::collections::HashMap;

use plyforge_core::{InputError, Notation, Position, Result, Seat, Turn, ensure, input_error, quoted};
use plyforge_records::ggf::{COLOURS, check_game, next_game, properties};
use plyforge_records::{Comment, Games, MOST_ITEMS, Node, Passage, Record};

use super::annotations;
use super::keys::{ADJOURNED, ENDINGS, MARGIN, MATCH_TYPE, TAGS, UNKNOWN, is_known_key, tag_in_comment};
use crate::records::{first_position, komi, number, payoffs_tag, score_tags, settle_komi, tag};
use crate::{ABOUT, Move, Othello};

/// Once a game has so many tags, its comments stay comments.
const MOST_TAGS: usize = 200;

pub(super) fn games(_: &str, passage: Passage) -> Option<Games> {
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
        games.push(
            record.map(|record| Record { line, ..record }).map_err(|error| error.at(format!("line {line}"))),
        );
        (rest, line) = (after, line + lines(game));
    }
    Some(games)
}

fn record(game: &str) -> Result<Record> {
    let properties = properties(game).take(MOST_ITEMS + 1).map(|(key, value)| (key.to_uppercase(), value));
    let properties = Vec::from_iter(properties);
    ensure!(properties.len() <= MOST_ITEMS, "a game has at most {MOST_ITEMS} moves, comments and marks");
    let first: HashMap<&str, &str> = properties.iter().rev().map(|(key, value)| (&**key, *value)).collect();
    let value = |key: &str| first.get(key).copied();
    let refusal = |what: &str, value: &str| Err(input_error!("{} is {what}", quoted(value)));
    check_game(value("GM"), &["othello", "reversi"])?;
    if let Some(kind) = value("TY").filter(|kind| kind.contains(['a', 'A'])) {
        return refusal("a kind of game in which the fewer discs win", kind);
    }
    let board = value("BO").ok_or_else(|| InputError::new("the game has no board, BO[8 ...]"))?;
    let (size, squares) = board.split_once(char::is_whitespace).unwrap_or((board, ""));
    let Ok(size @ (4 | 6 | 8)) = size.parse::<i32>() else {
        return refusal("not a board of size 8, 6 or 4", size);
    };

    let mut record = Record::default();
    record.tags.push(tag("Game", ABOUT.spec([(size != 8).then(|| format!("size={size}"))])));
    record.tags.push(tag("Position", squares.split_whitespace().collect::<Vec<_>>().join(" ")));
    let known = |key: &str| value(key).filter(|value| !["", UNKNOWN].contains(value));
    record.tags.extend(TAGS.iter().filter_map(|(key, name)| Some(tag(name, known(key)?))));
    record.tags.extend(known("TY").filter(|kind| kind.parse() != Ok(size)).map(|kind| tag(MATCH_TYPE, kind)));
    if let Some(result) = known("RE") {
        record.tags.extend(result_tags(result, size * size, komi(&record)));
    }
    read_moves(&mut record, &properties)?;
    settle_komi(&mut record);
    if let Some(text) = stray_text(game) {
        record.warnings.push(format!("{} is outside any property, and is left out", quoted(text)));
    }
    let is_overruled = |(key, given): &&(String, &str)| {
        !["", "CO"].contains(&&**key)
            && !COLOURS.contains(&&**key)
            && is_known_key(key)
            && value(key) != Some(given)
    };
    if let Some((key, given)) = properties.iter().find(is_overruled) {
        record.warnings.push(format!("{key} is given again as {}, which is left out", quoted(given)));
    }
    Ok(record)
}

/// The first text that is neither a key nor a value, such as the rest of a comment after a `]`.
fn stray_text(game: &str) -> Option<&str> {
    game.split(']').find_map(|property| {
        let outside = match property.split_once('[') {
            Some((before, _)) => before.trim_end().trim_end_matches(|it: char| it.is_ascii_alphabetic()),
            None => property,
        };
        outside.contains(char::is_alphanumeric).then(|| outside.trim())
    })
}

/// The tags for a result, which is Black's lead less the komi, and then perhaps why the game ended.
fn result_tags(result: &str, area: i32, komi: f64) -> Vec<(String, String)> {
    let (margin, letter) = result.split_once(':').unwrap_or((result, ""));
    let ending = ENDINGS.iter().find(|it| it.0.eq_ignore_ascii_case(letter.trim())).map(|it| it.1);
    let lead = number(margin).filter(|lead| lead.abs() <= f64::from(area) + komi.abs());
    let mut tags = match lead {
        None => vec![],
        Some(_) if ending == Some(ADJOURNED) => vec![tag(MARGIN, margin.trim())],
        Some(lead) if lead % 2.0 == 0.0 && komi == 0.0 => {
            score_tags([1, -1].map(|side| (area + side * lead as i32) / 2)).to_vec()
        }
        Some(lead) => vec![payoffs_tag(lead), tag(MARGIN, margin.trim())],
    };
    tags.extend(ending.map(|ending| tag("Termination", ending)));
    if lead.is_none() || ending.is_none() && !letter.is_empty() {
        tags.push(tag("OriginalResult", result));
    }
    tags
}

/// Gives the record its moves with their annotations, and the tags that stand in comments. An illegal move is the
/// last, and is left for the rules to explain.
fn read_moves(record: &mut Record, properties: &[(String, &str)]) -> Result<()> {
    let mut position = first_position(record).map_err(|error| error.at("BO"))?;
    let mut count = 0;
    for (key, value) in properties {
        if let Some(seat) = COLOURS.iter().position(|colour| colour == key) {
            count += 1;
            let mut fields = value.split('/');
            let name = fields.next().unwrap_or_default().trim();
            let is_due = take_turn(&mut position, Seat::new(seat), name);
            if !is_due.map_err(|fault| input_error!("move {count}: {} {fault}", quoted(name)))? {
                continue;
            }
            let (mut node, nodes) = (Node::new(name), &mut record.moves.moves);
            node.annotations.comments.extend(annotations::comment_of_fields(fields));
            if let Some(rest) =
                value.splitn(4, '/').nth(3).filter(|rest| rest.contains(char::is_alphanumeric))
            {
                node.annotations.comments.push(Comment::new(rest));
            }
            nodes.resize(position.moves().len(), Node::new("pass"));
            nodes.push(node);
            if position.play_text(name).is_err() {
                break;
            }
        } else if key == "CO"
            && let Some((name, value)) = tag_in_comment(value)
            && record.tag(name).is_none()
            && record.tags.len() < MOST_TAGS
        {
            record.tags.push(tag(name, value));
        } else if key == "CO" || !is_known_key(key) {
            annotations::read(key, value, record.moves.last_annotations());
        }
    }
    Ok(())
}

/// Makes a pass that was left out before a move, and says whether the move counts: those passes that
/// some programs write after the end do not. A move of the wrong colour is a fault.
fn take_turn(position: &mut Position<Othello>, seat: Seat, name: &str) -> Result<bool, String> {
    let is_pass = match position.game().split_moves(name)[..] {
        [name] => name == "pass",
        _ => return Err("is not one move".to_owned()),
    };
    if !is_pass && position.legal_moves()[..] == [Move::PASS] {
        position.play(Move::PASS);
    }
    match position.turn() {
        Turn::Over(_) => Ok(!is_pass),
        Turn::Seat(mover) if mover != seat => {
            let [given, mover] = [seat, mover].map(|seat| position.game().seat_name(seat));
            Err(format!("is marked as {given}'s, but {mover} is to move"))
        }
        _ => Ok(true),
    }
}
