//! Finding many bots at once: a file each, or a folder each.

use std::path::{Path, PathBuf};

use plyforge_core::{InputError, Result, ensure, quoted};

use super::command::{has_ending, is_executable};
use super::files::entries;

/// The usual names of a bot's main file, which are tried first.
const LIKELY: [&str; 5] = ["bot", "agent", "main", "player", "ai"];
/// The sample bots that courses hand out, and that students hand back in beside their own.
const SAMPLES: [&str; 3] = ["randy_ai", "ai_template", "random_ai"];

/// A file or a folder that may be a bot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// What reports call it.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// The files that may be its main one, likeliest first.
    pub candidates: Vec<PathBuf>,
}

impl Found {
    /// The spec that runs one of the candidates in its folder. `options` end in a comma.
    pub fn spec(&self, candidate: &Path, options: &str) -> String {
        let folder = plyforge_files::folder(candidate);
        let file = candidate.file_name().unwrap_or_default();
        format!(r#"bot:{options}name="{}",dir="{}",cmd="./{}""#, self.name, folder.display(), file.display())
    }
}

/// What the patterns match, in the order of their paths.
pub fn discover(patterns: &[String]) -> Result<Vec<Found>> {
    let mut found: Vec<Found> = Vec::new();
    for pattern in patterns {
        let literal = Path::new(pattern);
        let paths = if literal.exists() {
            vec![literal.to_owned()]
        } else {
            // The library's own option to skip hidden files panics at a name that is not UTF-8.
            let paths =
                glob::glob(pattern).map_err(|error| InputError::new(error.msg).at(quoted(pattern)))?;
            paths.flatten().filter(|path| !is_clutter(path) && !is_hidden(path, literal)).collect()
        };
        ensure!(!paths.is_empty(), "nothing matches {}", quoted(pattern));
        let is_wild =
            |part: Option<&Path>| part.is_some_and(|part| part.to_string_lossy().contains(['*', '?', '[']));
        let (by_folder, by_file) = (is_wild(literal.parent()), is_wild(literal.file_name().map(Path::new)));
        for path in paths {
            let name = match (by_folder && path.is_file(), by_file) {
                (true, true) => format!("{}/{}", folder_name(&path), own_name(&path)),
                (true, false) => folder_name(&path),
                (false, _) => own_name(&path),
            };
            if found.iter().all(|earlier| earlier.path != path) {
                found.push(Found { name, candidates: candidates(&path), path });
            }
        }
    }
    // A shell expands `*/agent.py` before we see it, and leaves only equal names to go by.
    let names: Vec<String> = found.iter().map(|it| it.name.clone()).collect();
    for it in found.iter_mut().filter(|it| names.iter().filter(|&name| *name == it.name).count() > 1) {
        let all_alike = names.iter().all(|name| *name == it.name);
        it.name =
            if all_alike { folder_name(&it.path) } else { format!("{}/{}", folder_name(&it.path), it.name) };
    }
    Ok(found)
}

fn is_clutter(path: &Path) -> bool {
    path.iter()
        .any(|part| part == "__pycache__" || part == "__MACOSX" || plyforge_files::is_folder_settings(part))
}

/// Whether a part of the path begins with a dot, and the pattern does not spell that part out.
fn is_hidden(path: &Path, pattern: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b".") && pattern.iter().all(|it| it != part))
}

fn own_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default();
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn folder_name(path: &Path) -> String {
    std::path::absolute(path).ok().as_deref().and_then(Path::parent).map(own_name).unwrap_or_default()
}

fn candidates(path: &Path) -> Vec<PathBuf> {
    let is_visible = |path: &PathBuf| !own_name(path).starts_with(['.', '_']);
    let can_run = |file: &PathBuf| file.is_file() && has_ending(file, &["py"]) || is_executable(file);
    if !path.is_dir() {
        return [path.to_owned()].into_iter().filter(can_run).collect();
    }
    let mut files: Vec<PathBuf> = entries(path).filter(is_visible).filter(can_run).collect();
    // An archive often unpacks into one more folder.
    if let [inner] = &entries(path).filter(|it| it.is_dir() && is_visible(it)).collect::<Vec<_>>()[..]
        && files.is_empty()
    {
        files = entries(inner).filter(is_visible).filter(can_run).collect();
    }
    // If a student's own bot is broken, the sample beside it must not play under that name.
    let is_sample = |file: &PathBuf| SAMPLES.contains(&own_name(file).as_str());
    if files.iter().any(|file| !is_sample(file)) {
        files.retain(|file| own_name(file) != SAMPLES[0] && own_name(file) != SAMPLES[2]);
    }
    // Nor may an old copy, if the file with the usual name is the broken one.
    let is_usual = |file: &PathBuf| LIKELY[..2].contains(&own_name(file).to_lowercase().as_str());
    if files.iter().any(is_usual) {
        files.retain(is_usual);
    }
    files.sort_by_key(|file| {
        let name = own_name(file).to_lowercase();
        let likeness = LIKELY.iter().position(|&likely| likely == name).unwrap_or(LIKELY.len());
        (is_sample(file), likeness, !name.contains(&own_name(path).to_lowercase()))
    });
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_is_named_by_the_part_of_its_path_that_varies() {
        let root = tempfile::tempdir().unwrap();
        for file in
            ["a/agent.py", "a/a_helper.py", "a/randy_ai.py", "b/agent.py", "b/notes.txt", "__pycache__/x.py"]
        {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, "")).unwrap();
        }
        let find = |patterns: &[&str]| {
            discover(&Vec::from_iter(patterns.iter().map(|it| format!("{}/{it}", root.path().display()))))
        };
        let names =
            |patterns| find(patterns).unwrap().into_iter().map(|found| found.name).collect::<Vec<_>>();
        for patterns in [&["*"][..], &["*/agent.py"], &["a/agent.py", "b/agent.py"]] {
            assert_eq!(names(patterns), ["a", "b"]);
        }
        assert_eq!(names(&["b/*"]), ["agent", "notes"]);
        assert_eq!(find(&["a"]).unwrap()[0].candidates, ["a/agent.py"].map(|it| root.path().join(it)));
        assert!(find(&["c*"]).is_err());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn hidden_files_and_names_that_are_not_utf8_are_passed_over() {
        use std::os::unix::ffi::OsStrExt;

        let root = tempfile::tempdir().unwrap();
        for file in [&b"m/ann.py"[..], b"m/._ann.py", b"m/caf\xe9.py", b".old/bo.py", b"caf\xe9/cy.py"] {
            let path = root.path().join(std::ffi::OsStr::from_bytes(file));
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, "")).unwrap();
        }
        for (pattern, only) in [("m/*.py", "m/ann.py"), ("*/*.py", "m/ann.py"), (".old/*.py", ".old/bo.py")] {
            let found = discover(&[format!("{}/{pattern}", root.path().display())]).unwrap();
            assert_eq!(Vec::from_iter(found.into_iter().map(|it| it.path)), [root.path().join(only)]);
        }
    }
}
