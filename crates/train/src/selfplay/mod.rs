//! Playing the games that are learned from. This is the only part of training a network that is compiled for each game.

mod alphazero;
mod returns;
mod td;

use std::sync::Arc;

use plyforge_core::{InputError, Inputs, Position, Rng, Seat, Turn};
use plyforge_engine::catalogue;
use plyforge_search::net::{
    Model, ModelSignature, Net, NetworkEvaluator, OutcomeProbabilities, Puct, USUAL_TREE, encoding,
};
use plyforge_search::{Limits, Playable, Player, Request};
use rayon::prelude::*;

use self::returns::Step;
use crate::Method;
use crate::examples::Examples;
use crate::learning::{RoundSettings, Unfinished};
use crate::trial::{self, Trial};

/// Games are handed to the threads this many at a time, since each batch has to set up its players.
pub(crate) const GAMES_PER_BATCH: u64 = 4;

/// A game, as training needs it.
pub(crate) trait Subject: Send + Sync {
    fn signature(&self) -> &ModelSignature;
    /// The examples of the games with these numbers, which seed them.
    fn play(
        &self,
        round_settings: &RoundSettings,
        model: &Arc<Model>,
        games: std::ops::Range<u64>,
    ) -> Result<Examples, InputError>;
    /// How the bare network does against a player.
    fn rate(
        &self,
        round_settings: &RoundSettings,
        model: &Arc<Model>,
        opponent: &str,
    ) -> Result<Trial, InputError>;
}

/// Makes a game a [`Subject`].
pub(crate) fn subject<G: Playable>(game: G) -> Result<Box<dyn Subject>, InputError> {
    Ok(Box::new(SelfPlayGames { signature: ModelSignature::of(&game)?, game }))
}

struct SelfPlayGames<G> {
    game: G,
    signature: ModelSignature,
}

impl<G: Playable> Subject for SelfPlayGames<G> {
    fn signature(&self) -> &ModelSignature {
        &self.signature
    }

    fn play(
        &self,
        round_settings: &RoundSettings,
        model: &Arc<Model>,
        games: std::ops::Range<u64>,
    ) -> Result<Examples, InputError> {
        let play_batch = |first: u64| {
            let build =
                |spec: &String| catalogue::player(&round_settings.callbacks.player(spec)?, &self.game, 1);
            let against = round_settings.settings.against.as_ref().map(build);
            let search = Puct::new(NetworkEvaluator::new(self.game.clone(), model.clone()), USUAL_TREE);
            let mut worker = Worker {
                round_settings,
                search,
                opponent: against.transpose()?,
                examples: Examples::default(),
            };
            (first..games.end.min(first + GAMES_PER_BATCH)).try_for_each(|number| worker.play(number))?;
            Ok(worker.examples)
        };
        let batches: Vec<u64> = games.clone().step_by(GAMES_PER_BATCH as usize).collect();
        let batches = batches.into_par_iter().with_max_len(1).map(play_batch);
        Ok(Examples::join(&batches.collect::<Result<Vec<_>, InputError>>()?))
    }

    fn rate(
        &self,
        round_settings: &RoundSettings,
        model: &Arc<Model>,
        opponent: &str,
    ) -> Result<Trial, InputError> {
        let bare = || Ok(Box::new(Net::new(&self.game, model.clone(), Limits::default(), None, 1)) as _);
        trial::rate(&self.game, round_settings, &bare, opponent)
    }
}

/// One thread's players, and the examples of their games.
struct Worker<'a, G: Playable> {
    round_settings: &'a RoundSettings<'a>,
    search: Puct<G>,
    /// Plays every seat but the learner's, if the games are not self-play.
    opponent: Option<Box<dyn Player<G>>>,
    examples: Examples,
}

impl<G: Playable> Worker<'_, G> {
    fn play(&mut self, number: u64) -> Result<(), InputError> {
        let (settings, game) = (self.round_settings.settings, self.search.evaluator.game.clone());
        let (mut position, mut rng) = (Position::new(game.clone()), Rng::stream(settings.seed(), number));
        let (learner, mut request) = (Seat::new(number as usize % game.seats()), Request::default());
        request.watch = self.round_settings.watch.clone();
        position.play_randomly(rng.below(settings.random_plies + 1), &mut rng);
        self.opponent.iter_mut().for_each(|opponent| opponent.new_game(rng.bits()));
        let mut steps = Vec::new();
        let ending = position.play_to_end(&mut rng, |position, seat, rng| {
            if position.moves().len() % 8 == 1 && (self.round_settings.is_over)() {
                return Err(Unfinished::Abandoned);
            }
            if let Some(opponent) = self.opponent.as_mut().filter(|_| seat != learner) {
                return Ok(opponent.choose(position, &request)?.best);
            }
            let (mv, step) = match settings.method {
                Method::AlphaZero => alphazero::choose(&mut self.search, position, settings, rng),
                _ => td::choose(&mut self.search.evaluator, position, settings, rng),
            };
            steps.extend(step);
            Ok(mv)
        });
        let payoffs = match ending {
            Ok(payoffs) => payoffs,
            Err(Unfinished::Abandoned) => return Ok(()),
            Err(Unfinished::Failed(error)) => return Err(error),
        };
        self.examples.games += 1;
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
    ) -> Result<(), InputError> {
        let (NetworkEvaluator { game, model, .. }, mut inputs) =
            (&self.search.evaluator, Inputs(Vec::with_capacity(64)));
        let (encoding, value) = (encoding(game)?, model.outcomes.shown_to(game.viewpoint(state), value));
        let (count, moves) = (
            encoding.symmetries(),
            if shares.is_empty() { Default::default() } else { game.legal_moves(state) },
        );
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

/// What a method does at a turn: its move, and what it has learned there.
type Choice<M> = (M, Option<Step>);
