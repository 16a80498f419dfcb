//! Which files a bot is made of. A results file keeps their hash, to notice a bot that has changed.
//!
//! Not the whole folder: other people's bots may lie there, and so may what this one writes as it plays.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::command::{CommandLine, has_ending};

const WEIGHTS: [&str; 14] = [
    "bin",
    "book",
    "ckpt",
    "dat",
    "h5",
    "joblib",
    "keras",
    "npy",
    "npz",
    "onnx",
    "pkl",
    "pt",
    "pth",
    "safetensors",
];
const OUTPUTS: [&str; 4] = ["log", "out", "tmp", "db"];
/// A line of Python with one of these, or with a mode for writing, writes the file that it names.
const WRITING: [&str; 5] = [".write", ".save", "logging", "Handler(", ".touch"];

/// Folders that are named part by part are followed so deep.
const DEEPEST_FOLDER: usize = 3;
/// Their files are the machine's, and change by themselves.
const SYSTEM_FOLDERS: [&str; 2] = ["/proc", "/sys"];

/// Which of the files that a Python script names are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Those whose whole relative path is one string.
    Direct,
    /// Also those in a folder that another string names, and those with an absolute path.
    All,
}

/// The script or else the program, the files among its arguments, and what those lead to.
pub(super) fn of(command: &CommandLine, reach: Reach) -> Vec<PathBuf> {
    let arguments =
        command.arguments.iter().map(|word| command.folder.join(word.rsplit('=').next().unwrap_or(word)));
    let mut to_visit: Vec<PathBuf> = arguments.filter(|path| !has_ending(path, &OUTPUTS)).collect();
    let script = command.script();
    if script.is_none() {
        to_visit.push(command.program.clone());
    }
    // Python names its files, so only other bots need the guess that the weights beside them are theirs.
    if command.has_folder && !script.as_ref().is_some_and(|script| has_ending(script, &["py"])) {
        to_visit.extend(entries(&command.folder).filter(|path| has_ending(path, &WEIGHTS)));
    }
    let root = script.as_deref().and_then(Path::parent).unwrap_or(&command.folder);
    let (mut seen, mut files) = (BTreeSet::new(), Vec::new());
    while let Some(path) = to_visit.pop() {
        if path.is_file() && path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            if has_ending(&path, &["py"]) {
                to_visit.extend(used_by(&path, [root, &command.folder], reach));
            }
            files.push(path);
        }
    }
    files
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.collect::<BTreeSet<_>>().into_iter()
}

/// The paths that a Python file may import or read. Most of them do not exist.
fn used_by(script: &Path, [root, folder]: [&Path; 2], reach: Reach) -> Vec<PathBuf> {
    let source = plyforge_files::text::read(script).unwrap_or_default().replace('\'', "\"");
    let strings = |line: &str| line.split('"').skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>();
    let is_mode = |text: &String| {
        text.len() <= 3
            && text.contains(['w', 'a', 'x', '+'])
            && text.chars().all(|letter| "rwaxbt+".contains(letter))
    };
    let writes =
        |line: &&str| WRITING.iter().any(|sign| line.contains(sign)) || strings(line).iter().any(is_mode);
    let words: BTreeSet<&str> = source.lines().filter(writes).flat_map(identifiers).collect();
    // The name may have been put in a variable first.
    let is_written = |line: &&str| {
        let variable = line.split_once('=').and_then(|(target, _)| identifiers(target).last());
        writes(line) || variable.is_some_and(|name| words.contains(name))
    };
    let written: BTreeSet<String> = source.lines().filter(is_written).flat_map(strings).collect();
    let all = Vec::from_iter(source.lines().flat_map(strings));
    let is_read = |name: &&String| !written.contains(*name) && !has_ending(name, &OUTPUTS);
    let read = Vec::from_iter(all.iter().filter(is_read).cloned());
    let places = [script.parent().unwrap_or(root), root, folder];
    let names = read.iter().filter(|name| Path::new(name).is_relative()).cloned().chain(imports(&source));
    let mut paths = Vec::from_iter(names.flat_map(|name| places.map(|place| place.join(&name))));
    if reach == Reach::All {
        let named = folders(&places, all.into_iter().collect());
        let joined = named.iter().flat_map(|folder| read.iter().map(|name| folder.join(name)));
        paths.extend(joined.filter(|path| !SYSTEM_FOLDERS.iter().any(|system| path.starts_with(system))));
    }
    paths
}

/// These places, and the folders that the names lead to from them.
fn folders(places: &[&Path], names: BTreeSet<String>) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from_iter(places.iter().map(|place| place.to_path_buf()));
    let mut newest = Vec::from_iter(found.clone());
    for _ in 0..DEEPEST_FOLDER {
        let paths = newest.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let real = paths.filter(|path| path.is_dir()).filter_map(|path| path.canonicalize().ok());
        // A lone slash is more likely a separator than the root.
        newest = real.filter(|path| path.parent().is_some() && found.insert(path.clone())).collect();
    }
    found
}

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The files that the modules of `import` and `from` lines would be.
fn imports(source: &str) -> Vec<String> {
    let mut files = Vec::new();
    // A list of names may go on over several lines.
    let source = source.replace("\\\n", " ").replace("(\n", "( ").replace(",\n", ", ");
    for statement in source.split(['\n', ';', ':']) {
        let words: Vec<&str> =
            statement.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
        let (package, modules) = match words[..] {
            ["import", ref modules @ ..] => ("", modules),
            ["from", package, "import", ref modules @ ..] => (package, modules),
            _ => continue,
        };
        for module in modules {
            let mut path = String::new();
            for part in package.split('.').chain(module.split('.')).filter(|part| !part.is_empty()) {
                files.extend([format!("{path}{part}.py"), format!("{path}{part}/__init__.py")]);
                path += &format!("{part}/");
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_python_bot_is_its_script_its_modules_and_what_it_reads() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("brain")).unwrap();
        for (name, text) in [
            (
                "bot.py",
                "try: import sys, shared\nfrom brain import (\n  net,\n)\nLOG = 'notes.txt'\nopen(LOG, mode='at')",
            ),
            ("shared.py", "import bot\nDATA = HERE / 'brain'\nload(DATA / 'table.txt', '/proc/stat')"),
            ("brain/table.txt", ""),
            ("brain/net.py", "W = load(\"weights.txt\")"),
            ("weights.txt", ""),
            ("notes.txt", ""),
            ("rival.py", ""),
            ("rival.npy", ""),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let command = CommandLine {
            program: "python".into(),
            arguments: vec!["bot.py".into()],
            folder: folder.path().into(),
            has_folder: true,
        };
        let names = |reach| {
            BTreeSet::from_iter(of(&command, reach).iter().map(|path| path.file_name().unwrap().to_owned()))
        };
        assert_eq!(Vec::from_iter(names(Reach::Direct)), ["bot.py", "net.py", "shared.py", "weights.txt"]);
        assert_eq!(Vec::from_iter(&names(Reach::All) - &names(Reach::Direct)), ["table.txt"]);
    }
}
