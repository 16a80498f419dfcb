//! A bot's error output, as its author may see it.
//!
//! A Python traceback quotes each file that it passes through, with its path. Where the entries share a folder, one
//! may import another, if only by accident. So another entry's lines are left out, and so are the teacher's folders.

use std::path::{Component, Path, PathBuf};

use crate::Submission;

const LEFT_OUT: &str = "  (A file of another entry is left out.)";
const FRAME: &str = "File \"";

/// Knows which files are one entrant's own.
pub(super) struct Redactor {
    own: Option<PathBuf>,
    others: Vec<PathBuf>,
}

/// The path with its `..` resolved. The files need not exist any more, and may have been on another system.
fn normalised(path: &str) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in Path::new(&path.replace('\\', "/")).components() {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}

/// The path in a line that begins a frame of a traceback.
fn path_of_frame(line: &str) -> Option<&str> {
    Some(line.trim_start_matches([' ', '|']).strip_prefix(FRAME)?.rsplit_once("\", line ")?.0)
}

impl Redactor {
    /// For the submission with this index.
    pub fn new(submissions: &[Submission], own: Option<usize>) -> Redactor {
        let paths = submissions.iter().map(|submission| normalised(&submission.path));
        let own = own.map(|index| normalised(&submissions[index].path));
        Redactor { others: paths.filter(|path| Some(path) != own.as_ref()).collect(), own }
    }

    fn is_foreign(&self, path: &str) -> bool {
        let (path, own) = (normalised(path), self.own.as_deref());
        let holds_own = |folder: &Path| own.is_some_and(|own| own.starts_with(folder));
        // An entry that is one file in a folder of its own has its modules there too.
        let belongs_to = |other: &PathBuf| {
            path.starts_with(other.parent().filter(|folder| !holds_own(folder)).unwrap_or(other))
        };
        !own.is_some_and(|own| path.starts_with(own)) && self.others.iter().any(belongs_to)
    }

    /// The text without the folder that holds the submissions.
    pub fn without_folders(&self, text: &str) -> String {
        let folder = self.own.as_deref().and_then(Path::parent).filter(|folder| folder.parent().is_some());
        let Some(folder) = folder.map(Path::to_string_lossy) else { return text.to_owned() };
        // Python doubles the backslashes of a path that it quotes.
        ["/", r"\", r"\\"].into_iter().fold(text.to_owned(), |text, separator| {
            let folder = folder.replace('\\', "/").replace('/', separator);
            text.replace(&format!("{folder}{separator}"), "").replace(&folder, ".")
        })
    }

    /// The error output without other entries' lines, and with each file called by its name alone.
    pub fn redact(&self, errors: &str) -> String {
        let mut lines = Vec::new();
        // Only the end of a long output is stored, which may begin in the middle of anybody's frame.
        let mut first_lines = errors.lines().take_while(|line| !line.contains("Traceback ("));
        let mut is_hidden = first_lines.any(|line| path_of_frame(line).is_some());
        for (index, line) in errors.lines().enumerate() {
            // A warning has its file's path at the start of a line, and then quotes the source.
            let warned = line
                .split_once(".py:")
                .filter(|it| it.1.contains("Warning: "))
                .map(|it| format!("{}.py", it.0));
            match path_of_frame(line).or(warned.as_deref()) {
                Some(path) if self.is_foreign(path) => {
                    is_hidden = true;
                    lines.push(LEFT_OUT.to_owned());
                }
                Some(path) => {
                    is_hidden = false;
                    lines.push(line.replacen(path, path.rsplit(['/', '\\']).next().unwrap_or(path), 1));
                }
                None if is_hidden && (index == 0 || line.starts_with(' ')) => {}
                None => {
                    is_hidden = false;
                    lines.push(line.to_owned());
                }
            }
        }
        lines.dedup_by(|a, b| a == LEFT_OUT && b == LEFT_OUT);
        self.without_folders(&lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_ann(errors: &str) -> String {
        for_the_first_of(["/home/t/class/ann", "/home/t/class/bo"], errors)
    }

    fn for_the_first_of(paths: [&str; 2], errors: &str) -> String {
        let submission =
            |path: &str| Submission { name: String::new(), path: path.into(), failures: Vec::new() };
        Redactor::new(&paths.map(submission), Some(0)).redact(errors)
    }

    #[test]
    fn the_modules_beside_another_s_file_are_theirs() {
        let errors = "Traceback (most recent call last):\n  File \"/c/ann/own.py\", line 1, in f\n    mine()\n  \
            File \"/c/bo/search.py\", line 1, in g\n    secret()\nKeyError";
        let shown = for_the_first_of(["/c/ann/agent.py", "/c/bo/agent.py"], errors);
        assert!(shown.contains("mine()") && !shown.contains("secret"), "{shown}");
    }

    #[test]
    fn an_output_that_is_cut_may_have_a_second_traceback() {
        let errors = "ret(x)\n    secret\n  File \"/home/t/class/bo/a.py\", line 1, in f\n    secret\nKeyError\n\
            Traceback (most recent call last):\nOSError";
        assert_eq!(
            for_ann(errors),
            format!("{LEFT_OUT}\nKeyError\nTraceback (most recent call last):\nOSError")
        );
    }

    #[test]
    fn a_traceback_keeps_the_entrant_s_own_lines_and_loses_another_s() {
        let errors = "Traceback (most recent call last):\n  \
            File \"/home/t/class/ann/./bot.py\", line 3, in <module>\n    \
            bo.move()\n  File \"/home/t/class/ann/../bo/bo.py\", line 9, in move\n    secret / 0\n    ~~~~~~~^~~\n\
            OSError: /home/t/class/ann/w.txt";
        let shown = format!(
            "Traceback (most recent call last):\n  File \"bot.py\", line 3, in <module>\n    bo.move()\n{LEFT_OUT}\n\
             OSError: ann/w.txt"
        );
        assert_eq!(for_ann(errors), shown);
    }

    #[test]
    fn the_paths_of_windows_are_understood_on_any_system() {
        let errors = "Traceback (most recent call last):\n  File \"C:\\class\\ann\\..\\bo\\bo.py\", line 9, in f\n    secret\n\
            OSError: 'C:\\\\class\\\\w.txt'";
        assert_eq!(
            for_the_first_of([r"C:\class\ann", r"C:\class\bo"], errors),
            format!("Traceback (most recent call last):\n{LEFT_OUT}\nOSError: 'w.txt'")
        );
    }

    #[test]
    fn another_s_line_is_also_left_out_of_a_warning_and_of_an_output_that_is_cut() {
        assert_eq!(
            for_ann("/home/t/class/bo/a.py:2: SyntaxWarning: no\n  secret\nmine"),
            format!("{LEFT_OUT}\nmine")
        );
        let cut = "ret(x)\n    secret\n  File \"/home/t/class/ann/a.py\", line 1, in f\n    mine()\nKeyError";
        assert_eq!(for_ann(cut), "  File \"a.py\", line 1, in f\n    mine()\nKeyError");
    }
}
