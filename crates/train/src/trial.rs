//! Rating a checkpoint: its player in one seat, and a fixed opponent in all the others.

use std::collections::HashSet;

use plyforge_core::elo::{ELO, Z};
use plyforge_core::{Result, Rng, Seat, mix};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::Request;
use plyforge_selfplay::{MakePlayer, Round};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Sets these games' random numbers apart from those that are learned from.
const STREAM: u64 = 0x7472_6961_6c73_0000;
/// The games that one set of players plays.
const GAMES_PER_BATCH: u64 = 24;

/// How a checkpoint did against an opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The opponent's name, which is its spec unless it has one.
    pub opponent: String,
    /// The games played.
    pub games: u64,
    /// Its share of first places, with shared ones split.
    pub score: f64,
    /// The lower end of Wilson's 95% interval for that, from the games that differ.
    pub score_low: f64,
    /// The upper end.
    pub score_high: f64,
    /// Its lead on the Elo scale, after half a win and half a loss are added to keep it finite.
    pub elo: f64,
}

impl Trial {
    /// Repeated games say nothing new, so the interval is that of as many games as are `distinct`.
    fn new(opponent: &str, shares: &[f64], distinct: usize, seats: usize) -> Trial {
        let (games, spread) = (distinct as f64, Z * Z);
        let wins = shares.iter().sum::<f64>() * (games / shares.len().max(1) as f64);
        let score = wins / games.max(1.0);
        let half = (spread * (wins * (1.0 - score) + spread / 4.0)).sqrt();
        let [score_low, score_high] =
            [-half, half].map(|side| ((wins + spread / 2.0 + side) / (games + spread)).clamp(0.0, 1.0));
        let elo = ELO * ((wins + 0.5) / (games - wins + 0.5) * (seats - 1) as f64).ln();
        Trial { opponent: opponent.to_owned(), games: shares.len() as u64, score, score_low, score_high, elo }
    }
}

/// Every checkpoint meets the same openings and rolls, from each seat in turn. `own` makes its player.
pub(crate) fn rate(game: &AnyGame, round: &Round, own: &MakePlayer, opponent: &PlayerSpec) -> Result<Trial> {
    let (seats, trials) = (game.seats() as u64, round.settings.trials);
    let play_batch = |batch: u64| {
        let mut players = [game.build(opponent, 1)?, own()?];
        let (mut played, request) = (Vec::new(), Request::watched(round.watch));
        for number in (batch * GAMES_PER_BATCH..trials.min((batch + 1) * GAMES_PER_BATCH))
            .take_while(|_| !(round.is_over)())
        {
            let (mut position, own) = (game.start(), Seat::new((number % seats) as usize));
            let mut rng = Rng::stream(round.settings.seed() ^ STREAM, number / seats);
            if !position.has_chance() {
                position.play_randomly(game.plugin.opening_plies as usize, &mut rng);
            }
            players.iter_mut().for_each(|player| player.new_game(rng.bits()));
            let payoffs = position.play_to_end(&mut rng, |position, seat, _| {
                players[usize::from(seat == own)].play(position, &request).map(drop)
            })?;
            let mut fingerprint = mix(1 + number % seats);
            position.visit_indices(&mut |index, _| fingerprint = mix(fingerprint ^ index as u64));
            played.push((payoffs.share(own), fingerprint));
        }
        Ok(played)
    };
    let batches =
        (0..trials.div_ceil(GAMES_PER_BATCH)).into_par_iter().map(play_batch).collect::<Result<Vec<_>>>()?;
    let (shares, fingerprints): (Vec<f64>, HashSet<u64>) = batches.into_iter().flatten().unzip();
    Ok(Trial::new(opponent.name(), &shares, fingerprints.len(), game.seats()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_share_is_no_lead_and_a_clean_sweep_has_an_honest_interval() {
        let even = Trial::new("x", &[1.0, 0.0, 0.0, 0.0].repeat(2500), 10_000, 4);
        assert!(
            even.elo.abs() < 0.1
                && (even.score_high - 0.2586).abs() < 1e-4
                && (even.score_low - 0.2416).abs() < 1e-4
        );
        let repeated = Trial::new("x", &[1.0; 1000], 2, 2);
        assert!(repeated.score == 1.0 && repeated.score_low < 0.5, "{repeated:?}");
        let sweep = Trial::new("x", &[1.0; 10], 10, 2);
        assert!(sweep.elo.is_finite() && (sweep.score_low - 0.7225).abs() < 1e-3 && sweep.score_high > 0.999);
    }
}
