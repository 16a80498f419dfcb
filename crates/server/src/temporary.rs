//! The temporary folders of the page's tournaments.
//!
//! Each has a lock file, which its server holds. The system releases the lock however the server ends, so a
//! later server can tell a folder that was left behind from one that is in use.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::TempDir;

const PREFIX: &str = "plyforge-serve-";
/// It contains its folder's name, so that a copy of the folder is not taken for ours.
const LOCK_FILE: &str = "plyforge.lock";

/// A folder that is removed when it is dropped, or else by the next server.
pub struct TemporaryFolder {
    // Fields are dropped in order, and Windows cannot remove a file that is open.
    _lock: File,
    folder: TempDir,
}

impl TemporaryFolder {
    pub fn new() -> io::Result<TemporaryFolder> {
        let mut builder = tempfile::Builder::new();
        // The results hold bots' error output, which is not for this machine's other users.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir()?;
        let mut lock = File::create_new(folder.path().join(LOCK_FILE))?;
        // Until the name is written, no other server takes the folder for one of ours.
        lock.lock()?;
        lock.write_all(name_of(folder.path()))?;
        Ok(TemporaryFolder { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn name_of(folder: &Path) -> &[u8] {
    folder.file_name().unwrap_or_default().as_encoded_bytes()
}

/// If a file is in a folder that was left behind, keeps that folder for as long as the lock is held.
pub fn protect(file: &Path) -> Option<File> {
    let lock = File::open(file.canonicalize().ok()?.with_file_name(LOCK_FILE)).ok()?;
    lock.try_lock_shared().ok()?;
    Some(lock)
}

/// Removes the folders that this user's servers have left behind. One that cannot be removed stays.
pub fn remove_abandoned() -> io::Result<()> {
    for entry in fs::read_dir(std::env::temp_dir())? {
        let folder = entry?.path();
        if name_of(&folder).starts_with(PREFIX.as_bytes()) {
            let _ = remove_if_abandoned(&folder);
        }
    }
    Ok(())
}

fn remove_if_abandoned(folder: &Path) -> io::Result<()> {
    let metadata = folder.symlink_metadata()?;
    if !metadata.is_dir() {
        return Ok(());
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // A file that we make has our user's id.
        if metadata.uid() != tempfile::tempfile()?.metadata()?.uid() {
            return Ok(());
        }
    }
    let mut lock = File::options().read(true).write(true).open(folder.join(LOCK_FILE))?;
    lock.try_lock()?;
    let mut name = Vec::new();
    lock.read_to_end(&mut name)?;
    if name == name_of(folder) {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
