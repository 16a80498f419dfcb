//! The option of the commands that a Ray cluster can work for.

use plyforge_api::Context;
use plyforge_core::{Error, InputError};

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Ray {
    /// Run on the Ray cluster at this address, such as auto or head:6379; it needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
}

impl Ray {
    /// The context of a job, with the cluster if one is named.
    pub fn context(&self, console: &Console) -> Result<Context, Error> {
        let missing = || {
            InputError::new("--ray needs the command that comes with the Python package and its ray extra")
        };
        let mut context = console.context();
        if let Some(address) = &self.ray {
            context.cluster = Some(console.connect.as_deref().ok_or_else(missing)?(address)?);
        }
        Ok(context)
    }
}
