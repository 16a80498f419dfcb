//! A network that is known to fit a game.

use std::collections::BTreeMap;
use std::path::Path;

use plyforge_core::simd::Level;
use plyforge_core::{Encoding, InputError, quoted};
use plyforge_eval::{Network, Weights};

use super::Outcomes;
use crate::Playable;

/// A policy has no more outputs than this prime. A game with more actions shares them out.
const MOST_ACTIONS: usize = 4201;

/// What a network or a shard of examples has to match to be of use in a game.
#[derive(Clone, Debug)]
pub struct Socket {
    /// The game's spec.
    pub game: String,
    /// The version of its encoding.
    pub encoding: u32,
    /// The number of inputs.
    pub inputs: usize,
    /// The number of a policy's outputs.
    pub actions: usize,
    /// What the value head tells apart.
    pub outcomes: Outcomes,
}

/// The game's encoding, unless no network can learn it.
pub fn encoding<G: Playable>(game: &G) -> Result<&dyn Encoding<G>, InputError> {
    game.encoding().ok_or_else(|| InputError::new(format!("no network can learn {}", game.spec())))
}

impl Socket {
    /// A game's.
    pub fn of<G: Playable>(game: &G) -> Result<Socket, InputError> {
        let encoding = encoding(game)?;
        Ok(Socket {
            game: game.spec(),
            encoding: encoding.version(),
            inputs: encoding.inputs(),
            actions: encoding.actions().min(MOST_ACTIONS),
            outcomes: Outcomes::new(encoding.outcomes(), game.seats()),
        })
    }

    /// What a file for this game says of itself.
    pub fn notes(&self) -> BTreeMap<String, String> {
        [("game".to_owned(), self.game.clone()), ("encoding".to_owned(), self.encoding.to_string())].into()
    }

    /// Refuses a file that says otherwise.
    pub fn check(&self, notes: &BTreeMap<String, String>) -> Result<(), InputError> {
        let differs = |(name, ours): (String, String)| {
            let theirs = notes.get(&name).map_or("", String::as_str);
            (theirs != ours)
                .then(|| format!("the file is for the {name} {}, not {}", quoted(theirs), quoted(&ours)))
        };
        self.notes()
            .into_iter()
            .rev()
            .find_map(differs)
            .map_or(Ok(()), |message| Err(InputError::new(message)))
    }

    /// The weights in a file, if they are for this game.
    pub fn load(&self, path: &Path) -> Result<Weights, InputError> {
        let weights = read_file(path).and_then(|file| Weights::read(&file));
        let checked = weights.and_then(|weights| self.check(&weights.notes).and_then(|()| self.fit(weights)));
        checked.map_err(|error| error.at(quoted(&path.to_string_lossy())))
    }

    fn fit(&self, weights: Weights) -> Result<Weights, InputError> {
        let fits = [0, self.actions]
            .map(|actions| [self.inputs, self.outcomes.count(), actions])
            .contains(&weights.shape());
        if fits { Ok(weights) } else { Err(InputError::new("the network's size does not fit the game")) }
    }
}

/// The bytes of an ordinary file.
pub fn read_file(path: &Path) -> Result<Vec<u8>, InputError> {
    match path.metadata() {
        Ok(found) if found.is_dir() => {
            Err(InputError::new("it is a folder; name one of its .safetensors files"))
        }
        Ok(found) if !found.is_file() => Err(InputError::new("it is not an ordinary file")),
        _ => std::fs::read(path).map_err(|error| InputError::new(format!("cannot read it: {error}"))),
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
    /// The model with weights that fit the socket.
    pub fn new(socket: &Socket, weights: &Weights) -> Result<Model, InputError> {
        let exploration =
            weights.notes.get("c").and_then(|c| c.parse().ok()).filter(|c| (1e-3..=1e3).contains(c));
        let network = Network::new(weights, Level::chosen()?);
        Ok(Model { network, outcomes: socket.outcomes.clone(), exploration: exploration.unwrap_or(1.0) })
    }

    /// The network that comes with the game, if one does.
    pub fn shipped<G: Playable>(game: &G) -> Result<Option<Model>, InputError> {
        let Some(file) = game.encoding().and_then(|encoding| encoding.shipped()) else { return Ok(None) };
        let (socket, mut weights) = (Socket::of(game)?, Weights::read(file)?);
        // The game has chosen it, even if it was trained under other options.
        weights.notes.insert("game".to_owned(), socket.game.clone());
        socket.check(&weights.notes)?;
        Model::new(&socket, &socket.fit(weights)?).map(Some)
    }

    /// The network in a file, or else the one that comes with the game.
    pub fn open<G: Playable>(game: &G, path: Option<&Path>) -> Result<Model, InputError> {
        let socket = Socket::of(game)?;
        match path {
            Some(path) => Model::new(&socket, &socket.load(path)?),
            None => Model::shipped(game)?.ok_or_else(|| {
                InputError::new(format!(
                    "no network comes with {}; train one, and give it as model=FILE",
                    socket.game
                ))
            }),
        }
    }
}
