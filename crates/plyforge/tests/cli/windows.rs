//! What differs on Windows.

use crate::work_folder::WorkFolder;

#[test]
fn a_pattern_is_expanded_where_files_are_taken_and_nowhere_else() {
    let work = WorkFolder::new();
    for (name, moves) in [("[club]/a.txt", "44"), ("[club]/B.TXT", "45"), ("[club]/._a.txt", "junk")] {
        work.write(name, &format!("{moves}\n"));
    }
    let run = work.run(r"replay connect4 [club]\*.txt --json");
    assert_eq!((run.status, run.json().len()), (Some(0), 2), "{}", run.errors);
    assert!(work.refusal("solve connect4 --moves *").contains("'*'"));
}

#[test]
fn two_outputs_that_differ_only_in_case_are_refused() {
    let work = WorkFolder::new();
    work.answer("match tictactoe random random --games 2 --db r.db");
    assert!(work.refusal("report r.db --html out.csv --export OUT.csv").contains("two outputs"));
}
