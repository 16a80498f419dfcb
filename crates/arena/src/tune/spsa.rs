//! Simultaneous perturbation stochastic approximation (J. C. Spall, 1992).
//!
//! Each iteration moves every parameter up or down at random, and plays a pair of games between that player and the
//! one with the opposite changes. The parameters then take a small step towards the winner. The perturbations and
//! the steps shrink as the run goes on, and are given by their final sizes, as is the custom among chess engines.

use plyforge_core::Rng;

use super::parameter::Parameter;

/// Spall's exponents for the decay of the steps and of the perturbations.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// His stability constant as a share of the run. It keeps the first steps small.
const STABILITY: f64 = 0.1;
/// Sets these random numbers apart from the games'.
const STREAM: u64 = 0x7370_7361;

/// The plan of a run. Iterations count from 0.
#[derive(Clone, Copy)]
pub(super) struct Spsa<'a> {
    pub parameters: &'a [Parameter],
    pub iterations: u64,
    /// In the last iteration, a lead of one game moves a parameter by this share of its perturbation.
    pub rate: f64,
    pub seed: u64,
}

impl Spsa<'_> {
    /// The rate at which luck alone moves a parameter by about one perturbation in the whole run.
    pub(super) fn usual_rate(iterations: u64) -> f64 {
        0.5 / (iterations as f64).sqrt()
    }

    /// Each parameter with its signed perturbation, and the dither that rounds it.
    fn perturbations(&self, iteration: u64) -> impl Iterator<Item = (&Parameter, f64, f64)> {
        let mut rng = Rng::stream(self.seed ^ STREAM, iteration);
        let decay = (self.iterations as f64 / (iteration + 1) as f64).powf(GAMMA);
        self.parameters.iter().map(move |parameter| {
            let sign = if rng.below(2) == 0 { 1.0 } else { -1.0 };
            (parameter, sign * parameter.perturbation * decay, rng.unit())
        })
    }

    /// The values of an iteration's two players, on either side of `centre`.
    pub(super) fn candidates(&self, iteration: u64, centre: &[f64]) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|side| {
            let perturbations = self.perturbations(iteration).zip(centre);
            perturbations
                .map(|((parameter, offset, dither), value)| parameter.round(value + side * offset, dither))
                .collect()
        })
    }

    /// Takes an iteration's step. `lead` is the first candidate's wins less its losses.
    pub(super) fn update(&self, iteration: u64, lead: f64, values: &mut [f64]) {
        let (stability, last) = (STABILITY * self.iterations as f64, self.iterations as f64);
        let decay = ((stability + last) / (stability + (iteration + 1) as f64)).powf(ALPHA);
        for ((parameter, offset, _), value) in self.perturbations(iteration).zip(values) {
            let gain = self.rate * parameter.perturbation.powi(2) * decay;
            *value = parameter.clamp(*value + gain * lead / offset);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_iteration_has_the_final_perturbation_and_rate_and_the_first_has_more() {
        let parameters = &[Parameter::parse("x=50.0:0..100:4").unwrap()];
        let spsa = Spsa { parameters, iterations: 1000, rate: 0.01, seed: 1 };
        let sizes = |iteration| {
            let ([first, second], mut values) = (spsa.candidates(iteration, &[50.0]), [50.0]);
            spsa.update(iteration, 2.0, &mut values);
            assert!((first[0] + second[0] - 100.0).abs() < 1e-9 && (values[0] > 50.0) == (first[0] > 50.0));
            [(first[0] - 50.0).abs(), (values[0] - 50.0).abs()]
        };
        let ([perturbation, step], [first_perturbation, first_step]) = (sizes(999), sizes(0));
        assert!(perturbation == 4.0 && (step - 0.08).abs() < 1e-9);
        assert!((first_perturbation - 8.04).abs() < 0.01 && (first_step - 0.168).abs() < 0.001);
    }
}
