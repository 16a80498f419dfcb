//! Networks, pattern tables, and evaluations' weights as text.

use plyforge_core::Rng;
use plyforge_eval::{Purpose, Tables, Weights};
use plyforge_registry::AnyGame;

use crate::{accepted, pick, resealed, seed, try_player, with_file};

/// A game, and a player that the file's path completes.
const USES: [(&str, &str); 5] = [
    ("tictactoe", "net:sims=5,hash=1,model"),
    ("tictactoe", "net:model"),
    ("checkers", "greedy:eval=patterns,model"),
    ("connect4", "greedy:eval=lines,file"),
    ("othello:size=4", "greedy:eval=squares,file"),
];

/// Weights that are accepted give a legal move.
pub fn check(input: &[u8]) {
    let ((game, player), file) = pick(&USES, input);
    let sealed = ["network", "pattern table"].map(|kind| resealed(file, kind));
    for file in sealed.iter().flatten().map(Vec::as_slice).chain([file]) {
        accepted(Tables::read(file)).inspect(|tables| drop(tables.at(0.5)));
        with_file("txt", file, |path| {
            try_player(&AnyGame::new(game).unwrap(), &format!("{player}=\"{}\"", path.display()));
        });
    }
}

/// A small file of each kind.
pub fn seeds() -> Vec<Vec<u8>> {
    let network = |actions| {
        let mut weights = Weights::random([18, 3, actions], 2, 2, &mut Rng::new(1));
        weights.notes = Purpose { game: "tictactoe".to_owned(), encoding: 1 }.notes();
        weights.notes.insert("c".to_owned(), "1.5".to_owned());
        weights.write()
    };
    vec![
        seed(0, network(9)),
        seed(1, network(0)),
        seed(2, Tables::empty(5, 2).write()),
        seed(3, "Mine\nname;value\ntwo = -1.5 # a note\nthree,2e1"),
        seed(4, "a b c d\n[[1, 2, 3, 4],\n(5 6 7 8)\n1;2;3;4\n-1.5\t0\t0\t1e3"),
    ]
}
