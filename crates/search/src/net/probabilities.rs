//! How a game is expected to end: a chance for each outcome, which gives a value for each seat.

use std::ops::{Add, Mul, Sub};

use plyforge_core::{MAX_SEATS, Payoffs, Seat};
use plyforge_eval::MAX_OUTCOMES;

/// A chance for each of a game's [`Outcomes`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OutcomeProbabilities(pub [f32; MAX_OUTCOMES]);

impl Add for OutcomeProbabilities {
    type Output = OutcomeProbabilities;

    #[inline]
    fn add(self, other: OutcomeProbabilities) -> OutcomeProbabilities {
        OutcomeProbabilities(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Sub for OutcomeProbabilities {
    type Output = OutcomeProbabilities;

    #[inline]
    fn sub(self, other: OutcomeProbabilities) -> OutcomeProbabilities {
        self + other * -1.0
    }
}

impl Mul<f32> for OutcomeProbabilities {
    type Output = OutcomeProbabilities;

    #[inline]
    fn mul(self, factor: f32) -> OutcomeProbabilities {
        OutcomeProbabilities(self.0.map(|chance| chance * factor))
    }
}

/// The ways in which a game can end. A network lists them as if its viewpoint were the first seat.
#[derive(Clone, Debug)]
pub struct Outcomes {
    endings: Vec<Payoffs>,
    /// For each seat, its payoff in each outcome.
    payoffs: [[f32; MAX_OUTCOMES]; MAX_SEATS],
    /// For each viewpoint, where a network lists each outcome.
    listed: [[usize; MAX_OUTCOMES]; MAX_SEATS],
}

impl Outcomes {
    /// These endings, or else a win for each seat and a draw.
    pub fn new(endings: Option<Vec<Payoffs>>, seats: usize) -> Outcomes {
        let wins = (0..seats).map(|seat| Payoffs::win(Seat::new(seat), seats));
        let endings = endings.unwrap_or_else(|| wins.chain([Payoffs::draw(seats)]).collect());
        let payoff = |seat: usize, index: usize| {
            endings.get(index).map_or(0.0, |ending| ending[Seat::new(seat)] as f32)
        };
        let listed = |viewpoint: usize, index: usize| {
            let is_seen_as = |seen: &usize| {
                (0..seats).all(|later| payoff(later, *seen) == payoff((viewpoint + later) % seats, index))
            };
            if index < endings.len() { (0..endings.len()).find(is_seen_as).unwrap_or(index) } else { index }
        };
        Outcomes {
            payoffs: std::array::from_fn(|seat| std::array::from_fn(|index| payoff(seat, index))),
            listed: std::array::from_fn(|seat| std::array::from_fn(|index| listed(seat, index))),
            endings,
        }
    }

    /// Their number.
    pub fn count(&self) -> usize {
        self.endings.len()
    }

    /// The prediction of a game that has ended with these payoffs.
    #[inline]
    pub fn certain(&self, payoffs: Payoffs) -> OutcomeProbabilities {
        OutcomeProbabilities(std::array::from_fn(|index| {
            f32::from(self.endings.get(index) == Some(&payoffs))
        }))
    }

    /// A seat's expected payoff.
    #[inline]
    pub fn worth(&self, probabilities: OutcomeProbabilities, seat: Seat) -> f32 {
        probabilities.0.iter().zip(self.payoffs[seat.index()]).map(|(chance, payoff)| chance * payoff).sum()
    }

    /// The prediction that a network's answer means.
    #[inline]
    pub fn seen_by(&self, viewpoint: Seat, chances: [f32; MAX_OUTCOMES]) -> OutcomeProbabilities {
        OutcomeProbabilities(self.listed[viewpoint.index()].map(|index| chances[index]))
    }

    /// The answer that a network should give for a prediction.
    pub fn shown_to(&self, viewpoint: Seat, probabilities: OutcomeProbabilities) -> [f32; MAX_OUTCOMES] {
        let mut chances = [0.0; MAX_OUTCOMES];
        for (index, chance) in self.listed[viewpoint.index()].into_iter().zip(probabilities.0) {
            chances[index] = chance;
        }
        chances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_counts_seats_from_its_viewpoint() {
        let (outcomes, viewpoint) = (Outcomes::new(None, 3), Seat::new(2));
        let chances = [0.5, 0.25, 0.125, 0.125, 0.0, 0.0, 0.0, 0.0];
        let probabilities = outcomes.seen_by(viewpoint, chances);
        assert_eq!(probabilities.0[..4], [0.25, 0.125, 0.5, 0.125]);
        assert_eq!(
            (outcomes.shown_to(viewpoint, probabilities), outcomes.worth(probabilities, viewpoint)),
            (chances, 0.125)
        );
    }
}
