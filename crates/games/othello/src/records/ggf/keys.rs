//! Which of our tags hold which of GGF's properties.

/// Its keys that are our tags. `EV` is only read.
pub(super) const TAGS: [(&str, &str); 13] = [
    ("PC", "Site"),
    ("DT", "Date"),
    ("PB", "Name1"),
    ("PW", "Name2"),
    ("RB", "BlackRating"),
    ("RW", "WhiteRating"),
    ("TI", "TimeControl"),
    ("TB", "BlackTimeControl"),
    ("TW", "WhiteTimeControl"),
    ("KB", "BlackKomiBid"),
    ("KW", "WhiteKomiBid"),
    ("KM", "Komi"),
    ("EV", "Event"),
];

/// The tag for `TY`, such as `s8r20`, where that says more than the board's size.
pub(super) const MATCH_TYPE: &str = "MatchType";
/// The tag for the number in `RE`, where that does not give the discs.
pub(super) const MARGIN: &str = "Margin";
/// The tags for the fields after each move. They have a word for each move, passes included.
pub(super) const MOVE_FIELDS: [&str; 2] = ["MoveScores", "MoveTimes"];
/// The tag for comments and unknown properties, each after the number of moves before it: `2 CO[a note]`.
pub(super) const OTHER_PROPERTIES: &str = "OtherProperties";
/// The tags that mean nothing to the programs that read PGN, and are too long for them.
pub(in crate::records) const LONG_TAGS: [&str; 3] = [MOVE_FIELDS[0], MOVE_FIELDS[1], OTHER_PROPERTIES];

/// Stands for a value that is not known.
pub(super) const UNKNOWN: &str = "?";

/// The `Termination` of a game that was left without a result.
pub(super) const ADJOURNED: &str = "adjourned";

/// The letters after a result that say why a game ended early.
pub(super) const ENDINGS: [(&str, &str); 4] =
    [("r", "resignation"), ("t", "time forfeit"), ("s", "agreement"), ("l", ADJOURNED)];

/// Whether a tag of this name may travel as a comment. The rules, the players and the result never do.
pub(super) fn fits_comment(name: &str) -> bool {
    let ours =
        ["Game", "Position", "Name1", "Name2", "Player1", "Player2", "Payoffs", "Result", "Score", MARGIN];
    name.starts_with(|letter: char| letter.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !ours.iter().chain(&LONG_TAGS).any(|it| it.eq_ignore_ascii_case(name))
}
