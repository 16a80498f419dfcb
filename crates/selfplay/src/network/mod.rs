//! Playing the games that a network learns from.

mod alphazero;
mod returns;
mod td;
mod teacher;

use std::ops::Range;
use std::sync::Arc;

use plyforge_core::{InputError, Inputs, Position, Result, Rng, Seat, Turn};
use plyforge_search::net::{Model, Net, NetworkEvaluator, OutcomeProbabilities, Puct, USUAL_TREE, encoding};
use plyforge_search::{AnyPlayer, AnyPosition, Limits, Playable, Request};
use rayon::prelude::*;

use crate::Method;
use crate::examples::Examples;
use crate::learning::{Round, Unfinished};

/// Games are handed to the threads this many at a time, since each batch has to set up its players.
pub const GAMES_PER_BATCH: u64 = 4;

/// A game, as the training of a network needs it.
pub trait NetworkGames: Send + Sync {
    /// The examples of the games with these numbers, which seed them.
    fn play_games(&self, round: &Round, model: &Arc<Model>, games: Range<u64>) -> Result<Examples>;

    /// The player that asks the network and does not search.
    fn bare_player(&self, model: Arc<Model>) -> AnyPlayer;
}

impl<G: Playable> NetworkGames for G {
    fn play_games(&self, round: &Round, model: &Arc<Model>, games: Range<u64>) -> Result<Examples> {
        let play_batch = |first: u64| {
            let other_player = round.other_player.map(|make| make()).transpose()?;
            let search = Puct::new(NetworkEvaluator::new(self.clone(), model.clone()), USUAL_TREE);
            let mut worker = Worker { round, search, other_player, examples: Examples::default() };
            (first..games.end.min(first + GAMES_PER_BATCH)).try_for_each(|number| worker.play(number))?;
            Ok(worker.examples)
        };
        let batches: Vec<u64> = games.clone().step_by(GAMES_PER_BATCH as usize).collect();
        let batches = batches.into_par_iter().with_max_len(1).map(play_batch);
        Ok(Examples::join(&batches.collect::<Result<Vec<_>>>()?))
    }

    fn bare_player(&self, model: Arc<Model>) -> AnyPlayer {
        AnyPlayer::erase(self, "net", Box::new(Net::new(self, model, Limits::default(), None, 1)))
    }
}

/// One thread's players, and the examples of their games.
struct Worker<'a, G: Playable> {
    round: &'a Round<'a>,
    search: Puct<G>,
    /// Scores the learner's moves if it is a teacher, and otherwise plays every other seat.
    other_player: Option<AnyPlayer>,
    examples: Examples,
}

impl<G: Playable> Worker<'_, G> {
    fn play(&mut self, number: u64) -> Result<()> {
        let (settings, game) = (self.round.settings, self.search.evaluator.game.clone());
        let mut position = AnyPosition::erase(Position::new(game.clone()));
        let mut rng = Rng::stream(settings.seed(), number);
        let (learner, mut request) = (Seat::new(number as usize % game.seats()), Request::default());
        request.watch = self.round.watch.clone();
        position.play_randomly(rng.below(settings.random_plies + 1), &mut rng);
        self.other_player.iter_mut().for_each(|player| player.new_game(rng.bits()));
        let (mut steps, mut taught) = (Vec::new(), Vec::new());
        let ending = position.play_to_end(&mut rng, |position, seat, rng| {
            if position.plies() % 8 == 1 && (self.round.is_over)() {
                return Err(Unfinished::Abandoned);
            }
            match &mut self.other_player {
                Some(teacher) if settings.teacher.is_some() => {
                    // A forced move teaches nothing about choosing, so few of them are kept.
                    let is_kept = position.count_moves() > 1 || rng.below(8) == 0;
                    if is_kept {
                        let evaluator = &self.search.evaluator;
                        taught.extend(teacher::targets(evaluator, teacher, position, &request.watch)?);
                    }
                }
                Some(opponent) if seat != learner => {
                    return Ok(opponent.play(position, &request).map(drop).map_err(InputError::from)?);
                }
                _ => {}
            }
            let position = position.typed_mut()?;
            let (mv, step) = match settings.method {
                Method::AlphaZero => alphazero::choose(&mut self.search, position, settings, rng),
                _ => td::choose(&mut self.search.evaluator, position, settings, rng),
            };
            steps.extend(step);
            position.play(mv);
            Ok(())
        });
        let Some(payoffs) = Unfinished::unless_abandoned(ending)? else { return Ok(()) };
        let position = position.typed::<G>()?;
        self.examples.games += 1;
        if settings.teacher.is_some() {
            return taught
                .into_iter()
                .try_for_each(|(state, target)| self.add(&state, target, &[], &mut rng));
        }
        let lambda = settings.lambda_of(number);
        let result = self.search.evaluator.ending(payoffs);
        for (step, targets) in steps.iter().zip(returns::targets(&steps, result, lambda)) {
            let [before, after] = [step.ply, step.ply + 1].map(|ply| &position.states()[ply]);
            match (settings.method, game.turn(after)) {
                (Method::Td, Turn::Over(_)) => {}
                (Method::Td, _) => self.add(after, targets.next, &[], &mut rng)?,
                (_, turn) => {
                    self.add(before, targets.before, &step.shares, &mut rng)?;
                    if turn == Turn::Chance {
                        self.add(after, targets.after, &[], &mut rng)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds two of a state's images, or the state itself if it has no other.
    fn add(
        &mut self,
        state: &G::State,
        value: OutcomeProbabilities,
        shares: &[f32],
        rng: &mut Rng,
    ) -> Result<()> {
        let (NetworkEvaluator { game, model, .. }, mut inputs) =
            (&self.search.evaluator, Inputs(Vec::with_capacity(64)));
        let (encoding, value) = (encoding(game)?, model.outcomes.shown_to(game.viewpoint(state), value));
        let count = encoding.symmetries();
        let moves = if shares.is_empty() { Default::default() } else { game.legal_moves(state) };
        for symmetry in (rng.below(count)..).take(count.min(2)).map(|symmetry| symmetry % count) {
            let image = encoding.map_state(state, symmetry);
            let action =
                |&mv| encoding.action(&image, encoding.map_move(mv, symmetry)) % model.network.actions();
            inputs.0.clear();
            encoding.encode(&image, &mut inputs);
            self.examples.push(&inputs, value, moves.iter().map(action).zip(shares.iter().copied()));
        }
        Ok(())
    }
}
