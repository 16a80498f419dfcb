//! Playing the games that are learned from. This is the only part of training a network that is compiled for each game.

mod alphazero;
mod returns;
mod td;

use std::sync::Arc;

use plyforge_core::{InputError, Inputs, Position, Rng, Seat, Turn};
use plyforge_engine::catalogue;
use plyforge_search::net::{Judge, Model, Net, Outlook, Puct, Socket, USUAL_TREE, encoding};
use plyforge_search::{Limits, Playable, Player, Request};
use rayon::prelude::*;

use self::returns::Step;
use crate::Method;
use crate::examples::Examples;
use crate::learning::Lesson;
use crate::trial::{self, Trial};

/// Games are handed to the threads this many at a time, since each lot has to set up its players.
pub(crate) const LOT: u64 = 4;

/// A game, as training needs it.
pub(crate) trait Subject: Send + Sync {
    fn socket(&self) -> &Socket;
    /// The examples of the games with these numbers, which seed them.
    fn play(
        &self,
        lesson: &Lesson,
        model: &Arc<Model>,
        games: std::ops::Range<u64>,
    ) -> Result<Examples, InputError>;
    /// How the bare network does against a player.
    fn rate(&self, lesson: &Lesson, model: &Arc<Model>, opponent: &str) -> Result<Trial, InputError>;
}

/// Makes a game a [`Subject`].
pub(crate) fn subject<G: Playable>(game: G) -> Result<Box<dyn Subject>, InputError> {
    Ok(Box::new(Course { socket: Socket::of(&game)?, game }))
}

struct Course<G> {
    game: G,
    socket: Socket,
}

impl<G: Playable> Subject for Course<G> {
    fn socket(&self) -> &Socket {
        &self.socket
    }

    fn play(
        &self,
        lesson: &Lesson,
        model: &Arc<Model>,
        games: std::ops::Range<u64>,
    ) -> Result<Examples, InputError> {
        let play_lot = |first: u64| {
            let build = |spec: &String| catalogue::player(&lesson.guests.player(spec)?, &self.game, 1);
            let against = lesson.settings.against.as_ref().map(build);
            let search = Puct::new(Judge::new(self.game.clone(), model.clone()), USUAL_TREE);
            let mut table =
                Table { lesson, search, opponent: against.transpose()?, examples: Examples::default() };
            (first..games.end.min(first + LOT)).try_for_each(|number| table.play(number))?;
            Ok(table.examples)
        };
        let lots: Vec<u64> = games.clone().step_by(LOT as usize).collect();
        let lots = lots.into_par_iter().with_max_len(1).map(play_lot);
        Ok(Examples::join(&lots.collect::<Result<Vec<_>, InputError>>()?))
    }

    fn rate(&self, lesson: &Lesson, model: &Arc<Model>, opponent: &str) -> Result<Trial, InputError> {
        let bare = || Ok(Box::new(Net::new(&self.game, model.clone(), Limits::default(), None, 1)) as _);
        trial::rate(&self.game, lesson, &bare, opponent)
    }
}

/// One thread's players, and the examples of their games.
struct Table<'a, G: Playable> {
    lesson: &'a Lesson<'a>,
    search: Puct<G>,
    /// Plays every seat but the learner's, if the games are not self-play.
    opponent: Option<Box<dyn Player<G>>>,
    examples: Examples,
}

impl<G: Playable> Table<'_, G> {
    fn play(&mut self, number: u64) -> Result<(), InputError> {
        let (settings, game) = (self.lesson.settings, self.search.judge.game.clone());
        let (mut position, mut rng) = (Position::new(game.clone()), Rng::stream(settings.seed(), number));
        let (learner, mut request) = (Seat::new(number as usize % game.seats()), Request::default());
        request.watch = self.lesson.watch.clone();
        position.wander(rng.below(settings.random_plies + 1), &mut rng);
        self.opponent.iter_mut().for_each(|opponent| opponent.new_game(rng.bits()));
        let mut steps = Vec::new();
        let payoffs = loop {
            let mv = match (position.turn(), &mut self.opponent) {
                (Turn::Over(payoffs), _) => break payoffs,
                (Turn::Chance, _) => game.roll(position.state(), &mut rng),
                _ if position.moves().len() % 8 == 1 && (self.lesson.is_over)() => return Ok(()),
                (Turn::Seat(seat), Some(opponent)) if seat != learner => {
                    opponent.choose(&position, &request)?.best
                }
                (Turn::Seat(_), _) => {
                    let (mv, step) = match settings.method {
                        Method::AlphaZero => {
                            alphazero::choose(&mut self.search, &position, settings, &mut rng)
                        }
                        _ => td::choose(&mut self.search.judge, &position, settings, &mut rng),
                    };
                    steps.extend(step);
                    mv
                }
            };
            position.play(mv);
        };
        self.examples.games += 1;
        let lambda = settings.lambda_of(number);
        let result = self.search.judge.ending(payoffs);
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
        value: Outlook,
        shares: &[f32],
        rng: &mut Rng,
    ) -> Result<(), InputError> {
        let (Judge { game, model, .. }, mut inputs) = (&self.search.judge, Inputs(Vec::with_capacity(64)));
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
