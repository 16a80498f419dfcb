//! A browser can start no program, so no spec is a bot's there.

use std::path::PathBuf;

use plyforge_core::{Result, Spec, bail};

/// It has no values.
#[derive(Clone, Debug)]
pub enum BotSpec {}

impl BotSpec {
    pub(crate) fn read(_: &mut Spec) -> Result<BotSpec> {
        bail!("a browser cannot start a program; give that player to plyforge serve")
    }

    pub(crate) fn label(&self) -> String {
        match *self {}
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match *self {}
    }

    pub(crate) fn direct_files(&self) -> Vec<PathBuf> {
        match *self {}
    }
}
