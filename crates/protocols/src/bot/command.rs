//! A bot's command: words, which no shell ever sees.

use std::path::{Path, PathBuf};
use std::process::Command;

use plyforge_core::{Result, bail, input_error, quoted};
use plyforge_files::quoted_path;

/// Python's installer for Windows puts only its launcher, `py`, on the PATH unless it is asked for more.
const PYTHONS: &[&str] = if cfg!(windows) { &["python", "py", "python3"] } else { &["python3", "python"] };
/// A word with one of these endings is a file that has to exist.
const SCRIPTS: [&str; 9] = ["py", "js", "mjs", "rb", "pl", "sh", "jar", "lua", "jl"];

#[derive(Clone, Debug, Default)]
pub(super) struct CommandLine {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    /// Whether that folder is the bot's own, and not just where we are.
    pub has_folder: bool,
}

pub(super) fn has_ending(path: impl AsRef<Path>, endings: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |found: std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(&found) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_| has_ending(path, &["exe", "com"]);
    path.is_file() && path.metadata().is_ok_and(may_run)
}

/// Splits at spaces, except inside double quotes. Apostrophes and backslashes are plain text.
fn split(text: &str) -> Vec<String> {
    let mut in_quotes = false;
    let is_gap = |letter: char| {
        in_quotes ^= letter == '"';
        letter.is_whitespace() && !in_quotes
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

/// A bare name is looked for on the PATH, and then in the folder.
fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    let on_path =
        if name.contains(std::path::is_separator) { None } else { which::which_all_global(name).ok() };
    let mut found = on_path.into_iter().flatten().chain(which::which(folder.join(name)));
    // The library also searches relative parts of the PATH, and finds batch files, which need a shell.
    found.find(|path| path.is_absolute() && is_executable(path))
}

impl CommandLine {
    /// Without a `folder` it runs here or, if `beside_script`, where its script is.
    pub(super) fn read(text: &str, folder: Option<PathBuf>, beside_script: bool) -> Result<CommandLine> {
        let mut has_folder = folder.is_some();
        let given = folder.unwrap_or_else(|| ".".into());
        let no_folder = || input_error!("there is no folder {}", quoted_path(&given));
        let mut folder =
            std::path::absolute(&given).ok().filter(|folder| folder.is_dir()).ok_or_else(no_folder)?;
        let mut words = split(text);
        // Quotes around the whole command only protect it as a value.
        if words.len() == 1 && !folder.join(&words[0]).exists() {
            words = split(&words[0]);
        }
        let Some(first) = words.first().cloned() else {
            bail!("a bot needs cmd=COMMAND, as its last option");
        };
        let cannot_start = |word: &str, why: &str| input_error!("cannot start {}: {why}", quoted(word));

        let is_script = |word: &&mut String| has_ending(word.as_str(), &SCRIPTS) && !word.starts_with('-');
        let mut home = None;
        if let Some(script) = words.iter_mut().find(is_script) {
            let path = folder.join(&*script);
            if !path.is_file() && find_program(script, &folder).is_none() {
                return Err(cannot_start(script, "there is no such file"));
            }
            if beside_script && !has_folder && path.is_file() {
                // The folder's path may not be text, so the script is named from inside it.
                *script = format!("./{}", path.file_name().unwrap_or_default().display());
                home = path.parent().map(Path::to_owned);
            }
        }
        let program = if has_ending(&first, &["py"]) && folder.join(&first).is_file() {
            words.insert(0, "-u".to_owned());
            let pythons = PYTHONS.iter().filter_map(|name| find_program(name, &folder));
            // Windows has one there from the start, which only opens the Store unless Python came from it.
            let python = pythons.min_by_key(|path| path.iter().any(|part| part == "WindowsApps"));
            python.ok_or_else(|| cannot_start(&first, &format!("{} is not on the PATH", PYTHONS[0])))?
        } else {
            let exists = folder.join(&first).exists();
            let why = if exists { "it is not executable" } else { "there is no such program" };
            let program = words.remove(0);
            let place = if program == first { &folder } else { home.as_ref().unwrap_or(&folder) };
            find_program(&program, place).ok_or_else(|| cannot_start(&first, why))?
        };
        if let Some(home) = home {
            (folder, has_folder) = (home, true);
        }
        Ok(CommandLine { program, arguments: words, folder, has_folder })
    }

    pub(super) fn build(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder);
        // On Windows, Python would otherwise talk in the system's code page.
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONIOENCODING", "utf-8");
        command
    }

    pub(super) fn script(&self) -> Option<PathBuf> {
        let scripts = self.arguments.iter().filter(|word| has_ending(word, &SCRIPTS));
        scripts.map(|word| self.folder.join(word)).find(|path| path.is_file())
    }

    pub(super) fn label(&self) -> String {
        let main = self.script().unwrap_or_else(|| self.program.clone());
        main.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_only_split_into_words() {
        assert_eq!(
            split(r#"run  "my bot.py" a,b $HOME;x * it's """#),
            ["run", "my bot.py", "a,b", "$HOME;x", "*", "it's", ""]
        );
    }

    #[test]
    fn a_script_that_runs_in_its_own_folder_is_named_from_there() {
        let root = tempfile::tempdir().unwrap();
        let script = root.path().join("bot.py");
        std::fs::write(&script, "").unwrap();
        let command = CommandLine::read(&format!("\"{}\"", script.display()), None, true).unwrap();
        assert_eq!(command.arguments, ["-u", "./bot.py"]);
        assert_eq!(command.script(), Some(script));
    }

    #[test]
    #[cfg(unix)]
    fn a_bare_name_is_looked_for_on_the_path_and_then_in_the_folder() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [shell, own] = ["sh", "own-bot"].map(|name| folder.path().join(name));
        for path in [&shell, &own] {
            std::fs::write(path, "").unwrap();
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        assert!(find_program("sh", folder.path()).is_some_and(|found| found != shell));
        assert_eq!(find_program("./sh", folder.path()), Some(shell));
        assert_eq!(find_program("own-bot", folder.path()), Some(own));
    }

    #[test]
    fn a_command_that_cannot_start_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("notes"), "").unwrap();
        let error =
            |text| CommandLine::read(text, Some(folder.path().into()), false).unwrap_err().to_string();
        assert_eq!(error("no-such-bot -x"), "cannot start 'no-such-bot': there is no such program");
        assert_eq!(error("\"python3 gone.py\""), "cannot start 'gone.py': there is no such file");
        assert_eq!(error("./notes"), "cannot start './notes': it is not executable");
        assert!(error("").contains("needs cmd="));
    }
}
