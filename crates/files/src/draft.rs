//! Writing a file so that it is replaced whole, or left as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use plyforge_core::{Result, bail};
use tempfile::TempPath;

use crate::{Mark, folder, quoted_path};

const PREFIX: &str = ".plyforge-";
const SUFFIX: &str = ".part";

/// A file that is written atomically. Until it is finished it is a hidden file beside its target. It is
/// locked, so that it can be told from the draft of a run that was killed. Its errors name the target.
pub struct Draft {
    writer: BufWriter<File>,
    /// None for what cannot be replaced, such as a pipe or a device.
    temporary: Option<TempPath>,
    target: PathBuf,
    mark: Option<Mark>,
    name: String,
}

fn cannot_write(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// Refuses a file that is read-only. Renaming a draft over it would succeed, and so would anything for root.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        bail!("{} is read-only", quoted_path(path));
    }
    Ok(())
}

/// A link is followed, so that the file behind it is replaced.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn locked_temporary(folder: &Path) -> io::Result<(File, TempPath)> {
    loop {
        let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let (file, path) =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create)?.into_parts();
        // Some file systems have no locks, and then nothing is taken to be abandoned.
        let _ = file.lock();
        // Another run may have removed it before it was locked.
        if path.exists() {
            return Ok((file, path));
        }
    }
}

/// Renames a finished draft. If that fails, the draft is kept under a name of its own, which the error gives.
fn put_in_place(mut draft: TempPath, target: &Path) -> io::Result<()> {
    let mut renamed = fs::rename(&draft, target);
    // Windows refuses while another program has either file open, as a virus scanner does for a moment.
    for _ in 0..40 {
        if renamed.is_err() && cfg!(windows) {
            std::thread::sleep(std::time::Duration::from_millis(50));
            renamed = fs::rename(&draft, target);
        }
    }
    draft.disable_cleanup(renamed.is_ok());
    let Err(error) = renamed else { return Ok(()) };
    let mut kept = target.as_os_str().to_owned();
    kept.push(draft.with_extension("").file_name().unwrap_or_default());
    match fs::rename(&draft, &kept) {
        Ok(()) => Err(io::Error::new(
            error.kind(),
            format!("{error}; it is in {} instead", quoted_path(kept.as_ref())),
        )),
        Err(_) => Err(error),
    }
}

/// Removes the drafts that killed runs have left beside a file.
pub fn remove_abandoned_drafts(beside: &Path) {
    for entry in fs::read_dir(folder(&resolved(beside))).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

impl Draft {
    /// Begins a file.
    pub fn new(path: &Path) -> io::Result<Draft> {
        check_writable(path)
            .map_err(|error| io::Error::new(io::ErrorKind::PermissionDenied, error.to_string()))?;
        let name = quoted_path(path);
        let target = resolved(path);
        let open = || -> io::Result<(File, Option<TempPath>)> {
            let old = target.metadata().ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Ok((File::create(&target)?, None));
            }
            let (file, temporary) = locked_temporary(folder(&target))?;
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok((file, Some(temporary)))
        };
        let (file, temporary) = open().map_err(|error| cannot_write(&name, &error))?;
        Ok(Draft { writer: BufWriter::new(file), temporary, target, mark: None, name })
    }

    /// Begins a file whose text will hold this mark.
    pub fn marked(path: &Path, mark: Mark) -> io::Result<Draft> {
        Ok(Draft { mark: Some(mark), ..Draft::new(path)? })
    }

    /// Writes a whole file at once.
    pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        let mut draft = Draft::new(path)?;
        draft.write(bytes)?;
        draft.finish()
    }

    /// Adds to it.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.writer.write_all(bytes.as_ref()).map_err(|error| cannot_write(&self.name, &error))
    }

    /// Lets whoever can read it run it too.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if self.temporary.is_some() {
            use std::os::unix::fs::PermissionsExt;
            let file = self.writer.get_ref();
            let mode = file.metadata()?.permissions().mode();
            file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }

    /// Renames the finished file to its target.
    pub fn finish(mut self) -> io::Result<()> {
        let mut finish = || {
            self.writer.flush()?;
            let Some(temporary) = self.temporary.take() else { return Ok(()) };
            if let Some(mark) = &self.mark {
                mark.sign(self.writer.get_mut())?;
            }
            self.writer.get_ref().sync_all()?;
            put_in_place(temporary, &self.target)
        };
        finish().map_err(|error| cannot_write(&self.name, &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_cannot_take_its_place_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("book");
        let mut draft = Draft::new(&target).unwrap();
        draft.write("hours of work").unwrap();
        fs::create_dir(&target).unwrap();
        let error = draft.finish().unwrap_err().to_string();
        remove_abandoned_drafts(&target);
        let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let [kept] = Vec::from_iter(files.filter(|path| path.is_file())).try_into().unwrap();
        assert!(error.contains("instead"), "{error}");
        assert_eq!(fs::read_to_string(kept).unwrap(), "hours of work");
    }

    #[test]
    fn a_killed_run_s_draft_is_removed_and_one_in_progress_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [target, abandoned, other] =
            ["game.txt", ".plyforge-abc123.part", ".plyforge-notes"].map(|name| folder.path().join(name));
        let mut draft = Draft::new(&target).unwrap();
        [&abandoned, &other].into_iter().for_each(|path| fs::write(path, "half").unwrap());
        remove_abandoned_drafts(&target);
        draft.write("whole").and_then(|()| draft.finish()).unwrap();
        assert_eq!(fs::read_to_string(target).unwrap(), "whole");
        assert!(!abandoned.exists() && other.exists());
    }
}
