//! What a typed tree brings to the commands.

use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::Tree;

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    let bounds = spec.take("bounds", "two rising numbers, such as -2..2", |text| {
        let text = text.trim_matches(['[', ']']);
        let (low, high) = text.split_once("..").or(text.split_once([',', ':', ' ']))?;
        Some((low.trim().parse().ok()?, high.trim().parse().ok()?))
            .filter(|&(low, high): &(f64, f64)| low <= high && (high - low).is_finite())
    })?;
    let game = Tree { bounds };
    Ok(Plugin { lines: Arc::new(game), ..Plugin::new(game) }.into())
}
