//! Rows of a network's weights while they are fitted, by Adam with weight decay (Loshchilov and Hutter, 2019).

use plyforge_core::Rng;

/// The share of the rate by which each weight shrinks in a step.
const DECAY: f32 = 0.02;
/// How much of Adam's two means each step renews.
const RENEWAL: [f32; 2] = [0.1, 0.002];
/// Adam begins afresh at each start, and takes this many steps to reach its rate.
const WARM_UP: f32 = 500.0;

/// A row of weights, or a sum of rows. Its width is a multiple of 16.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Reals<const WIDTH: usize>(pub [f32; WIDTH]);

impl<const WIDTH: usize> Reals<WIDTH> {
    /// Nothing but zeros.
    pub const ZERO: Self = Reals([0.0; _]);

    /// Weights that are spread evenly over a range of this length around 0.
    pub fn random(spread: f32, rng: &mut Rng) -> Self {
        Reals(std::array::from_fn(|_| spread * (rng.unit() as f32 - 0.5)))
    }

    /// The row of whole numbers in which `one` stands for 1.
    pub fn from_whole(row: [i16; WIDTH], one: f32) -> Self {
        Reals(row.map(|weight| f32::from(weight) / one))
    }

    /// The nearest such row.
    pub fn to_whole(&self, one: f32) -> [i16; WIDTH] {
        self.0.map(|weight| (weight * one + 0.5f32.copysign(weight)) as i16)
    }

    /// Adds a multiple of another row.
    #[inline(always)]
    pub fn add(&mut self, row: &Self, factor: f32) {
        for unit in 0..WIDTH {
            self.0[unit] += factor * row.0[unit];
        }
    }

    /// Clips these sums to lie between 0 and 1, and gives the weighted total of their squares.
    #[inline(always)]
    pub fn clip_and_weigh(&mut self, output: &Self) -> f32 {
        // Several totals can be kept in a vector, where one would have to be added up in order.
        let mut totals = [0.0; 16];
        for (sums, weights) in self.0.as_chunks_mut::<16>().0.iter_mut().zip(output.0.as_chunks::<16>().0) {
            for unit in 0..16 {
                sums[unit] = sums[unit].clamp(0.0, 1.0);
                totals[unit] += sums[unit] * sums[unit] * weights[unit];
            }
        }
        totals.iter().sum()
    }
}

/// A row of weights, with what Adam knows of it.
#[derive(Clone, Copy)]
pub struct AdamRow<const WIDTH: usize> {
    /// The weights.
    pub weights: Reals<WIDTH>,
    /// The sum over the batch so far. It points down the loss.
    pub gradient: Reals<WIDTH>,
    /// The means of the gradients, and of their squares.
    means: Reals<WIDTH>,
    squares: Reals<WIDTH>,
}

impl<const WIDTH: usize> AdamRow<WIDTH> {
    /// A row that has taken no step.
    pub fn new(weights: Reals<WIDTH>) -> Self {
        AdamRow { weights, gradient: Reals::ZERO, means: Reals::ZERO, squares: Reals::ZERO }
    }

    /// The rate for the step after so many others.
    #[inline(always)]
    pub fn warmed_up(rate: f32, steps: u64) -> f32 {
        rate * (steps as f32 / WARM_UP).min(1.0)
    }

    /// Adds to the gradient of the row that [weighed](Reals::clip_and_weigh) these sums, and gives that of the sums.
    #[inline(always)]
    pub fn learn_as_output(&mut self, clipped: &Reals<WIDTH>, error: f32) -> Reals<WIDTH> {
        let mut slopes = Reals::ZERO;
        for unit in 0..WIDTH {
            let sum = clipped.0[unit];
            slopes.0[unit] = if sum < 1.0 { 2.0 * sum * self.weights.0[unit] * error } else { 0.0 };
            self.gradient.0[unit] += error * sum * sum;
        }
        slopes
    }

    /// Ends a batch with a step, which takes no weight beyond `largest`.
    #[inline(always)]
    pub fn step(&mut self, rate: f32, largest: f32) {
        let AdamRow { weights, gradient, means, squares } = self;
        for unit in 0..WIDTH {
            // The small addition keeps an unused row's means from becoming subnormal, which would be slow.
            let gradient = std::mem::take(&mut gradient.0[unit]) + 1e-12;
            means.0[unit] += RENEWAL[0] * (gradient - means.0[unit]);
            squares.0[unit] += RENEWAL[1] * (gradient * gradient - squares.0[unit]);
            let change = means.0[unit] / (squares.0[unit] + 1e-8).sqrt() - DECAY * weights.0[unit];
            weights.0[unit] = (weights.0[unit] + rate * change).clamp(-largest, largest);
        }
    }
}
