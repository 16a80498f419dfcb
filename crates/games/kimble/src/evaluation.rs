//! `race`: each side's progress in squares, less what it stands to lose, turned into chances to win.

use std::sync::Arc;

use plyforge_core::{Encoding, MAX_SEATS, Result, Seat, Spec};
use plyforge_files::read_weights;
use plyforge_search::{Evaluation, Playable, SharedEvaluation};

use crate::rules::{LAP, attackers, each};
use crate::{ABOUT, Kimble, State};

/// `out` is for having left the base and `home` for being in the goal. `lead` adds to a square's worth
/// by how far along it is. `risk` scales the chance of being captured. `spread` is the lead that
/// makes a side e times as likely to win.
const WEIGHTS: [(&str, f32); 5] =
    [("out", 20.0), ("home", 8.0), ("lead", 0.5), ("risk", 0.6), ("spread", 30.0)];

struct Race([f32; 5]);

impl Playable for Kimble {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        match name {
            None | Some("race") => Ok(Arc::new(Race(read_weights(spec, WEIGHTS)?))),
            Some(name) => Err(ABOUT.unknown_evaluation(name)),
        }
    }
}

impl Race {
    fn progress(&self, game: &Kimble, state: &State, seat: usize) -> f32 {
        let [out, home, lead, risk, _] = self.0;
        let (opponents, entries) = (game.opponents(state, seat), game.entries(state, seat));
        // Those whose turn it is can still step aside.
        let exposure = risk / if seat == state.seat.index() { 12.0 } else { 6.0 };
        let worth = |square: u32| {
            let along = square.min(LAP) as f32;
            let value = out + along * (1.0 + lead * along / LAP as f32);
            if square >= LAP {
                // Deeper in the goal leaves room for the others.
                return value + home + (square - LAP) as f32;
            }
            let is_mine = game.mine && square == 0;
            let threats = if is_mine { 0 } else { attackers(opponents, square) + (entries >> square & 1) };
            value * (1.0 - exposure * threats as f32).max(0.0)
        };
        each(state.pieces[seat]).map(worth).sum()
    }
}

impl Evaluation<Kimble> for Race {
    fn evaluate(&self, game: &Kimble, state: &State, seat: Seat) -> f64 {
        self.evaluate_all(game, state)[seat.index()]
    }

    fn evaluate_all(&self, game: &Kimble, state: &State) -> [f64; MAX_SEATS] {
        let progress: [f32; MAX_SEATS] = std::array::from_fn(|seat| {
            if seat < game.players { self.progress(game, state, seat) } else { f32::MIN }
        });
        let most = progress.into_iter().fold(f32::MIN, f32::max);
        let odds = progress.map(|own| f64::from(((own - most) / self.0[4].max(1e-3)).exp()));
        odds.map(|own| 2.0 * own / odds.iter().sum::<f64>() - 1.0)
    }
}
