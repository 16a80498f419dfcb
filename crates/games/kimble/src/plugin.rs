//! What Kimble brings to the commands.

use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::Kimble;
use crate::die::Die;
use crate::priorities::Priorities;
use crate::tablebase::WinningChances;

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    let players = spec.number("players", 2..=4)?.unwrap_or(4) as usize;
    let die = spec.take("die", "popomatic or fair", |name| match name.to_lowercase().as_str() {
        "popomatic" | "pop-o-matic" => Some(Die::PopOMatic),
        "fair" => Some(Die::Fair),
        _ => None,
    })?;
    let game =
        Kimble { players, die: die.unwrap_or(Die::PopOMatic), mine: spec.flag("mine")?.unwrap_or(false) };
    let table = Arc::new(WinningChances::new(game));
    let plugin = Plugin {
        board_ui: Some(Arc::new(game)),
        lines: Arc::new(game),
        has_one_winner: true,
        best: |best| Ok(best.values_before(Arc::new(WinningChances::new(*best.game)), best.for_chance()?)),
        values: Some(table.clone()),
        tablebase: Some(table),
        own_player: |spec| Ok(Priorities::read(spec)?.map(|player| Box::new(player) as _)),
        ..Plugin::new(game)
    };
    Ok(plugin.into())
}
