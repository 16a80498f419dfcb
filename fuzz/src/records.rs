//! Files of games, in every format.

use plyforge_analysis::{Expected, GameFile, Replayed, SavedGame};
use plyforge_files::text::Lines;

use crate::{EVERY_GAME, accepted, pick, random_game, seed, with_file};

/// How a file of WTHOR's begins: the century, the day, two games, their year and the board's size.
const WTHOR: [u8; 16] = [20, 26, 1, 1, 2, 0, 0, 0, 0, 0, 0xea, 7, 8, 0, 22, 0];

/// Games of backgammon with the cube: a match with an illegal play, a beaver, and a position that is set up.
const WITH_THE_CUBE: [&str; 3] = [
    "5 point match\n Game 1\n A : 2     B : 1\n 1) 31: 8/5 6/4     Doubles => 2\n 2) Takes     42: 8/2\n Wins 4 points",
    "; [Jacoby \"On\"]\n0 point match\n Game 1\n 1) 31: 8/4     Doubles => 2\n 2) Beavers => 4     42: 8/2",
    "(;GM[6]MI[length:3][ws:1][bs:0]RE[B+2R];CP[b];CV[2];PL[B]AW[f][f]AB[s][s][x];B[double];W[take];B[21xzst])",
];

/// A game that is accepted has the same moves after it has been written in any format that can hold it.
pub fn check(input: &[u8]) {
    let (game, file) = pick(&EVERY_GAME, input);
    if file.first() == Some(&WTHOR[0]) {
        with_file("wtb", file, |path| {
            accepted(GameFile::open(path, Expected::Game(game), None))
                .into_iter()
                .flat_map(GameFile::replayed)
                .for_each(rewrite)
        });
    }
    accepted(Lines::of(file).and_then(|lines| GameFile::of_lines(lines, Expected::Any(Some(game)))))
        .into_iter()
        .flat_map(GameFile::replayed)
        .take(5)
        .for_each(rewrite);
    accepted(SavedGame::read(game, &String::from_utf8_lossy(file)));
}

fn rewrite(replayed: Replayed) {
    let Replayed { game, position, record, error } = replayed;
    if accepted(error.map_or(Ok(()), Err)).is_none() || position.plies() < 2 {
        return;
    }
    for text in game.formats().filter_map(|format| accepted((format.writer)()(&record))) {
        let again = Vec::from_iter(
            GameFile::of_lines(Lines::of(&*text).unwrap(), Expected::Game(&game)).unwrap().replayed(),
        );
        // Some formats leave out a pass or a roll at the very end.
        let is_same = |again: &Replayed| {
            let (ours, theirs) = (position.move_names(), again.position.move_names());
            again.error.is_none() && ours.starts_with(&theirs) && ours.len() <= theirs.len() + 1
        };
        assert!(matches!(&again[..], [again] if is_same(again)), "{text}");
    }
}

/// Two games of each kind in each of its formats, and a file of WTHOR's.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    let squares = [&[0, 0, 1, 0, 2, 0, 30, 30, 56, 64, 33][..], &[0; 57]].concat();
    for (index, game) in EVERY_GAME.iter().enumerate() {
        let records = [4, 24].map(|plies| {
            let players = vec!["Ann \"A\"".to_owned(); game.seats()];
            SavedGame { players, ..SavedGame::new(random_game(game, plies)) }.record(game)
        });
        for format in game.formats() {
            let text = String::from_iter(records.iter().flat_map((format.writer)()));
            seeds.extend([
                seed(index, text.replacen(" 2.", " {a note} (1... x) $1 2.", 1)),
                seed(index, text.replacen(" 2.", "!? {[%clk 0:01:00]} (1... -- ; x\n) += 2.", 1)),
                seed(index, text),
            ]);
        }
        seeds.push(seed(index, format!("Games\n{}\n{}", records[0].moves, records[1].moves)));
        let (moves, seats) = (records[1].moves.names(), game.seat_names().join(","));
        seeds.push(seed(index, format!("id,{seats},result,moves\n1,Ann,Bo,1-0,\"{}\"", moves.join(", "))));
        seeds.push(seed(index, format!(r#"{{"players": ["Ann", "Bo"], "moves": {moves:?}}}"#)));
        seeds.extend(
            WITH_THE_CUBE.iter().filter(|_| game.spec() == "backgammon").map(|text| seed(index, text)),
        );
        seeds.extend(
            (game.spec() == "othello").then(|| seed(index, [&WTHOR[..], &squares, &squares].concat())),
        );
    }
    seeds
}
