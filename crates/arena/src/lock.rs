//! One run at a time writes a file.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use plyforge_core::{Error, bail, input_error};
use plyforge_files::quoted_path;

/// Keeps a second run away. It is a file of its own, since SQLite's locks and ours could clash on one,
/// and a file that is replaced whole would lose its lock.
pub(crate) struct Lock(PathBuf, File);

impl Lock {
    /// Locks a path. If another run has it, the error ends with the `advice`.
    pub(crate) fn take(path: &Path, advice: &str) -> Result<Lock, Error> {
        let name = quoted_path(path);
        let mut lock = path.canonicalize().unwrap_or(path.into()).into_os_string();
        lock.push("-lock");
        // Windows cannot lock a file that is open only for appending.
        let file =
            File::options().create(true).read(true).append(true).open(&lock).map_err(|error| match error
                .kind()
            {
                std::io::ErrorKind::StorageFull => Error::Failed(format!("cannot write {name}: {error}")),
                _ => input_error!("cannot write {name}: {error}").into(),
            })?;
        // A file system without locks leaves the user to keep runs apart.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is writing {name}; {advice}");
        }
        Ok(Lock(lock.into(), file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Ours is empty, so one that holds something only happens to have its name.
        if self.1.metadata().is_ok_and(|found| found.len() == 0) {
            let _ = std::fs::remove_file(&self.0);
        }
        let _ = self.1.unlock();
    }
}
