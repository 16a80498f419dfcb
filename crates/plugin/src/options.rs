//! Reading the options that several players share.

use plyforge_core::{MAX_THREADS, Result, Spec};
use plyforge_search::{Limits, MAX_DEPTH};

/// The largest count that a spec's numbers hold exactly.
const MOST_NODES: u64 = 1 << 53;

pub(crate) fn limits(spec: &mut Spec) -> Result<Limits> {
    Ok(Limits {
        depth: spec.number("depth", 1..=MAX_DEPTH.into())?.map(|depth| depth as u32),
        time: spec.duration("time")?,
        nodes: spec.number("nodes", 1..=MOST_NODES)?,
    })
}

pub(crate) fn least_of_sims_and_nodes(spec: &mut Spec) -> Result<Option<u64>> {
    Ok(spec.number("sims", 1..=MOST_NODES)?.into_iter().chain(spec.number("nodes", 1..=MOST_NODES)?).min())
}

/// Takes the number of threads.
pub fn threads(spec: &mut Spec) -> Result<Option<usize>> {
    Ok(spec.number("threads", 1..=MAX_THREADS as u64)?.map(|threads| threads as usize))
}

/// Takes the megabytes for tables, of which there must be at `least` so many.
pub fn hash(spec: &mut Spec, least: u64) -> Result<Option<usize>> {
    Ok(spec.number("hash", least..=u32::MAX.into())?.map(|megabytes| megabytes as usize))
}

/// Takes the evaluation's name. Weights inside the quotes of `eval="lines:two=5"` become options of the player.
pub fn evaluation_name(spec: &mut Spec) -> Result<Option<String>> {
    let Some(text) = spec.text("eval") else { return Ok(None) };
    let (name, weights) = text.split_once(':').unwrap_or((&text, ""));
    spec.add_options(weights).map(|()| Some(name.trim().to_lowercase()))
}
