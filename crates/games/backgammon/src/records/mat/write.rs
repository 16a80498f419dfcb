//! Writing `.mat`. A game that does not go on from the one before it begins a new match.

use std::collections::BTreeMap;
use std::fmt::Write;

use plyforge_core::{Seat, ensure};
use plyforge_records::{Record, Writer};

use super::header::written_name;
use super::read::AFTER_CRAWFORD;
use crate::board::{POINTS, mirrored};
use crate::records::played::{PlayedGame, Step, games, is_held, name, score_before};
use crate::stakes::{Scoring, Stakes};
use crate::state::Move;
use crate::view::points;

const COLUMN: usize = 34;

/// The match, or the session for money, that is being written.
#[derive(Default)]
struct Session {
    /// Its header, without comments.
    header: String,
    games: u32,
    /// Who has the left column, in whichever seat.
    left: String,
    scores: BTreeMap<String, u32>,
}

pub(super) fn writer() -> Writer {
    let mut session = Session::default();
    Box::new(move |record| {
        let games = games(record)?;
        let is_usual = |game: &PlayedGame| game.is_from_the_start() && game.first.stakes.cube.level == 0;
        ensure!(games.iter().all(is_usual), "a .mat file holds only games from the starting position");
        Ok(games.iter().zip(0..).map(|(game, index)| session.write(record, game, index == 0)).collect())
    })
}

/// The comments of a first game are written above the match, but are no longer those of their moves.
pub(super) fn left_out(record: &Record) -> Vec<String> {
    record.beyond_moves_and(|tag| is_held(tag) || tag == Record::OPENING_PLIES || written_name(tag).is_some())
}

fn tag_line(name: &str, value: &str) -> String {
    format!("; [{name} \"{}\"]\n", value.replace(char::is_control, " "))
}

/// The record's tags, those for the rules of money play, and the length.
fn header(record: &Record, Stakes { scoring, limit, .. }: Stakes) -> String {
    let is_money = matches!(scoring, Scoring::Money { .. });
    let rules = [("Jacoby", scoring.has_jacoby()), ("Beaver", scoring.has_beavers())];
    let rules = rules.map(|(name, is_on)| (name, if is_on { "On" } else { "Off" }));
    let mut tags = Vec::from_iter(
        record.tags.iter().filter_map(|(name, value)| Some((written_name(name)?, &value[..]))),
    );
    for rule in rules.into_iter().filter(|_| is_money).chain((limit == 0).then_some(("CubeLimit", "1"))) {
        match tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(rule.0)) {
            Some(tag) => *tag = rule,
            None => tags.push(rule),
        }
    }
    let tags = String::from_iter(tags.iter().map(|(name, value)| tag_line(name, value)));
    format!("{tags} {} point match\n\n", scoring.length().unwrap_or(0))
}

/// Every step on its own, with 25 for the bar and 0 for off, which all programs read.
fn entry(Step { state, mv, .. }: &Step) -> String {
    let value = state.stakes.cube.value();
    let steps = match *mv {
        Some(Move::Play(play)) => play.steps().collect(),
        Some(Move::Illegal(play)) => play.steps().collect(),
        Some(Move::Double) => return format!(" Doubles => {}", 2 * value),
        Some(Move::Take) => return " Takes".to_owned(),
        Some(Move::Drop) => return " Drops".to_owned(),
        Some(Move::Beaver) => return format!(" Beavers => {}", 4 * value),
        Some(Move::Raccoon) => return format!(" Beavers => {}", 2 * value),
        _ => Vec::new(),
    };
    let mut blots = mirrored(state.other.with(1)) & POINTS;
    let step = |(from, to): (u8, u8)| {
        let star = if blots >> to & 1 == 1 { "*" } else { "" };
        blots &= !(1 << to);
        format!(" {from}/{to}{star}")
    };
    let [high, low] = state.dice.unwrap_or_default();
    format!("{high}{low}:{}", String::from_iter(steps.into_iter().map(step)))
}

/// The rows of a game. `column` is a seat's.
fn rows<'a>(game: &'a PlayedGame<'a>, column: impl Fn(Seat) -> usize) -> Vec<[Option<&'a Step<'a>>; 2]> {
    let mut rows = Vec::<[Option<&Step>; 2]>::new();
    for step in &game.steps {
        match (rows.last_mut(), column(step.seat)) {
            (Some([_, right @ None]), 1) => *right = Some(step),
            (_, 0) => rows.push([Some(step), None]),
            _ => rows.push([None, Some(step)]),
        }
    }
    rows
}

impl Session {
    /// Whether a game with this header and any score is the next one.
    fn continues(&self, header: &str, stakes: Stakes, score: Option<[u32; 2]>, names: &[String; 2]) -> bool {
        let scores = names.each_ref().map(|name| self.scores.get(name).copied());
        let begins_match = stakes.scoring.length().is_some() && stakes.score == [0, 0];
        self.games > 0
            && self.header == header
            && !begins_match
            && score.is_none_or(|it| scores == it.map(Some))
    }

    /// One game of a record, which `is_first` of that record's games or not.
    fn write(&mut self, record: &Record, game: &PlayedGame, is_first: bool) -> String {
        let stakes = game.first.stakes;
        let is_unfit = |letter: char| ":;#".contains(letter) || letter.is_control();
        let names = [Seat::FIRST, Seat::SECOND].map(|seat| name(record, seat).replace(is_unfit, "_"));
        // Two players of one name still have a score each.
        let keys = if names[0] == names[1] {
            [0, 1].map(|seat| format!("{}:{seat}", names[0]))
        } else {
            names.clone()
        };
        let header = header(record, stakes);
        let score = score_before(record, stakes);
        let is_new = !self.continues(&header, stakes, score, &keys);
        if is_new {
            let scores = keys.iter().cloned().zip(score.unwrap_or_default()).collect();
            *self = Session { header, games: 0, left: keys[0].clone(), scores };
        }
        self.games += 1;
        let swap = usize::from(self.left == keys[1]);
        let rows = rows(game, |seat| seat.index() ^ swap);
        let mut text = if is_new { preamble(record, &rows) + &self.header } else { String::new() };

        // GNU Backgammon takes a comment on a line of its own inside a match for a move.
        let plies = record
            .tag(Record::OPENING_PLIES)
            .and_then(|plies| plies.parse::<u32>().ok())
            .filter(|_| is_first);
        let opening =
            plies.map(|plies| format!(" ; [{} \"{plies}\"]", Record::OPENING_PLIES)).unwrap_or_default();
        let is_later = is_new && stakes.has_match_point() && !stakes.is_crawford && stakes.score != [0, 0];
        let note = if is_later { format!(" ({AFTER_CRAWFORD})") } else { String::new() };
        let [left, right] = [swap, 1 - swap]
            .map(|seat| format!("{} : {}", names[seat], self.scores.get(&keys[seat]).unwrap_or(&0)));
        let _ =
            writeln!(text, " Game {}{note}{opening}\n {left:width$} {right}", self.games, width = COLUMN + 3);
        let numbered = |(row, number): (&[Option<&Step>; 2], usize)| {
            let [left, right] = row.map(|step| step.map(entry).unwrap_or_default());
            [format!("{number:3}) {left}"), right]
        };
        let mut lines = Vec::from_iter(rows.iter().zip(1..).map(numbered));
        if let Some((winner, won)) = game.result {
            *self.scores.entry(keys[winner.index()].clone()).or_default() += won;
            let ending =
                if stakes.away(winner).is_some_and(|away| won >= away) { " and the match" } else { "" };
            let result = format!(" Wins {}{ending}", points(won));
            // Below a drop in the left column, GNU Backgammon would take it for a resignation as well.
            match (lines.last_mut(), winner.index() ^ swap) {
                (Some([_, right]), 1) if right.is_empty() => *right = result,
                (_, 1) => lines.push([String::new(), result]),
                _ => lines.push([format!("     {result}"), String::new()]),
            }
        }
        for [left, right] in lines {
            text.extend([format!("{left:width$} {right}", width = COLUMN + 4).trim_end(), "\n"]);
        }
        text + "\n"
    }
}

/// What stands above a header: our own mark, and the first game's comments, for which the format has no other place.
fn preamble(record: &Record, rows: &[[Option<&Step>; 2]]) -> String {
    let generator = record.tag(Record::GENERATOR).filter(|name| !name.contains('"'));
    let before = record.moves.before.comments.iter().map(|comment| comment.text().to_owned());
    let of_moves = rows.iter().zip(1..).flat_map(|(row, number)| {
        let comments = row.iter().flatten().flat_map(|step| &step.comments);
        comments.map(move |comment| format!("{number}) {{{}}}", comment.text()))
    });
    let lines = before.chain(of_moves).map(|text| format!("; {}\n", text.replace(char::is_control, " ")));
    generator.map(|name| tag_line(Record::GENERATOR, name)).into_iter().chain(lines).collect()
}
