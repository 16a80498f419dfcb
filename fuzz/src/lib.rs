//! Each module has a `check`, which panics if a parser mistreats an input, and sound inputs to start from.
//! An input's first byte picks the game or the protocol.

pub mod books;
pub mod positions;
pub mod protocols;
pub mod records;
pub mod specs;
pub mod weights;

use std::path::Path;
use std::sync::LazyLock;

use plyforge_core::{InputError, Rng};
use plyforge_eval::{Array, Contents};
use plyforge_registry::{AnyGame, games};
use plyforge_search::{AnyPosition, Request};
use safetensors::{Dtype, SafeTensors};

/// A kind of input.
pub struct Target {
    /// Its name for cargo-fuzz.
    pub name: &'static str,
    /// Panics if the input is mistreated.
    pub check: fn(&[u8]),
    /// Sound inputs.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! targets {
    ($($name:ident),+) => { &[$(Target { name: stringify!($name), check: $name::check, seeds: $name::seeds }),+] };
}

/// Every kind.
pub const TARGETS: &[Target] = targets![positions, specs, records, protocols, weights, books];

const VARIANTS: [&str; 7] = [
    "connect4:width=9,height=9",
    "connect4:width=4,height=4",
    "othello:size=4,passes=no",
    "checkers",
    "draughts:rules=russian",
    "kimble:players=2,mine=yes",
    "tree:bounds=-9..20",
];

static EVERY_GAME: LazyLock<Vec<AnyGame>> = LazyLock::new(|| {
    games().iter().map(|about| about.name).chain(VARIANTS).map(|spec| AnyGame::new(spec).unwrap()).collect()
});

/// The choice that an input's first byte makes, and the rest of it.
fn pick<'a, 'b, T>(choices: &'a [T], input: &'b [u8]) -> (&'a T, &'b [u8]) {
    let (&first, rest) = input.split_first().unwrap_or((&0, &[]));
    (&choices[usize::from(first) % choices.len()], rest)
}

fn seed(choice: usize, rest: impl AsRef<[u8]>) -> Vec<u8> {
    [&[choice as u8], rest.as_ref()].concat()
}

fn random_game(game: &AnyGame, plies: usize) -> AnyPosition {
    let mut position = game.start();
    position.play_randomly(plies, &mut Rng::new(plies as u64));
    position
}

/// The value, if there is one. A refusal has to be one line that a terminal can show.
fn accepted<T>(result: Result<T, InputError>) -> Option<T> {
    let message = result.as_ref().err().map(InputError::to_string);
    assert!(
        message.as_ref().is_none_or(|it| !it.is_empty() && !it.contains(char::is_control)),
        "{message:?}"
    );
    result.ok()
}

/// A player that is accepted has to give a legal move.
fn try_player(game: &AnyGame, spec: &str) {
    let (position, mut request) = (random_game(game, 3), Request::default());
    request.nodes = Some(20);
    if let Some(analysis) = accepted(game.player(spec).and_then(|mut it| it.choose(&position, &request))) {
        assert!(position.legal_moves().contains(&analysis.best));
    }
}

fn with_file(ending: &str, bytes: &[u8], work: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input").with_extension(ending);
    std::fs::write(&path, bytes).unwrap();
    work(&path);
}

/// A safetensors file with its checksum made right, so that what lies behind that is reached too.
fn resealed(file: &[u8], kind: &str) -> Option<Vec<u8>> {
    let notes = SafeTensors::read_metadata(file).ok()?.1.metadata().clone()?;
    let notes = notes.into_iter().filter(|note| !["format", "version", "checksum"].contains(&&*note.0));
    let mut contents = Contents { notes: notes.collect(), ..Contents::default() };
    for (name, view) in SafeTensors::deserialize(file).ok()?.iter() {
        let words = view.data().as_chunks().0.iter().copied();
        let array = match view.dtype() {
            Dtype::F32 => Array::Reals(words.map(f32::from_le_bytes).collect()),
            Dtype::U32 => Array::Counts(words.map(u32::from_le_bytes).collect()),
            Dtype::I16 => {
                Array::Shorts(view.data().as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
            }
            _ => return None,
        };
        contents.tensors.insert(name.to_owned(), (view.shape().to_vec(), array));
    }
    Some(contents.write(kind))
}
