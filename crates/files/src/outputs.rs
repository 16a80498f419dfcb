//! The one rule for every file that a command writes.

use std::path::{Path, PathBuf};

use plyforge_core::{Result, input_error};
use same_file::Handle;

use crate::{check_writable, folder, quoted_path, remove_abandoned_drafts};

/// The files of one command. Each output is claimed before the work starts.
///
/// A file that holds something is replaced only if it is our own, of the same kind and for the same game, or
/// with `--force`. Not even that replaces a read-only file, one that the command reads, or another of its outputs.
///
/// ```
/// # use plyforge_files::Outputs;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("bot.py");
/// std::fs::write(&path, "print('mine')")?;
/// assert!(Outputs::new(false).claim(&path, "a report of chess", |_| false).is_err());
/// assert!(Outputs::new(true).claim(&path, "a report of chess", |_| false).is_ok());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    force: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// Those of a command that was or was not given `--force`.
    pub fn new(force: bool) -> Outputs {
        Outputs { force, ..Outputs::default() }
    }

    /// The same, for a command that reads these files too.
    #[must_use]
    pub fn reading(mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Outputs {
        self.inputs.extend(inputs.into_iter().map(Into::into));
        self
    }

    /// Takes a path for an output, or refuses it. `kind` says what may be replaced, such as "a book of
    /// othello", and `is_own` recognises that. The answer is whether such a file is there already.
    pub fn claim(&mut self, path: &Path, kind: &str, is_own: impl FnOnce(&Path) -> bool) -> Result<bool> {
        let refusal = |why: &str| Err(input_error!("{} {why}", quoted_path(path)));
        let found = path.metadata().ok();
        match &found {
            Some(found) if found.is_dir() => return refusal("is a folder; name a file"),
            // A pipe or a device holds nothing to lose.
            Some(found) if !found.is_file() => return Ok(false),
            _ => check_writable(path)?,
        }
        if self.inputs.iter().any(|input| is_same_file(input, path)) {
            return refusal("is read by this command; choose another name");
        }
        if self.claimed.iter().any(|output| is_same_file(output, path)) {
            return refusal("is named for two outputs; give each a name of its own");
        }
        let has_content = found.is_some_and(|found| found.len() > 0);
        let is_own = has_content && is_own(path);
        if has_content && !is_own && !self.force {
            let advice = "choose another name, or give --force to replace it";
            return refusal(&format!("exists and is not {kind}; {advice}"));
        }
        self.claimed.push(path.to_owned());
        remove_abandoned_drafts(path);
        Ok(is_own)
    }
}

/// Whether a path such as `/dev/stderr` leads to a file that this process's own output is sent to.
pub fn is_standard_stream(path: &Path) -> bool {
    let streams = [Handle::stdout(), Handle::stderr()];
    // macOS opens such a path only as the stream itself was opened, which is for writing.
    let open = || std::fs::File::options().append(true).open(path).and_then(Handle::from_file);
    path.is_file() && open().is_ok_and(|file| streams.iter().flatten().any(|it| *it == file))
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_file(a: &Path, b: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    // The usual file systems of macOS and Windows ignore case.
    let name = |path: &Path| match path.file_name() {
        Some(name) if cfg!(any(windows, target_os = "macos")) => {
            Some(name.to_string_lossy().to_lowercase().into())
        }
        name => name.map(std::ffi::OsStr::to_owned),
    };
    name(a) == name(b) && same_file::is_same_file(folder(a), folder(b)).unwrap_or(false)
}
