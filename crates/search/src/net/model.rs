//! A network that is known to fit a game.

use std::path::Path;

use plyforge_core::simd::Level;
use plyforge_core::{Encoding, InputError, Result, input_error, quoted};
use plyforge_eval::{Network, Purpose, Weights, read_file};

use super::Outcomes;
use crate::Playable;

/// A policy has no more outputs than this prime. A game with more actions shares them out.
const MOST_ACTIONS: usize = 4201;

/// What a network or a shard of examples has to match to be of use in a game.
#[derive(Clone, Debug)]
pub struct ModelSignature {
    /// The game, and the version of its encoding.
    pub purpose: Purpose,
    /// The number of inputs.
    pub inputs: usize,
    /// The number of a policy's outputs.
    pub actions: usize,
    /// What the value head tells apart.
    pub outcomes: Outcomes,
}

/// The game's encoding, unless no network can learn it.
pub fn encoding<G: Playable>(game: &G) -> Result<&dyn Encoding<G>> {
    game.encoding().ok_or_else(|| input_error!("no network can learn {}", game.spec()))
}

impl ModelSignature {
    /// A game's.
    pub fn of<G: Playable>(game: &G) -> Result<ModelSignature> {
        let encoding = encoding(game)?;
        Ok(ModelSignature {
            purpose: Purpose { game: game.spec(), encoding: encoding.version() },
            inputs: encoding.inputs(),
            actions: encoding.actions().min(MOST_ACTIONS),
            outcomes: Outcomes::new(encoding.outcomes(), game.seats()),
        })
    }

    /// The weights in a file, if they are for this game.
    pub fn load(&self, path: &Path) -> Result<Weights> {
        let weights = read_file(path).and_then(|file| Weights::read(&file));
        let checked =
            weights.and_then(|weights| self.purpose.check(&weights.notes).and_then(|()| self.fit(weights)));
        checked.map_err(|error| error.at(quoted(&path.to_string_lossy())))
    }

    fn fit(&self, weights: Weights) -> Result<Weights> {
        let fits = [0, self.actions]
            .map(|actions| [self.inputs, self.outcomes.count(), actions])
            .contains(&weights.shape());
        if fits { Ok(weights) } else { Err(InputError::new("the network's size does not fit the game")) }
    }
}

/// A network, ready to play a game.
#[derive(Debug)]
pub struct Model {
    /// The network.
    pub network: Network,
    /// What its value head tells apart.
    pub outcomes: Outcomes,
    /// The exploration constant that it was trained with, in payoffs.
    pub exploration: f32,
}

impl Model {
    /// The model with weights that fit the signature.
    pub fn new(signature: &ModelSignature, weights: &Weights) -> Result<Model> {
        let exploration =
            weights.notes.get("c").and_then(|c| c.parse().ok()).filter(|c| (1e-3..=1e3).contains(c));
        let network = Network::new(weights, Level::chosen()?);
        Ok(Model { network, outcomes: signature.outcomes.clone(), exploration: exploration.unwrap_or(1.0) })
    }

    /// The network that comes with the game, if one does.
    pub fn shipped<G: Playable>(game: &G) -> Result<Option<Model>> {
        let Some(file) = game.encoding().and_then(|encoding| encoding.shipped()) else { return Ok(None) };
        let (signature, mut weights) = (ModelSignature::of(game)?, Weights::read(file)?);
        // The game has chosen it, even if it was trained under other options.
        weights.notes.insert("game".to_owned(), signature.purpose.game.clone());
        signature.purpose.check(&weights.notes)?;
        Model::new(&signature, &signature.fit(weights)?).map(Some)
    }

    /// The network in a file, or else the one that comes with the game.
    pub fn open<G: Playable>(game: &G, path: Option<&Path>) -> Result<Model> {
        let signature = ModelSignature::of(game)?;
        match path {
            Some(path) => Model::new(&signature, &signature.load(path)?),
            None => Model::shipped(game)?.ok_or_else(|| {
                input_error!(
                    "no network comes with {}; train one, and give it as model=FILE",
                    signature.purpose.game
                )
            }),
        }
    }
}
