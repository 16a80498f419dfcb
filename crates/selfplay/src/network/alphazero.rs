//! AlphaZero (Silver and others, 2018): search with the network, and teach it what the search found.

use plyforge_core::{Position, Rng};
use plyforge_search::Playable;
use plyforge_search::net::{Puct, Shares};

use super::returns::{Choice, Step};
use crate::Settings;

/// The policy is flattened by this power before it is improved, so that no move dies out for good
/// (Wu, "Accelerating Self-Play Learning in Go", 2019).
const FLATTENING: f32 = 0.8;
/// The part of the root's shares that is dealt out by chance.
const NOISE: f32 = 0.25;

fn normalised(weights: impl Iterator<Item = f32>) -> Shares {
    let weights: Shares = weights.collect();
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}

/// A forced move teaches nothing, and is not searched.
pub(super) fn choose<G: Playable>(
    search: &mut Puct<G>,
    position: &Position<G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Choice<G::Move> {
    let moves = position.legal_moves();
    if let [only] = moves[..] {
        return (only, None);
    }
    search.begin(position, rng, |shares, rng| {
        // Exponential weights give Dirichlet noise.
        let noise = normalised(shares.iter().map(|_| -(1.0 - rng.unit()).ln() as f32));
        let flat = normalised(shares.iter().map(|share| share.powf(FLATTENING)));
        (0..shares.len())
            .for_each(|index| shares[index] = (1.0 - NOISE) * flat[index] + NOISE * noise[index]);
    });
    // Where the simulations allow it, every move is tried once.
    let tries = if 3 * moves.len() <= settings.sims as usize { moves.len() } else { 0 };
    (0..settings.sims as usize).for_each(|count| search.simulate((count < tries).then_some(count)));

    let branches = search.branches();
    let shares = search.improved(&normalised(branches.iter().map(|branch| branch.prior.powf(FLATTENING))));
    let tried = || (0..moves.len()).filter(|&index| branches[index].visits > 0);
    let best = tried().max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
    let mut left = rng.unit() as f32;
    let drawn = tried().find(|&index| {
        left -= shares[index];
        left < 0.0
    });
    let made = match drawn {
        Some(drawn) if rng.unit() < settings.explore => drawn,
        _ => best,
    };
    let step = Step {
        ply: position.moves().len(),
        best: branches[best].probabilities,
        made: branches[made].probabilities,
        shares,
    };
    (moves[made], Some(step))
}
