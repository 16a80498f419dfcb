//! Writing a file so that it is replaced whole, or left as it was.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use plyforge_core::{InputError, quoted};
use tempfile::TempPath;

/// A file that takes its name when it is finished.
pub struct Draft {
    writer: BufWriter<File>,
    /// None for what cannot be replaced, such as a pipe or a device.
    temporary: Option<TempPath>,
    target: PathBuf,
    name: String,
}

impl Draft {
    pub fn new(path: &Path) -> anyhow::Result<Draft> {
        let (name, target) =
            (quoted(&path.to_string_lossy()), path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let open = || -> io::Result<(File, Option<TempPath>)> {
            let old = target.metadata().ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Ok((File::create(&target)?, None));
            }
            let folder =
                target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let (file, temporary) = tempfile::Builder::new()
                .prefix(".plyforge")
                .make_in(folder, |path| File::create_new(path))?
                .into_parts();
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
                .map(|()| (file, Some(temporary)))
        };
        let (file, temporary) = open().with_context(|| format!("cannot write {name}"))?;
        Ok(Draft { writer: BufWriter::new(file), temporary, target, name })
    }

    /// Writes a whole file at once.
    pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let mut draft = Draft::new(path)?;
        draft.write(bytes).and_then(|()| draft.finish())
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.writer.write_all(bytes.as_ref()).with_context(|| format!("cannot write {}", self.name))
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        let finished = self.writer.flush().and_then(|()| match self.temporary {
            Some(temporary) => {
                self.writer.get_ref().sync_all().and_then(|()| Ok(temporary.persist(&self.target)?))
            }
            None => Ok(()),
        });
        finished.with_context(|| format!("cannot write {}", self.name))
    }
}

fn begins_with(path: &Path, mark: &[u8]) -> bool {
    let mut start = vec![0; mark.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start)).is_ok()
        && start.eq_ignore_ascii_case(mark)
}

/// Whether a file is a database, which nothing else should be written into.
pub fn is_database(path: &Path) -> bool {
    begins_with(path, b"SQLite format 3")
}

/// Whether a file is a web page.
pub fn is_page(path: &Path) -> bool {
    begins_with(path, b"<!doctype html")
}

/// Refuses to replace a file that holds something, unless it is one of the `kind` that is to be written.
pub fn check_replaceable(path: &Path, kind: &str, is_one: fn(&Path) -> bool) -> Result<(), InputError> {
    if path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) && !is_one(path) {
        let name = quoted(&path.to_string_lossy());
        return Err(InputError::new(format!("{name} exists and is not a {kind}; choose another name")));
    }
    Ok(())
}
