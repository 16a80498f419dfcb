//! Both colours' clocks: a main time, and then periods that each last for some moves (byo-yomi).

use std::time::Duration;

use plyforge_search::{GameClock, Request};

/// A time, and the moves that it has to last for: 0 for the main time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TimePeriod {
    pub time: Duration,
    pub moves: u32,
}

/// The clocks run by themselves, since a controller need not send `time_left`.
#[derive(Default)]
pub(super) struct Clocks {
    main: Option<TimePeriod>,
    period: Option<TimePeriod>,
    is_unlimited: bool,
    left: [Option<TimePeriod>; 2],
}

impl Clocks {
    pub fn new(main: Duration, period: TimePeriod) -> Clocks {
        let mut clocks = if !period.time.is_zero() && period.moves == 0 {
            // A period for no moves is the protocol's way to say that there is no limit.
            Clocks { is_unlimited: true, ..Clocks::default() }
        } else {
            let [main, period] =
                [TimePeriod { time: main, moves: 0 }, period].map(|it| (!it.time.is_zero()).then_some(it));
            Clocks { main, period, ..Clocks::default() }
        };
        clocks.restart();
        clocks
    }

    /// Gives both colours their whole time.
    pub fn restart(&mut self) {
        self.left = [self.main.or(self.period); 2];
    }

    /// Takes the controller's word for what is left. When the main time is gone, a period begins.
    pub fn correct(&mut self, seat: usize, left: TimePeriod) {
        if left == TimePeriod::default() {
            self.left[seat] = self.period.or(self.main.and(Some(left)));
        } else if !self.is_unlimited {
            self.left[seat] = Some(left);
        }
    }

    /// The limits of this colour's next move.
    pub fn request(&self, seat: usize) -> Request<'static> {
        let mut request = Request::default();
        let clock = |left| GameClock::new(left, Duration::ZERO);
        match (self.left[seat], self.period) {
            (None, _) => {}
            (Some(TimePeriod { time, moves: 0 }), None) => request.clock = Some(clock(time)),
            (Some(TimePeriod { time, moves: 0 }), Some(period)) => {
                request.time = Some(clock(time).budget().max(period.time / period.moves));
            }
            (Some(TimePeriod { time, moves }), _) => request.time = Some(time / moves),
        }
        request
    }

    /// Counts a move that took this long.
    pub fn charge(&mut self, seat: usize, mut spent: Duration) {
        let Some(mut left) = self.left[seat] else { return };
        if let Some(period) = self.period
            && left.moves == 0
            && spent >= left.time
        {
            (spent, left) = (spent - left.time, period);
        }
        self.left[seat] = Some(match left.moves {
            1 => self.period.unwrap_or(left),
            moves => TimePeriod { time: left.time.saturating_sub(spent), moves: moves.saturating_sub(1) },
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn time_period(seconds: u32, moves: u32) -> TimePeriod {
        TimePeriod { time: seconds * SECOND, moves }
    }

    #[test]
    fn periods_follow_the_main_time_and_each_other() {
        let mut clocks = Clocks::new(3 * SECOND, time_period(10, 2));
        assert_eq!(clocks.request(0).time, Some(5 * SECOND));
        clocks.charge(0, 5 * SECOND);
        assert_eq!(clocks.request(0).time, Some(8 * SECOND));
        clocks.charge(0, SECOND);
        assert_eq!(clocks.left, [Some(time_period(10, 2)), Some(time_period(3, 0))]);
    }

    #[test]
    fn no_main_time_left_is_a_period_if_there_is_one() {
        for (period, left) in
            [(time_period(10, 1), time_period(10, 1)), (time_period(0, 0), time_period(0, 0))]
        {
            let mut clocks = Clocks::new(60 * SECOND, period);
            clocks.correct(1, time_period(0, 0));
            assert_eq!(clocks.left[1], Some(left));
        }
    }

    #[test]
    fn a_game_without_limits_is_not_hurried_by_the_time_that_is_left() {
        for (period, left) in [(time_period(1, 0), time_period(1, 0)), (time_period(0, 0), time_period(0, 0))]
        {
            let mut clocks = Clocks::new(Duration::ZERO, period);
            clocks.correct(0, left);
            assert_eq!((clocks.request(0).time, clocks.request(0).clock), (None, None));
        }
    }

    #[test]
    fn a_new_game_has_the_whole_time_again() {
        let mut clocks = Clocks::new(60 * SECOND, time_period(0, 0));
        let left = |clocks: &Clocks| clocks.request(0).clock.unwrap().left;
        clocks.charge(0, 59 * SECOND);
        assert_eq!(left(&clocks), SECOND);
        clocks.restart();
        assert_eq!(left(&clocks), 60 * SECOND);
    }
}
