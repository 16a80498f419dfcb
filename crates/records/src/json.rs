//! Games in JSON: as `replay --json` and `report --export` write them, or as a game's own sites do.

use plyforge_core::{InputError, Result, bail, input_error};
use plyforge_files::text::Lines;
use serde::Deserialize;
use serde_json::Value;

use crate::{Games, Line, Record, Stream};

/// Reads one game of a site's JSON, if the value is such a game.
pub type ReadJson = fn(&Value) -> Option<Result<Record>>;

/// Whether a text begins as JSON does, and not with a tag or a comment.
pub fn is_json(beginning: &str) -> bool {
    let text = beginning.trim_start();
    if let Some(inside) = text.strip_prefix('[') {
        return inside.trim_start().starts_with(['{', '[', '"', ']'])
            || serde_json::from_str::<Vec<Value>>(text).is_ok();
    }
    let inside = text.strip_prefix('{').map(str::trim_start);
    let key = inside.and_then(|inside| inside.strip_prefix('"')?.split_once('"'));
    key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':')) || text.trim_end() == "{}"
}

/// The games of one JSON value, or of a value on each line. `beginning` is how the text begins.
pub fn read_games(lines: Lines, beginning: &str, of_site: ReadJson) -> Result<Stream> {
    let name = lines.name().to_owned();
    let mut first_lines = beginning.lines().filter(|line| !line.trim().is_empty()).take(2);
    let is_whole = |line: &str| line.starts_with('{') && serde_json::from_str::<Value>(line).is_ok();
    let mut games: Stream = if first_lines.any(is_whole) && !beginning.trim_start().starts_with('[') {
        let read = move |(text, line): (Result<String>, usize)| match text {
            Ok(text) if text.trim().is_empty() => Games::new(),
            Ok(text) => games_in(&text, line, of_site).unwrap_or_else(|error| vec![Err(error)]),
            Err(error) => vec![Err(error)],
        };
        Box::new(lines.zip(1..).flat_map(read))
    } else {
        Box::new(games_in(&lines.whole()?, 1, of_site).map_err(|error| error.at(&name))?.into_iter())
    };
    let Some(first) = games.next() else { bail!("{name} is JSON, and has no game with a list of moves") };
    Ok(Box::new(std::iter::once(first).chain(games)))
}

fn games_in(text: &str, line: usize, of_site: ReadJson) -> Result<Games> {
    let value = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        input_error!(
            "line {}: bad JSON at column {}: {cause}",
            line + error.line().max(1) - 1,
            error.column()
        )
    })?;
    let mut games = Games::new();
    collect(&value, of_site, &mut games);
    let place = |game: Result<Record>| match game {
        Ok(record) => Ok(Record { line, ..record }),
        Err(error) => Err(error.at(format!("line {line}"))),
    };
    Ok(games.into_iter().map(place).collect())
}

/// Finds the games at any depth.
fn collect(value: &Value, of_site: ReadJson, games: &mut Games) {
    match (of_site(value).or_else(|| own_game(value)), value) {
        (Some(game), _) => games.push(game),
        (None, Value::Array(items)) => items.iter().for_each(|item| collect(item, of_site, games)),
        (None, Value::Object(fields)) => fields.values().for_each(|item| collect(item, of_site, games)),
        _ => {}
    }
}

fn texts(list: &Value) -> Option<Vec<String>> {
    let text =
        |item: &Value| item.as_str().map(str::to_owned).or_else(|| item.as_u64().map(|it| it.to_string()));
    list.as_array()?.iter().map(text).collect()
}

fn own_game(value: &Value) -> Option<Result<Record>> {
    let list = value.get("moves")?;
    let list = list.as_str().map(str::to_owned).or_else(|| Some(texts(list)?.join(", ") + ","))?;
    if let Some(error) = value["error"].as_str() {
        return Some(Err(input_error!("it was written with the error: {error}")));
    }
    let text = |key: &str| value[key].as_str().map(str::to_owned);
    let given = value["tags"].as_object().into_iter().flatten();
    let given = given.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
    let is_word =
        |name: &str| !name.is_empty() && !name.contains(|it: char| it.is_control() || "[]\"".contains(it));
    let mut record = Record { tags: given.filter(|tag| is_word(&tag.0)).collect(), ..Record::default() };

    let names = texts(&value["players"]).unwrap_or_default().into_iter().enumerate();
    let names = names.filter(|(seat, name)| name != "?" && record.player(*seat).is_none());
    let mut tags = Vec::from_iter(names.map(|(seat, name)| (format!("Name{}", seat + 1), name)));
    tags.extend(text("start").map(|start| ("Position".to_owned(), start)));
    tags.extend(Vec::<f64>::deserialize(&value["payoffs"]).ok().map(|payoffs| Record::payoffs_tag(&payoffs)));
    tags.extend(value["opening_plies"].as_u64().and_then(|plies| Record::opening_tag(plies as usize)));
    tags.extend((value["adjudicated"] == true).then(Record::adjudication_tag));
    tags.retain(|(name, _)| record.tag(name).is_none());
    record.tags.extend(tags);

    let moves = match &value["tree"] {
        Value::Null => Ok(Line::unsplit(list)),
        tree => Line::deserialize(tree).map_err(|error| InputError::new(error.to_string()).at("tree")),
    };
    Some(moves.map(|moves| Record { moves, ..record }))
}
