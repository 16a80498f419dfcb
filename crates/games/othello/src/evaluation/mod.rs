//! The evaluations. Each is one side's total less the other's.

pub(crate) mod mix;
mod squares;

use std::path::Path;
use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Encoding, Result, Seat, Spec, bail, with_simd};
use plyforge_eval::Contents;
use plyforge_files::read_weights;
use plyforge_search::{Playable, SharedEvaluation, nnue, patterns};

use crate::board::{count, each};
use crate::kernel::Kernel;
use crate::nnue::{KIND, Nnue};
use crate::solver::Discs;
use crate::{ABOUT, Othello, State};

impl Playable for Othello {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    /// The standard game has a kind of network of its own, beside the one that `train` makes.
    fn nnue(&self, file: &[u8]) -> Result<Option<SharedEvaluation<Self>>> {
        let is_own = self.is_standard() && Contents::holds(file, KIND);
        Ok(if is_own { Some(Arc::new(Nnue::read(file)?)) } else { None })
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        // `train` makes pattern tables, so those are what a `model` names unless `eval` says otherwise.
        let usual = match (self.is_standard(), spec.clone().text("model")) {
            (true, None) => "nnue",
            (true, Some(_)) => "patterns",
            (false, _) => "mix",
        };
        let weights = match name.unwrap_or(usual) {
            "nnue" if let Some(path) = spec.text("model") => return nnue::open(self, Path::new(&path)),
            "nnue" if self.is_standard() => return Ok(Nnue::shipped()),
            "nnue" => {
                bail!("a network comes with the standard game only; train one, and give it as model=FILE")
            }
            "patterns" => return Ok(patterns::open(self, spec)?),
            "discs" => Weights::Discs(read_weights(spec, [("disc", 1.0)])?[0]),
            "mobility" => Weights::Mobility(read_weights(spec, [("move", 1.0)])?[0]),
            "squares" => Weights::Squares(Box::new(squares::table(&self.board, spec)?)),
            "mix" => Weights::Mix(read_weights(spec, mix::DEFAULTS)?),
            name => return Err(ABOUT.unknown_evaluation(name)),
        };
        Ok(with_simd!(self.simd, kernel => Arc::new(move |game: &Othello, state: &State, seat: Seat| {
            let for_mover = kernel.run(#[inline(always)] || weights.for_mover(kernel, game, state));
            f64::from(if seat == state.seat { for_mover } else { -for_mover })
        })))
    }
}

enum Weights {
    Discs(f32),
    Mobility(f32),
    Squares(Box<[f32; 64]>),
    Mix(mix::Weights),
}

impl Weights {
    #[inline(always)]
    fn for_mover(&self, kernel: impl Kernel, game: &Othello, state: &State) -> f32 {
        let State { own, other, moves, .. } = *state;
        match self {
            Weights::Discs(weight) => weight * (count(own) - count(other)) as f32,
            Weights::Mobility(weight) => {
                weight * (count(moves) - count(kernel.moves(other, own) & game.board.squares)) as f32
            }
            Weights::Squares(table) => {
                let total = |discs| each(discs).map(|bit| table[bit as usize % 64]).sum::<f32>();
                total(own) - total(other)
            }
            Weights::Mix(weights) => mix::evaluate(kernel, &game.board, weights, Discs { own, other }, moves),
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Position;

    use super::*;
    use crate::tests::game;

    fn for_black(spec: &str, position: &str) -> f64 {
        let (game, mut spec) = (game("size=4"), Spec::parse(spec).unwrap());
        let evaluation = game.evaluation(Some(spec.clone().name()), &mut spec).unwrap();
        evaluation.evaluate(&game, Position::parse(game.clone(), position).unwrap().state(), Seat::FIRST)
    }

    #[test]
    fn each_evaluation_counts_what_it_says_whoever_is_to_move() {
        for position in ["X--- -XO- -OXO ---- X", "X--- -XO- -OXO ---- O"] {
            assert_eq!(for_black("discs", position), 0.0);
            // Black has c1, d2, a3 and b4; White has b1, a2 and c4.
            assert_eq!(for_black("mobility:move=2.5", position), 2.5);
            assert_eq!(for_black("squares", position), 50.0 + 10.0);
            assert_eq!(for_black("squares:corner=7,c=0", position), 7.0);
        }
    }

    #[test]
    fn the_description_gives_the_default_weights() {
        for (defaults, (_, text)) in
            [&mix::DEFAULTS[..], &squares::DEFAULTS[..]].into_iter().zip(&ABOUT.evaluations[2..])
        {
            let listed: Vec<String> =
                defaults.iter().map(|(name, weight)| format!("{name}={weight}")).collect();
            assert!(text.ends_with(&listed.join(", ")), "{text}");
        }
    }
}
