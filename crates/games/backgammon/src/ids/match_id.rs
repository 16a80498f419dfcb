//! GNU Backgammon's Match ID: the cube, the turn, the dice and the score, as the manual lays them out in 67 bits.
//! Its player 1, who is drawn at the bottom, is White.

use plyforge_core::{Result, Seat, bail, ensure, quoted};

use super::base64::{decode, encode};
use crate::board::Side;
use crate::stakes::{Cube, HIGHEST_LIMIT, Scoring, Stakes};
use crate::state::{Stage, State};

const LENGTH: usize = 12;

/// The first bit of a field, and how many it has.
type Field = (u32, u32);

const CUBE: Field = (0, 4);
const OWNER: Field = (4, 2);
const ON_ROLL: Field = (6, 1);
const CRAWFORD: Field = (7, 1);
const PROGRESS: Field = (8, 3);
const TO_DECIDE: Field = (11, 1);
const DOUBLED: Field = (12, 1);
const DICE: [Field; 2] = [(15, 3), (18, 3)];
const MATCH_LENGTH: Field = (21, 15);
/// By our seats.
const SCORE: [Field; 2] = [(51, 15), (36, 15)];
const NO_JACOBY: Field = (66, 1);

/// The owner of a cube in the middle.
const NOBODY: u32 = 3;
/// The values of [`PROGRESS`].
const NOT_BEGUN: u32 = 0;
const PLAYING: u32 = 1;
const BORNE_OFF: u32 = 2;
const DROPPED: u32 = 4;

pub(crate) fn is_match_id(text: &str) -> bool {
    decode(text, LENGTH).is_some()
}

pub(crate) fn write(state: &State) -> String {
    let State { seat, stage, stakes, .. } = *state;
    let player = |seat: Seat| u32::from(seat == Seat::FIRST);
    let progress = match stage {
        Stage::Opening => NOT_BEGUN,
        Stage::Dropped => DROPPED,
        _ if state.result().is_some() => BORNE_OFF,
        _ => PLAYING,
    };
    let is_doubled = stage == Stage::Doubled;
    let fields = [
        (CUBE, stakes.cube.level.into()),
        (OWNER, stakes.cube.owner.map_or(NOBODY, player)),
        (ON_ROLL, player(seat)),
        (CRAWFORD, stakes.is_crawford.into()),
        (PROGRESS, progress),
        (TO_DECIDE, player(if is_doubled { seat.opponent() } else { seat })),
        (DOUBLED, is_doubled.into()),
        (MATCH_LENGTH, stakes.scoring.length().unwrap_or(0).into()),
        (NO_JACOBY, u32::from(!stakes.scoring.has_jacoby())),
    ];
    let dice = DICE.into_iter().zip(state.dice.unwrap_or_default().map(u32::from));
    let all = fields.into_iter().chain(dice).chain(SCORE.into_iter().zip(state.score()));
    encode(all.fold(0, |bits, ((first, _), value)| bits | u128::from(value) << first), LENGTH)
}

/// The state with these checkers, of which those on roll come first. The ID cannot say whether beavers are allowed,
/// nor where the cube stops. If a `seat` is named, that one is on roll.
pub(crate) fn read(
    text: &str,
    sides: [Side; 2],
    seat: Option<Seat>,
    beavers: bool,
    limit: u8,
) -> Result<State> {
    let Some(bits) = decode(text, LENGTH) else { bail!("{} is not a Match ID", quoted(text)) };
    let field = |(first, count): Field| (bits >> first) as u32 & ((1 << count) - 1);
    let seat = seat.unwrap_or(if field(ON_ROLL) == 1 { Seat::FIRST } else { Seat::SECOND });
    let seat_of = |player: u32| if player == field(ON_ROLL) { seat } else { seat.opponent() };
    let scoring = match field(MATCH_LENGTH) {
        0 => Scoring::Money { jacoby: field(NO_JACOBY) == 0, beavers },
        length => Scoring::of_length(length)?,
    };
    ensure!(field(CUBE) <= HIGHEST_LIMIT.into(), "the cube goes no higher than {}", 1 << HIGHEST_LIMIT);
    let cube = Cube { level: field(CUBE) as u8, owner: (field(OWNER) < 2).then(|| seat_of(field(OWNER))) };
    let stakes = Stakes { cube, limit, ..Stakes::new(scoring) };

    let mut state = State::on_roll(sides, seat, stakes);
    match field(PROGRESS) {
        DROPPED if state.result().is_none() => state.stage = Stage::Dropped,
        NOT_BEGUN | PLAYING => {}
        _ => {
            ensure!(state.result().is_some(), "the Match ID {} is of a game that was given up", quoted(text))
        }
    }
    let mut score = SCORE.map(field);
    if seat_of(1) != Seat::FIRST {
        score.reverse();
    }
    if let Some((winner, points)) = state.result().filter(|_| field(PROGRESS) > PLAYING) {
        score[winner.index()] = score[winner.index()].saturating_sub(points);
    }
    state.stakes = stakes.at_score(score, field(CRAWFORD) == 1)?;
    if state.result().is_some() {
        return Ok(state);
    }

    let state = State::on_roll(sides, seat, state.stakes);
    match DICE.map(|die| field(die) as u8) {
        [a @ 1..=6, b @ 1..=6] => Ok(State { dice: Some([a.max(b), a.min(b)]), stage: Stage::Dice, ..state }),
        [0, 0] if field(DOUBLED) == 1 => state.doubled(),
        [0, 0] if field(PROGRESS) == NOT_BEGUN && state.has_starting_board() && cube.owner.is_none() => {
            Ok(State { stage: Stage::Opening, ..state })
        }
        [0, 0] => Ok(state),
        [a, b] => bail!("the Match ID {} has the dice {a}{b}", quoted(text)),
    }
}
