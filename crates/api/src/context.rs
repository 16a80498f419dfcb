//! What a front end gives every job besides its options.

use std::sync::Arc;

use plyforge_cluster::Cluster;
use plyforge_files::text::TextEncoding;
use plyforge_registry::Callbacks;
use plyforge_search::Watch;

/// Something that a job tells its user while it goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Something may be wrong, but does not stop the work.
    Warning(String),
    /// Any other word on how the work goes.
    Info(String),
}

/// The surroundings of a job.
#[derive(Clone)]
pub struct Context {
    /// Follows the job's progress, and stops it.
    pub watch: Watch,
    /// The functions that players' specs stand for.
    pub callbacks: Callbacks,
    /// Where the work is done, if not on this machine.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// The encoding of the files that the job reads, if the user has named one.
    pub encoding: Option<TextEncoding>,
    listener: Arc<dyn Fn(Notice) + Send + Sync>,
}

impl Context {
    /// For a job on this machine, whose notices go to `listener`.
    pub fn new(watch: &Watch, listener: impl Fn(Notice) + Send + Sync + 'static) -> Context {
        Context {
            watch: watch.clone(),
            callbacks: Callbacks::default(),
            cluster: None,
            encoding: None,
            listener: Arc::new(listener),
        }
    }

    /// Gives a [`Notice::Warning`].
    pub fn warn(&self, text: &str) {
        (self.listener)(Notice::Warning(text.to_owned()));
    }

    /// Gives a [`Notice::Info`].
    pub fn inform(&self, text: &str) {
        (self.listener)(Notice::Info(text.to_owned()));
    }
}
