//! Every kind of file that users bring: as people save it, and damaged.

use plyforge::Rng;
use serde_json::Value;

use crate::work_folder::WorkFolder;

/// A file's name, the command that reads it, a title or a header that may stand above it, and its text.
const KINDS: [(&str, &str, &str, &str); 9] = [
    ("a.txt", "solve tictactoe a.txt", "My puzzles\nposition", "xx.oo....\nx...o....\n"),
    ("a.txt", "match othello random random --games 4 --openings a.txt", "Openings, 2026", "f5d6\nf5f6\n"),
    ("a.json", "match checkers random random --games 2 --openings a.json", "", "[\n\"11-15\"\n]\n"),
    (
        "a.pgn",
        "replay chess a.pgn",
        "Club games",
        "[White \"Zoë\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n",
    ),
    ("a.txt", "replay connect4 a.txt", "Club games", "[Game \"connect4\"]\n[Name1 \"Zoë\"]\n\n4 4 5\n"),
    (
        "a.txt",
        "analyse connect4 --moves 44 -p greedy:eval=lines,file=a.txt,name=a",
        "name value",
        "two 3\nthree 7\n",
    ),
    (
        "a.txt",
        "analyse othello:size=4 -p greedy:eval=squares,file=a.txt,name=a",
        "My table",
        "9,1,2,9\n3,4,5,6\n7,8,1,2\n9,3,4,9\n",
    ),
    ("a.csv", "rate a.csv", "Spring league", "Zoë,Bo\nBo,Cy=Zoë\nCy,Bo\n"),
    (
        "a.toml",
        "tournament a.toml --games 4",
        "",
        "game = \"connect4\"\nplayers = [\"random\", \"greedy\"]\n",
    ),
];

/// The answers, without what depends on the clock or on the lines' numbers.
fn answers(work: &WorkFolder, (name, command): (&str, &str), file: impl AsRef<[u8]>) -> Vec<Value> {
    fn strip(value: &mut Value) {
        value
            .as_object_mut()
            .into_iter()
            .for_each(|it| it.retain(|key, _| !key.ends_with("seconds") && key != "line"));
        value.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).for_each(strip);
        value.as_array_mut().into_iter().flatten().for_each(strip);
    }
    std::fs::write(work.path(name), &file).unwrap();
    let run = work.run(&format!("{command} --json --seed 1"));
    assert_eq!(
        run.status,
        Some(0),
        "{command} of {}: {}{}",
        file.as_ref().escape_ascii(),
        run.out,
        run.errors
    );
    let mut answers = run.json();
    answers.iter_mut().for_each(strip);
    answers
}

#[test]
fn a_file_gives_the_same_answers_however_it_was_saved() {
    let work = WorkFolder::new();
    for (name, command, title, text) in KINDS {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let mut forms = vec![
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(|letter| letter as u8).collect(),
            marked.into_bytes(),
            format!("\n\n{}", text.replace('\n', "  \n\n")).into_bytes(),
            format!("{title}\n{}", text.trim_end()).into_bytes(),
        ];
        if name != "a.json" {
            forms.push(format!("# A comment, of 2 parts\n{text}# The end\n").into_bytes());
        }
        if text.contains(',') && name != "a.toml" {
            forms.extend([";", "\t"].map(|separator| text.replace(',', separator).into_bytes()));
        }
        if !text.contains("Zoë") {
            let shouted = text.to_uppercase().replace("\"RANDOM\", \"GREEDY\"", "\"random\", \"greedy\"");
            forms.push(shouted.into_bytes());
        }
        let plain = answers(&work, (name, command), text);
        for form in forms {
            assert_eq!(answers(&work, (name, command), &form), plain, "{command} of {}", form.escape_ascii());
        }
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_and_is_left_as_it_was() {
    const SPLINTERS: [&str; 14] =
        ["", "\"", "=", ",", ";", "\n", "[", "]", "{", "#", "-1", "9e99", "\0", "İ"];
    let (work, mut rng) = (WorkFolder::new(), Rng::new(1));
    for (name, command, _, text) in KINDS.into_iter().cycle().take(60 * KINDS.len()) {
        let mut file = text.as_bytes().to_vec();
        for _ in 0..=rng.below(3) {
            let at = rng.below(file.len());
            file.splice(at..at + rng.below(2), SPLINTERS[rng.below(SPLINTERS.len())].bytes());
        }
        std::fs::write(work.path(name), &file).unwrap();
        let run = work.run(command);
        let is_refused = run.status == Some(2) && run.errors.contains("error: ");
        assert!(run.status == Some(0) || is_refused, "{command} of {}: {}", file.escape_ascii(), run.errors);
        assert_eq!(std::fs::read(work.path(name)).unwrap(), file);
    }
}

#[test]
fn deep_nesting_is_refused_or_passed_over_without_filling_the_stack() {
    let (work, deep) =
        (WorkFolder::new(), |open: &str, close: &str| open.repeat(200_000) + &close.repeat(200_000));
    for (name, command, text) in [
        ("a.txt", "solve tree a.txt", deep("[", "]")),
        ("a.json", "match chess random random --openings a.json", deep("[", "]")),
        ("a.toml", "tournament a.toml", format!("game = {}", deep("[", "]"))),
    ] {
        work.write(name, &text);
        assert!(work.refusal(command).contains("line 1"), "{command}");
    }
    work.write("a.pgn", &format!("1. e4 {} e5 *", deep("(", ")")));
    assert_eq!(work.answer("replay chess a.pgn")["moves"][1], "e7e5");
}
