//! The Generic Game Format of the game server GGS, which NBoard also saves.

use plyforge_core::{InputError, Notation, quoted};
use plyforge_records::ggf::{next_game, properties};
use plyforge_records::{Format, Games, Record};

use super::{Played, payoffs_tag, score_tags, tag};
use crate::{ABOUT, Move};

/// The format.
pub const GGF: Format = Format { name: "ggf", read, writer: || Box::new(write) };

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

/// The letters after a result that say why a game ended early.
const ENDINGS: [(&str, &str); 3] = [("r", "resignation"), ("t", "time forfeit"), ("s", "agreement")];

fn read(_: &str, text: &str) -> Option<Games> {
    let start = text.find("(;")?;
    // Other formats have their tags first.
    if text[..start].lines().any(|line| line.trim_start().starts_with('[')) || !text.contains("GM[") {
        return None;
    }
    let (mut games, mut rest, mut line) = (Games::new(), text, 1);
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
    if let Some(kind) = value("TY").filter(|kind| kind.contains('a')) {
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
    if let Some(lead) = lead.parse::<f64>().ok().filter(|lead| lead.abs() <= (size * size).into()) {
        match lead % 2.0 == 0.0 {
            true => tags.extend(score_tags([1, -1].map(|side| (size * size + side * lead as i32) / 2))),
            false => tags.push(payoffs_tag(lead.signum() as i32)),
        }
    }
    tags.extend(ENDINGS.iter().find(|it| it.0 == reason).map(|it| tag("Termination", it.1)));
    tags.extend(
        TAGS.iter()
            .filter_map(|(key, name)| Some(tag(name, value(key).filter(|it| !["", "?"].contains(it))?))),
    );
    let moves = properties
        .iter()
        .filter(|it| ["B", "W", "b", "w"].contains(&it.0))
        .filter_map(|it| it.1.split('/').next());
    let mut moves = Vec::from_iter(moves);
    // Some programs write the passes that end a game. One that is due stays.
    let record = |moves: &[&str]| Record { tags: tags.clone(), moves: moves.join(" "), ..Record::default() };
    while moves.last().is_some_and(|last| last.to_lowercase().starts_with("pa"))
        && Played::new(&record(&moves)).is_err()
    {
        moves.pop();
    }
    Ok(record(&moves))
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
            ["B", "W"][state.seat.index()],
            &if mv == Move::PASS { "PA".to_owned() } else { game.write_move(state, mv) },
        )
    });
    let (tags, side) = (String::from_iter(TAGS.iter().filter_map(known)), &first[size * size..]);
    Ok(format!(
        "(;GM[Othello]{tags}TY[{size}]RE[{result}]BO[{size} {rows}{side}]{};)\n",
        String::from_iter(moves)
    ))
}
