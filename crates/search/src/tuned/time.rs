//! How long to think about a move on a game's clock.

use std::time::Duration;

use crate::GameClock;

/// No depth begins after this part of a move's share of the clock, since it would seldom end in time. It is listed by
/// the number of depths for which the best move has stayed the same: a move that keeps changing needs more thought.
const LAST_START: [f64; 5] = [1.1, 0.8, 0.62, 0.52, 0.45];
/// A depth that has begun may go on for this many shares, but not for more than this part of the clock.
const MOST_SHARES: u32 = 3;
const MOST_OF_CLOCK: u32 = 3;

/// The time for one move.
#[derive(Clone, Copy)]
pub(super) struct TimeBudget {
    share: Duration,
    /// The time after which the search is stopped.
    pub most: Duration,
}

impl TimeBudget {
    /// The budget of a move that has this `share` of the clock. A player with a time limit of its own keeps to the share.
    pub fn new(share: Duration, clock: GameClock, has_own_limit: bool) -> TimeBudget {
        let most = (share * MOST_SHARES).min(clock.left / MOST_OF_CLOCK).max(share);
        TimeBudget { share, most: if has_own_limit { share } else { most } }
    }

    /// Whether another depth may begin after so many seconds, if the last `steady` depths have kept the best move.
    pub fn allows_depth(self, seconds: f64, steady: usize) -> bool {
        seconds < LAST_START[steady.min(LAST_START.len() - 1)] * self.share.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unsteady_move_gets_more_time_but_never_much_of_the_clock_or_more_than_the_players_own_limit() {
        let seconds = Duration::from_secs;
        let budget = |left, own| TimeBudget::new(seconds(10), GameClock::new(seconds(left), seconds(0)), own);
        assert!(budget(160, false).allows_depth(9.0, 0) && !budget(160, false).allows_depth(9.0, 9));
        let most = [budget(160, false), budget(60, false), budget(13, false), budget(160, true)];
        assert_eq!(most.map(|budget| budget.most), [30, 20, 10, 10].map(seconds));
    }
}
