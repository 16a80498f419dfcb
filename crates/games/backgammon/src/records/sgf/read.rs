//! Reading SGF. GNU Backgammon's own analysis is passed over.

use plyforge_core::{InputError, Result, Seat, bail, ensure, input_error, quoted};
use plyforge_records::{Comment, Games, Passage, Record};

use super::syntax::{COLOURS, MainLine, Node, Scanner, TAGS, point};
use crate::board::{Side, completed};
use crate::position_text::read_roll;
use crate::records::played::name;
use crate::records::transcript::{Action, Entry, Transcript, WrittenPlay};
use crate::stakes::{Cube, HIGHEST_LIMIT, Scoring, Stakes};
use crate::state::State;

const SEATS: [Seat; 2] = [Seat::FIRST, Seat::SECOND];

/// The games, if the text is in this format.
pub(super) fn games(passage: Passage) -> Option<Games> {
    let begins_game =
        |line: &str| line.trim_start().strip_prefix('(').is_some_and(|it| it.trim_start().starts_with(';'));
    if !passage.beginning.contains("GM[6]") || !passage.beginning.lines().any(begins_game) {
        return None;
    }
    Some(Scanner { rest: passage.text, line: passage.line }.map(|game| read(&game?)).collect())
}

fn seat_of(colour: &str) -> Option<Seat> {
    COLOURS.iter().position(|known| known.eq_ignore_ascii_case(colour)).map(Seat::new)
}

fn comments(node: &Node) -> impl Iterator<Item = Comment> {
    node.values("GC").chain(node.values("C")).map(Comment::new).filter(|comment| !comment.text().is_empty())
}

/// One of the numbers that describe the match.
fn match_number(root: &Node, key: &str) -> Result<u32> {
    let value = root.values("MI").find_map(|value| value.strip_prefix(key)?.strip_prefix(':')).unwrap_or("0");
    value.parse().map_err(|_| input_error!("MI's {key} is a number, not {}", quoted(value)))
}

fn stakes(root: &Node, score: [u32; 2], has_beaver: bool) -> Result<Stakes> {
    let rules = Vec::from_iter(root.value("RU").unwrap_or_default().split(':'));
    if let Some(variant) = rules.iter().find(|rule| rule.starts_with("Hypergammon") || **rule == "Nackgammon")
    {
        bail!("{} is not ordinary backgammon", quoted(variant));
    }
    let has = |rule: &str| rules.contains(&rule);
    match match_number(root, "length")? {
        0 if has("NoCube") => Ok(Stakes::new(Scoring::Cubeless)),
        0 => Ok(Stakes::new(Scoring::Money { jacoby: has("Jacoby"), beavers: has_beaver || has("Beavers") })),
        length => {
            let stakes = Stakes::new(Scoring::of_length(length)?);
            Stakes { limit: if has("NoCube") { 0 } else { stakes.limit }, ..stakes }
                .at_score(score, has("CrawfordGame"))
        }
    }
}

/// White's checkers and Black's, if a node sets them up.
fn board(node: &Node) -> Result<Option<[Side; 2]>> {
    let mut sides = [Side::default(); 2];
    for (seat, property) in SEATS.into_iter().zip(["AW", "AB"]) {
        for value in node.values(property) {
            let point = value.parse().ok().and_then(|letter| point(seat, letter));
            let point = point.ok_or_else(|| input_error!("{} is no point", quoted(value)))?;
            sides[seat.index()][point] = sides[seat.index()][point].saturating_add(1);
        }
    }
    node.value("AW").or(node.value("AB")).map(|_| completed(sides)).transpose()
}

fn action(seat: Seat, value: &str) -> Result<Action> {
    match value {
        "double" => return Ok(Action::Double),
        "take" => return Ok(Action::Take),
        "drop" => return Ok(Action::Drop),
        _ => {}
    }
    let malformed = || input_error!("{} is not a move", quoted(value));
    let (roll, letters) = value.split_at_checked(2).ok_or_else(malformed)?;
    let points: Vec<u8> =
        letters.chars().map(|it| point(seat, it)).collect::<Option<_>>().ok_or_else(malformed)?;
    let (steps, []) = points.as_chunks() else { return Err(malformed()) };
    let steps = Vec::from_iter(steps.iter().map(|[from, to]| format!("{from}/{to}"))).join(" ");
    Ok(Action::Turn(
        read_roll(roll)?,
        if steps.is_empty() { WrittenPlay::Blank } else { WrittenPlay::Steps(steps) },
    ))
}

/// What the nodes before the first move set up, and the roll that has been set for the next one.
#[derive(Default)]
struct Setup {
    board: Option<[Side; 2]>,
    cube: Cube,
    seat: Option<Seat>,
    dice: Option<[u8; 2]>,
    /// Whether the first move's roll was set before it.
    has_first_roll: bool,
}

impl Setup {
    /// Reads a node, and gives its move if it has one. A roll and then a new board stand for an illegal play.
    fn read(&mut self, node: &Node, last_mover: Option<Seat>) -> Result<Option<(Seat, Action)>> {
        self.seat = node.value("PL").and_then(seat_of).or(self.seat);
        if let Some(dice) = node.value("DI") {
            self.dice = Some(read_roll(dice)?);
        }
        let sets_cube = node.value("CV").or(node.value("CP")).is_some();
        ensure!(!sets_cube || last_mover.is_none(), "the cube is set by hand in the middle of the game");
        if let Some(value) = node.value("CV") {
            let level = (0..=HIGHEST_LIMIT).find(|level| value.parse() == Ok(1 << level));
            self.cube.level =
                level.ok_or_else(|| input_error!("{} is no value of the cube", quoted(value)))?;
        }
        self.cube.owner = node.value("CP").map_or(self.cube.owner, seat_of);
        match (board(node)?, last_mover) {
            (None, _) => {}
            (board, None) => self.board = board,
            (Some(board), Some(last)) => {
                let Some(dice) = self.dice.take() else {
                    bail!("the board is set by hand in the middle of the game")
                };
                return Ok(Some((last.opponent(), Action::Turn(dice, WrittenPlay::Reached(vec![board])))));
            }
        }
        let made = SEATS.into_iter().find_map(|seat| Some((seat, node.value(COLOURS[seat.index()])?)));
        self.has_first_roll |= last_mover.is_none() && self.dice.is_some();
        self.dice = self.dice.filter(|_| made.is_none());
        made.map(|(seat, value)| Ok((seat, action(seat, value)?))).transpose()
    }

    fn first_state(&self, stakes: Stakes, seat: Seat) -> State {
        let (opening, mut sides) =
            (State::opening(stakes.with(self.cube)), self.board.unwrap_or([Side::start(); 2]));
        sides.rotate_left(seat.index());
        if self.board.is_none() && self.cube.owner.is_none() {
            opening
        } else {
            State::on_roll(sides, seat, opening.stakes)
        }
    }
}

/// Reads `W+2` or `B+1R`.
fn result(value: &str) -> Option<(Seat, u32)> {
    let (colour, points) = value.split_once('+')?;
    let points = points.trim_end_matches(char::is_alphabetic).parse().ok();
    seat_of(colour).zip(points.filter(|points| (1..1_000_000).contains(points)))
}

fn read(game: &MainLine) -> Result<Record> {
    let Some(root) = game.nodes.first() else { bail!("a game has no node") };
    let at_root = |error: InputError| error.at(format!("line {}", root.line));
    ensure!(root.value("GM") == Some("6"), "line {}: it is not a game of backgammon", root.line);
    let tag = |(property, name): (&str, &str)| Some((name.to_owned(), root.value(property)?.to_owned()));
    let tags = TAGS.into_iter().filter_map(tag).filter(|tag| !tag.1.is_empty()).collect();
    let mut transcript = Transcript {
        record: Record { tags, line: root.line, ..Record::default() },
        result: root.value("RE").and_then(result),
        score: [match_number(root, "ws").map_err(at_root)?, match_number(root, "bs").map_err(at_root)?],
        ..Transcript::default()
    };
    transcript.record.warnings.extend(game.has_variations.then(|| "its variations are not read".to_owned()));
    let mut setup = Setup::default();
    for node in &game.nodes {
        let is_turn = |entry: &&Entry| matches!(entry.action, Action::Turn(..));
        let last_mover =
            transcript.entries.iter().rfind(is_turn).or(transcript.entries.last()).map(|it| it.seat);
        if let Some((seat, action)) =
            setup.read(node, last_mover).map_err(|it| it.at(format!("line {}", node.line)))?
        {
            let place = format!("line {}, a move of {}", node.line, name(&transcript.record, seat));
            transcript.entries.push(Entry { seat, action, place, comments: Vec::new() });
        }
        let last = transcript.entries.last_mut().map(|entry| &mut entry.comments);
        last.unwrap_or(&mut transcript.record.moves.before.comments).extend(comments(node));
    }
    let next = transcript.entries.last().map(|entry| entry.seat.opponent());
    let first_mover =
        transcript.entries.first().map(|entry| entry.seat).or(setup.seat).unwrap_or(Seat::FIRST);
    let stakes = stakes(root, transcript.score, transcript.has_beaver()).map_err(at_root)?;
    let mut first = setup.first_state(stakes, first_mover);
    if let Some(&Entry { action: Action::Turn(dice, _), .. }) = transcript.entries.first()
        && setup.has_first_roll
        && setup.board.is_some()
    {
        first = first.rolled(dice).map_err(at_root)?;
    }
    match (setup.dice, next) {
        (Some(dice), Some(next)) => {
            let (action, place) = (Action::Turn(dice, WrittenPlay::Blank), "the last roll".to_owned());
            transcript.entries.push(Entry {
                seat: setup.seat.unwrap_or(next),
                action,
                place,
                comments: Vec::new(),
            });
        }
        (Some(dice), None) => first = State { seat: first_mover, ..first }.rolled(dice).map_err(at_root)?,
        _ => {}
    }
    transcript.into_record(first)
}

#[cfg(test)]
mod tests {
    use plyforge_core::Notation;

    use super::*;
    use crate::rules::PLAIN;

    fn only(text: &str) -> Result<Record> {
        games(text.into()).unwrap().remove(0)
    }

    #[test]
    fn a_game_has_its_match_its_players_its_comments_and_its_cube() {
        let record = only(
            "(;FF[4]GM[6]MI[length:3][game:1][ws:1][bs:0]PW[Ann]PB[B\\]o]RU[Crawford]RE[W+1]GS[M:0 0][C:0]
;B[64aggk]C[runs];W[31hefe](;B[21abln];W[double];B[drop])(;B[double]))",
        )
        .unwrap();
        assert_eq!(
            record.moves.to_string(),
            "46, 24/14, {runs} roll, 31, 8/5 6/5, roll, 21, 24/23 13/11, double, drop"
        );
        let tags = ["Game", "Name2", "MatchScore", "Payoffs"].map(|name| record.tag(name).unwrap());
        assert_eq!((tags, record.warnings.len()), (["backgammon:match=3", "B]o", "1-0", "1 -1"], 1));
    }

    #[test]
    fn a_game_may_begin_from_a_position_with_a_turned_cube() {
        let record =
            only("(;FF[4]GM[6]RU[Jacoby];CP[b];CV[2];PL[B]AE[a:y]AW[f]AB[s][x];B[double];W[take])").unwrap();
        let first = PLAIN.read_position("XGID=------A------------a----a-:1:-1:-1:00:0:0:1:0:10").unwrap();
        assert_eq!(PLAIN.read_position(record.tag("Position").unwrap()), Ok(first));
        assert_eq!(record.moves.text(), "double take");
    }

    #[test]
    fn a_damaged_game_is_refused_with_its_line() {
        for (text, error) in [
            ("(;GM[6]\n;W[31he", "line 2: a [ is not closed"),
            ("(;GM[6]\n;W[31hef])", "line 2: '31hef' is not a move"),
            ("(;GM[6]RU[Nackgammon])", "line 1: 'Nackgammon' is not ordinary backgammon"),
        ] {
            assert_eq!(only(text).unwrap_err().to_string(), error);
        }
    }
}
