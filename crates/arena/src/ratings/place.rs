//! One place of a finishing order, which one player takes or several share.
//!
//! The next finisher is drawn from a *field*: those of the place who are not drawn yet, and
//! everybody behind it. The latter are in every field, so here they count as one player, *the rest*.

/// A larger tie has too many orders to count, and its rotations stand for them.
pub(super) const LARGEST_EXACT_TIE: usize = 8;
/// In a large tie nobody is taken to be weaker than the strongest by more than this, in log-odds,
/// so that the square of a field's strength is not rounded to 0.
const WIDEST_GAP: f64 = 300.0;

/// Sums over a place's fields, each by its weight. The players are numbered from 0, and the rest come last.
#[derive(Default)]
pub(super) struct Place {
    /// Of the logarithm of the field's strength.
    pub log_strength: f64,
    /// Of each one's chance of being drawn.
    pub chances: Vec<f64>,
    products: Vec<f64>,
    field: Vec<(usize, f64)>,
}

impl Place {
    /// The sum of the product of two chances, for `a < b` or for the rest with itself.
    pub(super) fn product(&self, a: usize, b: usize) -> f64 {
        self.products[a * self.chances.len() + b]
    }

    /// Takes the sums for these strengths, in log-odds. The last is that of the rest, and may be minus infinity.
    pub(super) fn set(&mut self, strengths: &[f64]) {
        self.log_strength = 0.0;
        self.chances.clear();
        self.chances.resize(strengths.len(), 0.0);
        self.products.clear();
        self.products.resize(strengths.len().pow(2), 0.0);
        if strengths.len() - 1 <= LARGEST_EXACT_TIE {
            self.add_subsets(strengths);
        } else {
            self.add_arcs(strengths);
        }
    }

    /// In all the orders of a tie, each subset of it is a field, and those of one size equally often.
    fn add_subsets(&mut self, strengths: &[f64]) {
        let size = strengths.len() - 1;
        for subset in 1..1u32 << size {
            let weight: f64 = (0..subset.count_ones())
                .map(|taken| f64::from(taken + 1) / f64::from(size as u32 - taken))
                .product();
            let members = || (0..size).filter(|at| subset >> at & 1 == 1).chain([size]);
            let top = members().map(|at| strengths[at]).fold(f64::MIN, f64::max);
            self.field.clear();
            self.field.extend(members().map(|at| (at, (strengths[at] - top).exp())));
            let total: f64 = self.field.iter().map(|member| member.1).sum();
            self.log_strength += weight * (top + total.ln());
            for &(a, own) in &self.field {
                self.chances[a] += weight * own / total;
                for &(b, other) in &self.field {
                    self.products[a * (size + 1) + b] += weight * own * other / (total * total);
                }
            }
        }
    }

    /// In the rotations of a tie, each arc of its circle is a field once. The arcs that begin at
    /// one player and hold two others are those that reach the farther, so running sums serve all pairs.
    fn add_arcs(&mut self, strengths: &[f64]) {
        let size = strengths.len() - 1;
        let top = strengths.iter().copied().fold(f64::MIN, f64::max);
        let mut odds = Vec::from_iter(strengths[..size].iter().map(|it| (it - top).max(-WIDEST_GAP).exp()));
        let (rest, weight) = ((strengths[size] - top).exp(), 1.0 / size as f64);
        // In row `last` and column `first`: the sum of 1 / strength² over the arcs from `first` that reach `last`.
        let mut reaching = vec![0.0; size * size];
        let mut totals = vec![0.0; size];
        for first in 0..size {
            let arc = || (first..size).chain(0..first);
            let mut total = rest;
            for last in arc() {
                total += odds[last];
                totals[last] = total;
                self.log_strength += weight * (top + total.ln());
            }
            let (mut inverses, mut squares) = (0.0, 0.0);
            for last in arc().rev() {
                inverses += weight / totals[last];
                squares += weight / totals[last].powi(2);
                self.chances[last] += odds[last] * inverses;
                reaching[last * size + first] = squares;
            }
            self.chances[size] += rest * inverses;
            self.products[size * (size + 1) + size] += rest * rest * squares;
        }
        odds.push(rest);
        for (farther, reaching) in reaching.chunks(size).enumerate() {
            let mut add = |other: usize, squares: f64| {
                let at = other.min(farther) * (size + 1) + other.max(farther);
                self.products[at] += odds[other] * odds[farther] * squares;
            };
            // An arc passes `nearer` on its way if it begins after `farther`, and no later than `nearer`.
            let mut squares = 0.0;
            for nearer in (farther + 1..size).chain(0..farther) {
                squares += reaching[nearer];
                add(nearer, squares);
            }
            add(size, squares + reaching[farther]);
        }
    }
}
