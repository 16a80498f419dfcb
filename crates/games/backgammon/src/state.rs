//! A position, and what can be done in it.

use plyforge_core::{Result, Seat, ensure};

use crate::board::{BAR, CHECKERS, OFF, Side, each, mirrored};
use crate::plays::{IllegalPlay, Play, Plays, generate};
use crate::stakes::{Cube, HIGHEST_LIMIT, Stakes};

/// How far a turn has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// The game's first roll is to come, which is never a double.
    Opening,
    /// The side on roll has to say whether it doubles.
    MayDouble,
    /// It has doubled, and the other side has to answer.
    Doubled,
    /// The other side has dropped.
    Dropped,
    /// It rolls, or plays what it has rolled.
    Dice,
}

/// The checkers, the turn, the dice, the cube and the score. It holds its own rules, since an ID brings its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The side that is on roll, even while the other answers its double.
    pub(crate) own: Side,
    pub(crate) other: Side,
    pub(crate) seat: Seat,
    /// Once rolled, the higher first.
    pub(crate) dice: Option<[u8; 2]>,
    pub(crate) stage: Stage,
    pub(crate) stakes: Stakes,
}

/// A roll, what is done with it, or what is done with the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The dice, the higher first. In the roll that opens a game of a match, White's die is first.
    Roll([u8; 2]),
    /// A whole turn.
    Play(Play),
    /// The choice to roll without doubling.
    NoDouble,
    /// An offer to play on for twice the stake.
    Double,
    /// Accepts it, and with it the cube.
    Take,
    /// Gives up the game for the present stake.
    Drop,
    /// Takes, and doubles again at once without giving the cube away.
    Beaver,
    /// Doubles a beaver again. Only records have it.
    Raccoon,
    /// A play that the dice did not allow. Only records have it.
    Illegal(IllegalPlay),
}

impl Move {
    pub(crate) fn play(self) -> Option<Play> {
        if let Move::Play(play) = self { Some(play) } else { None }
    }
}

/// The 21 rolls, the likelier first, which lets a search bound their average sooner.
pub(crate) fn rolls() -> impl Iterator<Item = [u8; 2]> {
    (2..7).flat_map(|high| (1..high).map(move |low| [high, low])).chain((1..7).map(|die| [die; 2]))
}

impl State {
    /// The start of a game.
    pub(crate) fn opening(stakes: Stakes) -> State {
        let side = Side::start();
        State { own: side, other: side, seat: Seat::FIRST, dice: None, stage: Stage::Opening, stakes }
    }

    /// The beginning of a later turn.
    #[inline]
    pub(crate) fn on_roll([own, other]: [Side; 2], seat: Seat, stakes: Stakes) -> State {
        let may_double = stakes.may_double(seat) && other[OFF] < CHECKERS;
        let stage = if may_double { Stage::MayDouble } else { Stage::Dice };
        State { own, other, seat, dice: None, stage, stakes }
    }

    /// The same state once the side on roll has doubled, as an ID or a record says it has. People also turn dead cubes.
    pub(crate) fn doubled(&self) -> Result<State> {
        let Cube { level, owner } = self.stakes.cube;
        ensure!(self.stakes.has_cube(), "this game has no cube");
        ensure!(
            self.dice.is_none() && !self.is_before_game(),
            "a double comes before a roll, but not the first"
        );
        ensure!(owner != Some(self.seat.opponent()), "the side that doubles does not have the cube");
        ensure!(level < HIGHEST_LIMIT, "the cube goes no higher than {}", 1 << HIGHEST_LIMIT);
        Ok(self.after(Move::Double))
    }

    /// The same state with dice that a text gives, the higher first.
    pub(crate) fn rolled(&self, dice: [u8; 2]) -> Result<State> {
        ensure!(self.result().is_none(), "impossible position: the game is over, so there are no dice");
        ensure!(self.stage != Stage::Doubled, "impossible position: nobody rolls while a double waits");
        Ok(State { dice: Some(dice), stage: Stage::Dice, ..*self })
    }

    /// White's checkers and Black's.
    pub(crate) fn sides(&self) -> [Side; 2] {
        if self.seat == Seat::FIRST { [self.own, self.other] } else { [self.other, self.own] }
    }

    pub(crate) fn has_starting_board(&self) -> bool {
        self.own == Side::start() && self.other == self.own
    }

    #[inline]
    pub(crate) fn with_plays<T>(&self, dice: [u8; 2], work: impl FnOnce(&Plays) -> T) -> T {
        let mut plays = Plays::new();
        generate(&self.own, &self.other, dice, &mut plays);
        work(&plays)
    }

    /// If the other side has borne all its checkers off, what the side on roll has lost: 1, or 2 if it has none off,
    /// and 3 if it also has a checker on the bar or in the winner's home.
    #[inline]
    pub(crate) fn margin_lost(&self) -> Option<u32> {
        let margin = || if self.own[OFF] > 0 { 1 } else { 2 + u32::from(self.own.with(1) >> 19 != 0) };
        (self.other[OFF] == CHECKERS).then(margin)
    }

    /// If this game has ended, its winner and the points that it brings. A match may go on.
    #[inline]
    pub(crate) fn result(&self) -> Option<(Seat, u32)> {
        if self.stage == Stage::Dropped {
            return Some((self.seat, self.stakes.cube.value()));
        }
        self.margin_lost().map(|margin| (self.seat.opponent(), self.stakes.points(margin)))
    }

    /// The score, with the points of this game if it has ended.
    pub(crate) fn score(&self) -> [u32; 2] {
        let (winner, points) = self.result().unwrap_or((self.seat, 0));
        self.stakes.score_after(winner, points)
    }

    /// Whether the next roll opens a game.
    #[inline]
    pub(crate) fn is_before_game(&self) -> bool {
        self.stage == Stage::Opening || self.result().is_some()
    }

    /// Whether the next roll also decides who begins.
    #[inline]
    pub(crate) fn rolls_for_the_start(&self) -> bool {
        self.stakes.scoring.length().is_some() && self.is_before_game()
    }

    #[inline]
    pub(crate) fn after_play(&self, play: Play) -> State {
        let mut other = self.other;
        each(play.hits(mirrored(other.with(1)))).for_each(|point| other.shift(BAR - point, BAR));
        State::on_roll([other, play.moved(self.own)], self.seat.opponent(), self.stakes)
    }

    #[inline]
    pub(crate) fn after(&self, mv: Move) -> State {
        let (stakes, opponent) = (self.stakes, self.seat.opponent());
        let taken = |cube| State { stage: Stage::Dice, stakes: stakes.with(cube), ..*self };
        match mv {
            Move::Roll([white, black]) if self.rolls_for_the_start() => {
                let stakes =
                    self.result().map_or(stakes, |(winner, points)| stakes.next_game(winner, points));
                let seat = if white > black { Seat::FIRST } else { Seat::SECOND };
                let dice = Some([white.max(black), white.min(black)]);
                State { seat, dice, stage: Stage::Dice, ..State::opening(stakes) }
            }
            Move::Roll(dice) => State { dice: Some(dice), stage: Stage::Dice, ..*self },
            Move::Play(play) => self.after_play(play),
            Move::NoDouble => State { stage: Stage::Dice, ..*self },
            Move::Double => State { stage: Stage::Doubled, ..*self },
            Move::Drop => State { stage: Stage::Dropped, ..*self },
            Move::Take | Move::Raccoon => taken(stakes.cube.taken_by(opponent)),
            Move::Beaver => taken(stakes.cube.taken_by(opponent).taken_by(opponent)),
            Move::Illegal(play) => {
                let [own, other] = play.apply(self.own, self.other).unwrap_or([self.own, self.other]);
                State::on_roll([other, own], opponent, stakes)
            }
        }
    }
}
