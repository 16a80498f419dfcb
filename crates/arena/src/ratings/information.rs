//! The information matrix of the ratings: the negative of the log-likelihood's second derivatives.
//!
//! It has an entry only for two players who met, so equations in it are solved by conjugate
//! gradients, each step of which takes time in proportion to those entries.

use nalgebra::DMatrix;

use super::Results;

/// A weighted graph's Laplacian, plus a diagonal.
pub(super) struct Information {
    /// Player `a`'s links are those from `starts[a]` to `starts[a + 1]`.
    starts: Vec<usize>,
    /// For each link: the other player, who has the higher number, in rising order.
    opponents: Vec<u16>,
    weights: Vec<f64>,
    diagonal: Vec<f64>,
    /// Is added to every entry. Games say nothing of a shift of all ratings together, so without a
    /// prior the matrix needs this to have an inverse.
    offset: f64,
}

impl Information {
    /// With a link of no weight between each two players who met.
    pub(super) fn new(results: &Results, players: usize, prior: f64) -> Information {
        let mut orders_of = vec![Vec::new(); players];
        for (order, _) in results.orders() {
            order.iter().for_each(|&(_, player)| orders_of[usize::from(player)].push(order));
        }
        let (mut starts, mut opponents) = (vec![0], Vec::new());
        let mut last_met_by = vec![usize::MAX; players];
        for (player, orders) in orders_of.into_iter().enumerate() {
            for &(_, other) in orders.into_iter().flatten() {
                let index = usize::from(other);
                if index > player && std::mem::replace(&mut last_met_by[index], player) != player {
                    opponents.push(other);
                }
            }
            opponents[starts[player]..].sort_unstable();
            starts.push(opponents.len());
        }
        let offset = if prior > 1e-6 { 0.0 } else { 1.0 / players as f64 };
        let weights = vec![0.0; opponents.len()];
        Information { starts, opponents, weights, diagonal: vec![0.0; players], offset }
    }

    /// Empties the links, and leaves only this diagonal.
    pub(super) fn reset(&mut self, diagonal: Vec<f64>) {
        self.weights.fill(0.0);
        self.diagonal = diagonal;
    }

    /// Adds to what is known of the difference between two players who met.
    pub(super) fn link(&mut self, a: u16, b: u16, weight: f64) {
        let (low, high) = (usize::from(a.min(b)), a.max(b));
        let start = self.starts[low];
        let at = self.opponents[start..self.starts[low + 1]].partition_point(|&other| other < high);
        self.weights[start + at] += weight;
        self.diagonal[usize::from(a)] += weight;
        self.diagonal[usize::from(b)] += weight;
    }

    /// What is known of each player, if the others' ratings are given.
    pub(super) fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    fn links(&self, player: usize) -> impl Iterator<Item = (usize, f64)> {
        let range = self.starts[player]..self.starts[player + 1];
        let opponents = self.opponents[range.clone()].iter().map(|&other| usize::from(other));
        opponents.zip(self.weights[range].iter().copied())
    }

    /// The whole matrix.
    pub(super) fn dense(&self) -> DMatrix<f64> {
        let players = self.diagonal.len();
        let mut matrix = DMatrix::from_element(players, players, self.offset);
        for a in 0..players {
            matrix[(a, a)] += self.diagonal[a];
            for (b, weight) in self.links(a) {
                matrix[(a, b)] -= weight;
                matrix[(b, a)] -= weight;
            }
        }
        matrix
    }

    fn multiply<const N: usize>(&self, vectors: &[[f64; N]], products: &mut [[f64; N]]) {
        let sums = sum(vectors.iter().copied());
        for ((product, vector), diagonal) in products.iter_mut().zip(vectors).zip(&self.diagonal) {
            *product = std::array::from_fn(|lane| diagonal * vector[lane] + self.offset * sums[lane]);
        }
        for (a, own) in vectors.iter().enumerate() {
            let mut product = products[a];
            for (b, weight) in self.links(a) {
                add(&mut product, &[-weight; N], &vectors[b]);
                add(&mut products[b], &[-weight; N], own);
            }
            products[a] = product;
        }
    }

    /// Solves for `N` right-hand sides at once, until each residual has shrunk by the factor
    /// `tolerance`. The diagonal is the preconditioner.
    pub(super) fn solve<const N: usize>(
        &self,
        mut residuals: Vec<[f64; N]>,
        tolerance: f64,
    ) -> Vec<[f64; N]> {
        let players = residuals.len();
        let scales = Vec::from_iter(self.diagonal.iter().map(|known| 1.0 / (known + self.offset)));
        let norms = |residuals: &[[f64; N]]| {
            sum(residuals.iter().zip(&scales).map(|(residual, scale)| residual.map(|it| it * it * scale)))
        };
        let [mut solutions, mut directions, mut products] = [(); 3].map(|()| vec![[0.0; N]; players]);
        let mut norm = norms(&residuals);
        let goal = norm.map(|norm| norm * tolerance * tolerance);
        let mut kept = [0.0; N];
        // Without rounding, it would need at most a step for each player.
        for _ in 0..10 * players + 100 {
            if (0..N).all(|lane| norm[lane] <= goal[lane]) {
                break;
            }
            for ((direction, residual), scale) in directions.iter_mut().zip(&residuals).zip(&scales) {
                *direction =
                    std::array::from_fn(|lane| scale * residual[lane] + kept[lane] * direction[lane]);
            }
            self.multiply(&directions, &mut products);
            let pairs = directions.iter().zip(&products);
            let curvature = sum(pairs.map(|(a, b)| std::array::from_fn(|lane| a[lane] * b[lane])));
            let length = ratios(norm, curvature);
            for player in 0..players {
                add(&mut solutions[player], &length, &directions[player]);
                add(&mut residuals[player], &length.map(|it| -it), &products[player]);
            }
            let next = norms(&residuals);
            kept = ratios(next, norm);
            norm = next;
        }
        solutions
    }
}

fn add<const N: usize>(totals: &mut [f64; N], factors: &[f64; N], terms: &[f64; N]) {
    (0..N).for_each(|lane| totals[lane] += factors[lane] * terms[lane]);
}

/// The sum in each lane.
pub(super) fn sum<const N: usize>(terms: impl Iterator<Item = [f64; N]>) -> [f64; N] {
    terms.fold([0.0; N], |totals, term| std::array::from_fn(|lane| totals[lane] + term[lane]))
}

/// A lane that is solved already has 0 for both, and stays as it is.
fn ratios<const N: usize>(above: [f64; N], below: [f64; N]) -> [f64; N] {
    std::array::from_fn(|lane| if below[lane] > 0.0 { above[lane] / below[lane] } else { 0.0 })
}
