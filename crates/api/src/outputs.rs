//! What every job that writes a file needs.

use std::path::Path;

use plyforge_core::Error;
use plyforge_files::{Draft, Mark, Outputs};

#[derive(clap::Args, Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct Force {
    /// Let an output replace a file that plyforge does not recognise as its own of the same kind
    #[arg(long)]
    pub force: bool,
}

impl Force {
    /// The files of a job that has this option.
    pub fn outputs(self) -> Outputs {
        Outputs::new(self.force).reading(plyforge_registry::rules_files())
    }
}

/// Claims a path for a text that will hold this mark, and begins the file. A refusal calls it a `noun`.
/// `empty` is the whole text where there is nothing to bear the mark, such as the heading of no games.
pub(crate) fn marked_draft(
    outputs: &mut Outputs,
    path: &Path,
    noun: &str,
    mark: &Mark,
    empty: &str,
) -> Result<Draft, Error> {
    let is_empty = |path: &Path| {
        path.metadata().is_ok_and(|file| file.len() == empty.len() as u64)
            && std::fs::read_to_string(path).is_ok_and(|text| text == empty)
    };
    outputs.claim(path, &format!("a {noun} {}", mark.description()), |path| {
        mark.is_on(path) || is_empty(path)
    })?;
    Ok(Draft::marked(path, mark.clone())?)
}
