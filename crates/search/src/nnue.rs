//! An NNUE as the evaluation of any game that has an encoding.

use std::path::Path;
use std::sync::Arc;

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Inputs, Result, Seat, bail, ensure, quoted, with_simd};
use plyforge_eval::{Nnue, Purpose, read_file};

use crate::net::encoding;
use crate::player::suits_minimax;
use crate::{Playable, SharedEvaluation};

/// What a network for the game has to be made for, and its number of inputs.
pub fn purpose<G: Playable>(game: &G) -> Result<(Purpose, usize)> {
    let encoding = encoding(game)?;
    if !suits_minimax(game, &game.start()) {
        bail!("nnue needs two players and no chance; the method td and the player net suit {}", game.spec());
    }
    Ok((Purpose { game: game.spec(), encoding: encoding.version() }, encoding.nnue_inputs()))
}

/// The network in a file, if it is for this game.
pub fn read<G: Playable>(game: &G, file: &[u8]) -> Result<Nnue> {
    let (network, (purpose, inputs)) = (Nnue::read(file)?, purpose(game)?);
    purpose.check(&network.notes)?;
    ensure!(network.rows.len() == inputs + 1, "the network's size does not fit the game");
    Ok(network)
}

/// The evaluation with the network of a file.
pub fn open<G: Playable>(game: &G, path: &Path) -> Result<SharedEvaluation<G>> {
    read_file(path)
        .and_then(|file| evaluation(game, &file))
        .map_err(|error| error.at(quoted(&path.to_string_lossy())))
}

/// The same for the file's bytes.
pub fn evaluation<G: Playable>(game: &G, file: &[u8]) -> Result<SharedEvaluation<G>> {
    game.nnue(file)?.map_or_else(|| afresh(game, file), Ok)
}

/// An evaluation that works out the network's sums afresh for each state.
pub fn afresh<G: Playable>(game: &G, file: &[u8]) -> Result<SharedEvaluation<G>> {
    let (network, level, step) =
        (read(game, file)?, Level::chosen()?, game.nnue_unit() / Nnue::OUTPUT_STEPS as f64);
    Ok(Arc::new(move |game: &G, state: &G::State, seat: Seat| {
        let mut inputs = [Inputs(Vec::with_capacity(64)), Inputs::default()];
        game.encoding().inspect(|encoding| encoding.encode_for_nnue(state, &mut inputs));
        let output = with_simd!(level, simd => simd.run(
            #[inline(always)]
            || network.output([&network.sums(&inputs[0]), &network.sums(&inputs[1])])
        ));
        output as f64 * if seat == game.viewpoint(state) { step } else { -step }
    }))
}
