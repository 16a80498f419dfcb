//! What a game is played for: the cube, and the score of its match.

use plyforge_core::{Result, Seat, Spec, ensure};

/// The points of the longest match.
pub(crate) const LONGEST_MATCH: u8 = 64;
/// The level at which the cube stops unless a position says otherwise, 1024, and the highest that it may say.
pub(crate) const USUAL_LIMIT: u8 = 10;
pub(crate) const HIGHEST_LIMIT: u8 = 12;

/// How games are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scoring {
    /// One game without the cube.
    Cubeless,
    /// One game with the cube. Under the Jacoby rule, gammons count only once the cube has been turned.
    Money { jacoby: bool, beavers: bool },
    /// Games until a side has so many points, with the Crawford rule.
    Match(u8),
}

impl Scoring {
    #[cfg(test)]
    pub const MONEY: Scoring = Scoring::Money { jacoby: false, beavers: false };

    /// Takes a spec's options.
    pub fn of_spec(spec: &mut Spec) -> Result<Scoring> {
        let length = spec.number("match", 0..=LONGEST_MATCH.into())?.filter(|&length| length > 0);
        let cube = spec.flag("cube")?;
        let jacoby = spec.flag("jacoby")? == Some(true);
        let beavers = spec.flag("beavers")? == Some(true);
        let needs_cube = length.is_some() || jacoby || beavers;
        ensure!(
            cube != Some(false) || !needs_cube,
            "match, jacoby and beavers need the cube, so leave out cube=no"
        );
        if let Some(length) = length {
            ensure!(!jacoby && !beavers, "jacoby and beavers are rules for money, and a match has neither");
            return Ok(Scoring::Match(length as u8));
        }
        let has_cube = cube == Some(true) || jacoby || beavers;
        Ok(if has_cube { Scoring::Money { jacoby, beavers } } else { Scoring::Cubeless })
    }

    /// A match of a length that a file or an ID gives.
    pub fn of_length(length: u32) -> Result<Scoring> {
        ensure!(length <= LONGEST_MATCH.into(), "a match has at most {LONGEST_MATCH} points, not {length}");
        Ok(Scoring::Match(length as u8))
    }

    pub fn length(self) -> Option<u8> {
        if let Scoring::Match(length) = self { Some(length) } else { None }
    }

    pub fn has_jacoby(self) -> bool {
        matches!(self, Scoring::Money { jacoby: true, .. })
    }

    pub fn has_beavers(self) -> bool {
        matches!(self, Scoring::Money { beavers: true, .. })
    }
}

/// The doubling cube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cube {
    /// How often it has been doubled.
    pub level: u8,
    /// Nobody, while it is in the middle.
    pub owner: Option<Seat>,
}

impl Cube {
    #[inline]
    pub fn value(self) -> u32 {
        1 << self.level
    }

    /// The cube once a double has been taken.
    #[inline]
    pub fn taken_by(self, taker: Seat) -> Cube {
        Cube { level: self.level + 1, owner: Some(taker) }
    }
}

/// All that decides what a game is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stakes {
    pub scoring: Scoring,
    pub cube: Cube,
    /// The cube's highest level.
    pub limit: u8,
    /// Each seat's points when the game began.
    pub score: [u16; 2],
    /// Whether this is the game without doubling that follows a side's reaching match point.
    pub is_crawford: bool,
}

impl Stakes {
    pub fn new(scoring: Scoring) -> Stakes {
        Stakes { scoring, cube: Cube::default(), limit: USUAL_LIMIT, score: [0; 2], is_crawford: false }
    }

    /// The same at a score that a file or an ID gives. A Crawford game needs a side at match point.
    pub fn at_score(self, score: [u32; 2], is_crawford: bool) -> Result<Stakes> {
        /// With the points of any one game, this still fits a Match ID.
        const MOST_FOR_MONEY: u32 = 20_000;
        let [first, second] = score;
        match self.scoring.length() {
            Some(length) => ensure!(
                first.max(second) < length.into(),
                "a match to {length} is over at the score {first}-{second}"
            ),
            None => ensure!(first.max(second) <= MOST_FOR_MONEY, "a score is at most {MOST_FOR_MONEY}"),
        }
        let stakes = Stakes { score: score.map(|points| points as u16), ..self };
        Ok(Stakes { is_crawford: is_crawford && stakes.has_match_point(), ..stakes })
    }

    #[inline]
    pub fn has_cube(&self) -> bool {
        self.scoring != Scoring::Cubeless
    }

    #[inline]
    pub fn with(self, cube: Cube) -> Stakes {
        Stakes { cube, ..self }
    }

    /// The points that a seat needs to win the match.
    #[inline]
    pub fn away(&self, seat: Seat) -> Option<u32> {
        Some(u32::from(self.scoring.length()?) - u32::from(self.score[seat.index() % 2]))
    }

    /// Whether a side needs only one more point.
    pub fn has_match_point(&self) -> bool {
        [Seat::FIRST, Seat::SECOND].into_iter().any(|seat| self.away(seat) == Some(1))
    }

    /// Whether a seat may double. It may not if the cube is dead: any win would already give it the match.
    #[inline]
    pub fn may_double(&self, seat: Seat) -> bool {
        self.has_cube()
            && !self.is_crawford
            && self.cube.owner != Some(seat.opponent())
            && self.cube.level < self.limit
            && self.away(seat).is_none_or(|away| self.cube.value() < away)
    }

    /// Whether a double can be answered with a beaver.
    #[inline]
    pub fn may_beaver(&self) -> bool {
        self.scoring.has_beavers() && self.cube.level + 2 <= self.limit
    }

    #[inline]
    pub fn counts_gammons(&self) -> bool {
        !self.scoring.has_jacoby() || self.cube.owner.is_some()
    }

    /// The points for a win (1), a gammon (2) or a backgammon (3).
    #[inline]
    pub fn points(&self, margin: u32) -> u32 {
        self.cube.value() * if self.counts_gammons() { margin } else { 1 }
    }

    /// The score after this game.
    pub fn score_after(&self, winner: Seat, points: u32) -> [u32; 2] {
        let mut score = self.score.map(u32::from);
        score[winner.index()] += points;
        score
    }

    /// Those of the next game of a match that this one has not decided.
    pub fn next_game(&self, winner: Seat, points: u32) -> Stakes {
        let score = self.score_after(winner, points).map(|points| points as u16);
        let next = Stakes { score, cube: Cube::default(), ..*self };
        Stakes { is_crawford: next.has_match_point() && !self.has_match_point(), ..next }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_game_at_match_point_is_without_the_cube() {
        let crawford = Stakes::new(Scoring::Match(5)).next_game(Seat::FIRST, 4);
        assert!(crawford.is_crawford && !crawford.may_double(Seat::SECOND));
        let later = crawford.next_game(Seat::SECOND, 1);
        assert!(later.may_double(Seat::SECOND) && !later.may_double(Seat::FIRST));
        assert!(!later.next_game(Seat::SECOND, 3).is_crawford);
    }

    #[test]
    fn under_the_jacoby_rule_a_gammon_needs_a_turned_cube() {
        let stakes = Stakes::new(Scoring::Money { jacoby: true, beavers: false });
        assert_eq!([stakes.points(2), stakes.with(stakes.cube.taken_by(Seat::FIRST)).points(2)], [1, 4]);
    }
}
