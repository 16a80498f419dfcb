//! The option that every command which writes a file has.

use std::path::Path;

use plyforge_files::{Draft, Mark, Outputs};

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Force {
    /// Let an output replace a file that plyforge does not recognise as its own of the same kind
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn outputs(self) -> Outputs {
        Outputs::new(self.force)
    }
}

/// Claims a path for a text that will hold this mark, and begins the file. A refusal calls it a `noun`.
pub fn marked_draft(outputs: &mut Outputs, path: &Path, noun: &str, mark: &Mark) -> anyhow::Result<Draft> {
    outputs.claim(path, &format!("a {noun} {}", mark.description()), |path| mark.is_on(path))?;
    Ok(Draft::marked(path, mark.clone())?)
}
