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
/// What a comment begins with that holds annotations for which GGF has no property.
pub(super) const MOVETEXT: &str = "Movetext";

/// Stands for a value that is not known.
pub(super) const UNKNOWN: &str = "?";

/// The `Termination` of a game that was left without a result.
pub(super) const ADJOURNED: &str = "adjourned";

/// The letters after a result that say why a game ended early.
pub(super) const ENDINGS: [(&str, &str); 4] =
    [("r", "resignation"), ("t", "time forfeit"), ("s", "agreement"), ("l", ADJOURNED)];

/// Whether a tag of this name holds the rules, the players or the result.
pub(super) fn is_ours(name: &str) -> bool {
    let ours =
        ["Game", "Position", "Name1", "Name2", "Player1", "Player2", "Payoffs", "Result", "Score", MARGIN];
    ours.iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// Whether a tag of this name may travel as a comment.
pub(super) fn fits_comment(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !is_ours(name)
        && name != MOVETEXT
}

/// The tag that a comment such as `Event "Club night"` stands for.
pub(super) fn tag_in_comment(comment: &str) -> Option<(&str, &str)> {
    comment.strip_suffix('"')?.split_once(" \"").filter(|(name, _)| fits_comment(name))
}

/// Whether a key has a meaning of its own to us.
pub(super) fn is_known_key(key: &str) -> bool {
    ["", "GM", "TY", "RE", "BO", "CO", "B", "W"].contains(&key) || TAGS.iter().any(|it| it.0 == key)
}
