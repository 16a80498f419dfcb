//! What a program brings when it runs a command inside itself, as the Python package does.

use std::sync::Arc;

use plyforge_core::InputError;
use plyforge_engine::cluster::Cluster;
use plyforge_engine::{AnyPosition, Error, Guests};
use plyforge_search::Watch;

/// Reaches the Ray cluster at an address.
pub type Connect = Box<dyn Fn(&str) -> Result<Arc<dyn Cluster>, Error> + Send + Sync>;

/// What a command would have written.
pub enum Message {
    /// A line of JSON.
    Answer(String),
    /// Something that does not stop the work.
    Warning(String),
    /// Any other word on how the work goes.
    Remark(String),
}

/// Everything that does not fit into a command's words. The terminal brings none of it.
#[derive(Default)]
pub struct Caller {
    /// Follows or stops the command.
    pub watch: Watch,
    /// The functions among the players.
    pub guests: Guests,
    /// In place of a file of positions or of openings.
    pub positions: Option<Vec<AnyPosition>>,
    /// In place of a file of results: for each game, the names in each place.
    pub results: Option<Vec<Vec<Vec<String>>>>,
    /// The way to Ray.
    pub connect: Option<Connect>,
    /// In place of standard output and standard error.
    pub listener: Option<Box<dyn Fn(Message) + Send + Sync>>,
}

/// The option of the commands that a cluster can work for.
#[derive(clap::Args)]
pub(crate) struct Ray {
    /// Run on the Ray cluster at this address, such as auto or head:6379; it needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
}

impl Ray {
    pub fn cluster(&self, caller: &Caller) -> Result<Option<Arc<dyn Cluster>>, Error> {
        let missing = || {
            InputError::new("--ray needs the command that comes with the Python package and its ray extra")
        };
        self.ray.as_ref().map(|address| caller.connect.as_ref().ok_or_else(missing)?(address)).transpose()
    }
}
