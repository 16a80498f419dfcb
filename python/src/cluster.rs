//! The way from a job to `plyforge._ray`.

use std::sync::Arc;

use plyforge_cluster::{Cluster, Connect, Tasks};
use plyforge_core::Error;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::InputError;
use crate::task::BackgroundTask;

/// A Python object, and the task that its exceptions belong to. In the terminal there is none.
struct Remote(Py<PyAny>, Option<Arc<BackgroundTask>>);

/// A `Cluster` of `plyforge._ray`, which has been joined.
pub fn cluster(joined: Py<PyAny>, task: Option<Arc<BackgroundTask>>) -> Arc<dyn Cluster> {
    Arc::new(Remote(joined, task))
}

/// For the command: `connect` is a Python function from an address to such a cluster.
pub fn connector(connect: Py<PyAny>) -> Connect {
    let connect = Remote(connect, None);
    Box::new(move |address| {
        Ok(cluster(connect.call(|connect| connect.call1((address,)).map(Bound::unbind))?, None))
    })
}

impl Remote {
    fn call<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(|py| {
            call(self.0.bind(py)).map_err(|exception| {
                let message = exception.value(py).to_string();
                let error = if exception.is_instance_of::<InputError>(py) {
                    plyforge_core::InputError::new(message).into()
                } else {
                    Error::Failed(message)
                };
                if let Some(task) = &self.1 {
                    task.fail(exception);
                }
                error
            })
        })
    }
}

impl Cluster for Remote {
    fn open(&self, job: &[u8], cores: usize) -> Result<Box<dyn Tasks>, Error> {
        let tasks = self.call(|cluster| cluster.call_method1("open", (job, cores)).map(Bound::unbind))?;
        Ok(Box::new(OpenTasks(Remote(tasks, self.1.clone()))))
    }
}

struct OpenTasks(Remote);

impl Tasks for OpenTasks {
    fn slots(&mut self) -> Result<usize, Error> {
        self.0.call(|tasks| tasks.call_method0("slots")?.extract())
    }

    fn submit(&mut self, part: &[u8]) -> Result<(), Error> {
        self.0.call(|tasks| tasks.call_method1("submit", (part,)).map(drop))
    }

    fn wait(&mut self) -> Result<Vec<Vec<u8>>, Error> {
        let replies: Vec<PyBackedBytes> = self.0.call(|tasks| tasks.call_method0("wait")?.extract())?;
        Ok(replies.iter().map(|reply| reply.to_vec()).collect())
    }
}

impl Drop for OpenTasks {
    fn drop(&mut self) {
        // A cluster that cannot be told has nothing of ours left to run.
        Python::attach(|py| drop(self.0.0.call_method0(py, "cancel")));
    }
}
