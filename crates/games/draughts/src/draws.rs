//! The counts that end a game in a draw.

use crate::variant::{EndingLimits, Variant};

/// A count that is not running.
const IDLE: u8 = u8::MAX;
/// The moves by each side against a lone king that holds the long diagonal.
const DIAGONAL_MOVES: u8 = 5;

/// The moves that each count has left, those of both sides together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Countdown {
    /// King moves that capture nothing.
    quiet: u8,
    /// Moves in an ending whose length is limited.
    ending: u8,
    /// Moves while a lone king holds the long diagonal.
    diagonal: u8,
}

impl Countdown {
    #[inline(always)]
    pub const fn fresh(variant: &Variant) -> Countdown {
        Countdown { quiet: 2 * variant.king_moves, ending: IDLE, diagonal: IDLE }
    }

    /// The moves until the first count runs out.
    #[inline(always)]
    pub fn left(self) -> u8 {
        self.quiet.min(self.ending).min(self.diagonal)
    }

    /// Whether each count has at least as many moves left as the other's.
    pub fn is_as_long_as(self, other: Countdown) -> bool {
        self.quiet >= other.quiet && self.ending >= other.ending && self.diagonal >= other.diagonal
    }

    /// The moves since a man moved or a piece was taken.
    #[inline(always)]
    pub fn reversible(self, variant: &Variant) -> u8 {
        2 * variant.king_moves - self.quiet
    }

    /// The counts one move later.
    #[inline(always)]
    pub fn tick(self, variant: &Variant, is_reversible: bool) -> Countdown {
        let down = |left: u8| if left == IDLE { IDLE } else { left.saturating_sub(1) };
        let quiet = if is_reversible { self.quiet.saturating_sub(1) } else { 2 * variant.king_moves };
        Countdown { quiet, ending: down(self.ending), diagonal: down(self.diagonal) }
    }

    /// The counts after a FEN's half-moves, which are those of the ending's count if one is running, and else king moves.
    pub fn after(self, half_moves: u32) -> Countdown {
        let down = |left: u8| u32::from(left).saturating_sub(half_moves) as u8;
        if self.ending == IDLE {
            Countdown { quiet: down(self.quiet), ..self }
        } else {
            Countdown { ending: down(self.ending), ..self }
        }
    }

    /// Starts and stops the counts of an ending, as each side's pieces require. Both sides have a king in each.
    #[inline(always)]
    pub fn in_ending(
        self,
        variant: &Variant,
        [own, other]: [u64; 2],
        kings: u64,
        has_new_material: bool,
    ) -> Self {
        let limits = variant.ending_limits;
        let is_alone = |pieces: u64| pieces & pieces.wrapping_sub(1) == 0;
        let both_have_kings = own & kings != 0 && other & kings != 0;
        if limits == EndingLimits::Unlimited || !both_have_kings {
            return Countdown { ending: IDLE, diagonal: IDLE, ..self };
        }
        let (king, attackers) = if is_alone(own) { (own, other) } else { (other, own) };
        let mut moves = moves_with_same_material(limits, (king | attackers).count_ones());
        let mut holds_diagonal = false;
        if is_alone(king) {
            let (pieces, kings) = (attackers.count_ones(), (attackers & kings).count_ones());
            moves = moves_against_lone_king(limits, pieces, kings).or(moves);
            holds_diagonal = has_diagonal_rule(limits)
                && pieces == 3
                && (king | attackers) & variant.board.long_diagonal == king;
        }
        let allowed = moves.map_or(IDLE, |moves| 2 * moves);
        // On the large board a count runs on through captures and crownings.
        let restarts = moves.is_none() || has_new_material && limits != EndingLimits::Hundred;
        Countdown {
            ending: if restarts { allowed } else { self.ending.min(allowed) },
            diagonal: if holds_diagonal { self.diagonal.min(2 * DIAGONAL_MOVES) } else { IDLE },
            ..self
        }
    }
}

/// The fewest moves, of both sides together, that any count begins with.
pub(crate) fn shortest_count(variant: &Variant) -> u8 {
    let ending = (1..=3).filter_map(|kings| moves_against_lone_king(variant.ending_limits, kings, kings));
    let diagonal = has_diagonal_rule(variant.ending_limits).then_some(DIAGONAL_MOVES);
    2 * ending.chain(diagonal).fold(variant.king_moves, u8::min)
}

/// Whether three pieces have only a few moves against a lone king that has the long diagonal to itself.
const fn has_diagonal_rule(limits: EndingLimits) -> bool {
    matches!(limits, EndingLimits::Hundred | EndingLimits::SixtyFour)
}

/// The moves in which these pieces, of which at least one is a king, must catch a lone king.
fn moves_against_lone_king(limits: EndingLimits, pieces: u32, kings: u32) -> Option<u8> {
    match (limits, pieces, kings) {
        (EndingLimits::Hundred | EndingLimits::SixtyFour, ..=2, _) => Some(5),
        (EndingLimits::Hundred, 3, _) => Some(16),
        (EndingLimits::SixtyFour, _, 3..) => Some(15),
        (EndingLimits::Pool, 3, 3) => Some(13),
        _ => None,
    }
}

/// The moves for which an ending of so many pieces in all may go on without a capture or a crowning.
fn moves_with_same_material(limits: EndingLimits, pieces: u32) -> Option<u8> {
    match (limits, pieces) {
        (EndingLimits::SixtyFour, 4 | 5) => Some(30),
        (EndingLimits::SixtyFour, 6 | 7) => Some(60),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Notation, Payoffs, Position, Rng, Turn};

    use crate::tests::{game, position};

    /// The length of a game of new positions, in which nothing is captured and only kings move.
    fn king_moves_to_draw(rules: &str, fen: &str, keeps_diagonal: bool) -> usize {
        let attempt = |seed| {
            let (mut position, mut rng, game) = (position(rules, fen), Rng::new(seed), game(rules));
            while position.turn() != Turn::Over(Payoffs::draw(2)) {
                let mut moves = position.legal_moves();
                moves.retain(|&mut mv| {
                    let (next, line) = (game.play(position.state(), mv), game.variant().board.long_diagonal);
                    let is_held = next.pieces(crate::state::Side::Black) & line != 0
                        && next.pieces(crate::state::Side::White) & line == 0;
                    mv.from() & position.state().kings != 0
                        && is_held == keeps_diagonal
                        && game.legal_moves(&next).first().is_some_and(|reply| reply.captured() == 0)
                        && !position.states().iter().any(|old| game.is_same_position(old, &next))
                });
                position.play(*moves.get(rng.below(moves.len().max(1)))?);
            }
            Some(position.moves().len())
        };
        (0..1000).find_map(attempt).unwrap()
    }

    #[test]
    fn each_rule_set_draws_after_its_own_number_of_king_moves() {
        assert_eq!(king_moves_to_draw("international", "W:WK47,K48:BK2,K3", false), 50);
        for (rules, moves) in [("brazilian", 15), ("russian", 15), ("pool", 30), ("english", 40)] {
            assert_eq!(king_moves_to_draw(rules, "W:WK30,K31:BK1,K2", false), 2 * moves, "{rules}");
        }
    }

    #[test]
    fn a_lone_king_must_be_caught_in_time() {
        for (rules, fen, keeps_diagonal, moves) in [
            ("international", "W:WK47,K48,K49:BK2", false, 16),
            ("international", "W:WK47,48,49:BK2", false, 16),
            ("international", "W:WK47,K48,K49:BK5", true, 5),
            ("international", "W:WK47,K48:BK2", false, 5),
            ("international", "W:WK47,K48,K49,K50:BK2", false, 25),
            ("russian", "W:WKc1,Ke1:BKb8", false, 5),
            ("brazilian", "W:WKc1,Ke1,Kg1:BKh8", true, 5),
            ("pool", "W:WK30,K31,K32:BK1", false, 13),
            ("english", "W:WK30,K31,K32:BK1", false, 40),
        ] {
            assert_eq!(king_moves_to_draw(rules, fen, keeps_diagonal), 2 * moves, "{rules} {fen}");
        }
    }

    #[test]
    fn on_the_small_board_any_short_ending_with_kings_on_both_sides_is_limited() {
        let left = |rules, fen, moves| {
            let mut position = position(rules, fen);
            position.play_text(moves).unwrap();
            position.state().countdown.ending
        };
        for rules in ["russian", "brazilian"] {
            // The steps of men restart the count of king moves, and not this one.
            assert_eq!(left(rules, "W:WKc1,a3:BKb8,h6", "a3-b4 h6-g5"), 2 * 30 - 2);
            assert_eq!(left(rules, "W:WKc1,a3,e1:BKb8,h6,h8,f8", "a3-b4"), 2 * 60 - 1);
            assert_eq!(left(rules, "W:WKc1,a7:BKh2,h6", "c1-a3 h6-g5 a7-b8"), 2 * 30);
            assert_eq!(left(rules, "W:WKc1,a3,e1,g1:BKb8,h6,h8,f8", "a3-b4"), super::IDLE);
            assert_eq!(left(rules, "W:WKc1,a3:Bb8,h6", "a3-b4"), super::IDLE);
        }
        assert_eq!(left("pool", "W:WKc1,a3:BKb8,h6", "a3-b4"), super::IDLE);
    }

    #[test]
    fn the_half_moves_of_a_fen_count_towards_the_draw() {
        assert_eq!(king_moves_to_draw("english", "W:WK30,K31:BK1,K2:H77:F90", false), 3);
        assert_eq!(king_moves_to_draw("international", "W:WK47,K48,K49:BK2:H30:F90", false), 2);
    }

    #[test]
    fn a_crowning_restarts_the_count_on_the_small_board_only() {
        let left = |rules, fen, moves| {
            let mut position = position(rules, fen);
            position.play_text(moves).unwrap();
            position.state().countdown.ending
        };
        assert_eq!(left("international", "W:WK47,K48,6:BK5", "6-1"), 31);
        assert_eq!(left("russian", "W:WKc1,Ke1,a7:BKh2", "c1-a3 h2-g1 a7-b8"), 30);
    }

    #[test]
    fn the_third_occurrence_of_a_position_draws_although_the_counts_differ() {
        let mut position: Position<_> = position("english", "B:WK29:BK4");
        position.play_text("4-8 29-25 8-4 25-29 4-8 29-25 8-4").unwrap();
        assert!(matches!(position.turn(), Turn::Seat(_)));
        position.play_text("25-29").unwrap();
        assert_eq!(position.turn(), Turn::Over(Payoffs::draw(2)));
        assert_eq!(position.game().write_position(position.state()), "B:WK29:BK4");
    }
}
