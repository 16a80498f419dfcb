//! The game's description.

use plyforge_core::About;

/// The game's description.
pub const ABOUT: About = About {
    title: "Backgammon",
    summary: "Backgammon: one game without the cube, a game for money with it, or a match",
    options: &[
        ("match", "0, or 1 to 64: a match to so many points, with the cube and the Crawford rule"),
        ("cube", "no or yes: one game for money, with the cube"),
        ("jacoby", "no or yes: for money, gammons count only once the cube has been turned"),
        ("beavers", "no or yes: for money, a side that is doubled may redouble at once and keep the cube"),
    ],
    choices: &[
        ("match", &["0", "1", "3", "5", "7", "9", "11", "13", "15", "17", "21", "25"]),
        ("cube", &["no", "yes"]),
        ("jacoby", &["no", "yes"]),
        ("beavers", &["no", "yes"]),
    ],
    position: "an XGID, or GNU Backgammon's Position ID with its Match ID or the dice: 4HPwATDgc/ABMA 31; a move is 8/5 6/5, pass, roll, double, take or drop, and a roll 31",
    score: "none; an analysis gives the equity: 1 for a game, 2 for a gammon, 3 for a backgammon, normalised to the cube and the score",
    evaluations: &[("shape", "in pips: point=7, block=0.7, anchor=5, blot=1, bar=2, back=8, waste=2")],
    players: &[(
        "rollout",
        "plays the position out: trials=1296 for each of the best plays=3, deciding at depth=1; time and threads",
    )],
    ..About::named("backgammon")
};
