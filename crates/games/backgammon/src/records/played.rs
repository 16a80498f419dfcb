//! A record as the games that other programs' formats hold. One of ours may be a whole match.

use plyforge_core::{Game, Position, Result, Seat, Spec};
use plyforge_records::{Comment, Record};

use super::transcript::{LENGTH, SCORE_AFTER, SCORE_BEFORE};
use crate::rules::Backgammon;
use crate::stakes::{Scoring, Stakes};
use crate::state::{Move, Stage, State};
use crate::view::side_name;

/// The tags that every format here holds, each in its own way.
const HELD_TAGS: [&str; 11] = [
    "Game",
    "Position",
    "Payoffs",
    "Name1",
    "Name2",
    "Player1",
    "Player2",
    LENGTH,
    SCORE_BEFORE,
    SCORE_AFTER,
    Record::GENERATOR,
];

pub(super) fn is_held(tag: &str) -> bool {
    HELD_TAGS.iter().any(|held| held.eq_ignore_ascii_case(tag))
}

pub(super) fn name(record: &Record, seat: Seat) -> &str {
    record.player(seat.index()).unwrap_or(side_name(seat))
}

pub(super) fn scoring(record: &Record) -> Result<Scoring> {
    Scoring::of_spec(&mut Spec::parse(record.tag("Game").unwrap_or_default())?)
}

/// The points before a game: those of its match, or else those that its record gives for a session for money.
pub(super) fn score_before(record: &Record, stakes: Stakes) -> Option<[u32; 2]> {
    if stakes.scoring.length().is_some() {
        return Some(stakes.score.map(u32::from));
    }
    let (white, black) = record.tag(SCORE_BEFORE)?.split_once('-')?;
    Some([white.parse().ok()?, black.parse().ok()?])
}

/// A roll with its play, or a cube action.
pub(super) struct Step<'a> {
    /// Who made it.
    pub seat: Seat,
    /// With the dice, if it has any.
    pub state: State,
    /// None for a roll that was never played.
    pub mv: Option<Move>,
    pub comments: Vec<&'a Comment>,
}

impl Step<'_> {
    pub fn is_redouble(&self) -> bool {
        matches!(self.mv, Some(Move::Beaver | Move::Raccoon))
    }
}

pub(super) struct PlayedGame<'a> {
    /// It has the game's stakes and its first board.
    pub first: State,
    pub steps: Vec<Step<'a>>,
    /// The winner and the points.
    pub result: Option<(Seat, u32)>,
    /// Whether the moves alone do not give that result.
    pub is_resigned: bool,
}

impl PlayedGame<'_> {
    /// Whether it begins as a game does: on the starting board, with a roll that is no double.
    pub fn is_from_the_start(&self) -> bool {
        let is_opening_roll = |step: &Step| step.state.dice.is_some_and(|[high, low]| high != low);
        self.first.has_starting_board()
            && self.first.stakes.cube.owner.is_none()
            && self.steps.first().is_none_or(is_opening_roll)
    }
}

/// The games of a record whose moves have been checked.
pub(super) fn games(record: &Record) -> Result<Vec<PlayedGame<'_>>> {
    let game = Backgammon { scoring: scoring(record)? };
    let mut position =
        record.tag("Position").map_or(Ok(Position::new(game)), |text| Position::parse(game, text))?;
    let begin =
        |first: State| PlayedGame { first, steps: Vec::new(), result: first.result(), is_resigned: false };
    let (mut games, mut current, mut comments) = (Vec::new(), begin(*position.state()), Vec::new());
    if current.first.stage == Stage::Doubled {
        let state = current.first;
        current.steps.push(Step { seat: state.seat, state, mv: Some(Move::Double), comments: Vec::new() });
    }
    for node in &record.moves.moves {
        let before = *position.state();
        position.play_on(&node.text)?;
        let (after, mv) = (*position.state(), position.moves()[position.moves().len() - 1]);
        if before.result().is_some() {
            let finished = std::mem::replace(&mut current, begin(State::opening(after.stakes)));
            games.extend(Some(finished).filter(|game| !game.steps.is_empty()));
        }
        comments.extend(&node.annotations.comments);
        if !matches!(mv, Move::Roll(_) | Move::NoDouble) {
            let seat = game.viewpoint(&before);
            current.steps.push(Step {
                seat,
                state: before,
                mv: Some(mv),
                comments: std::mem::take(&mut comments),
            });
        }
        current.result = after.result();
    }
    let last = *position.state();
    current.steps.extend(last.dice.map(|_| Step { seat: last.seat, state: last, mv: None, comments }));

    // The payoffs of a whole match, or of one that was forfeited, are no game's points.
    let is_whole_match = last.stakes.scoring.length().is_some()
        && record.tag(SCORE_AFTER).is_none()
        && (current.result.is_some() || !games.is_empty() || record.tag("Forfeit").is_some());
    let recorded = record.payoffs().and_then(|payoffs| payoffs.first().copied());
    if let Some(payoff) = recorded.filter(|payoff| !is_whole_match && (1.0..1e6).contains(&payoff.abs())) {
        let result = (Seat::new(usize::from(payoff < 0.0)), payoff.abs() as u32);
        let is_redoubler = |step: &Step| step.is_redouble() && step.seat == result.0;
        if current.steps.last().is_some_and(is_redoubler) && 2 * result.1 == last.stakes.cube.value() {
            let (seat, comments) = (result.0.opponent(), Vec::new());
            current.steps.push(Step { seat, state: last, mv: Some(Move::Drop), comments });
        } else {
            current.is_resigned = current.result.is_none();
        }
        current.result = Some(result);
    }
    games.push(current);
    Ok(games)
}
