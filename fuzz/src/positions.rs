//! Files of positions, and lists of moves.

use plyforge_analysis::PositionFile;
use plyforge_files::text::Lines;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::{EVERY_GAME, accepted, pick, random_game, seed};

/// Backgammon with the cube.
const IDS: [&str; 3] = [
    "XGID=-b---BD-B---eE---c-e----B-:1:1:1:D:1:3:0:5:10",
    "XGID=-BB-------------------aab-:0:0:-1:00:2:1:3:0:6",
    "Position ID: 4HPwATDgc/ABMA\nMatch ID: QYkqASAAIAAA",
];

/// A position that is accepted can be written, read again, drawn and played on.
pub fn check(input: &[u8]) {
    let (game, text) = pick(&EVERY_GAME, input);
    let lines = accepted(Lines::of(text));
    let entries = lines.into_iter().flat_map(|lines| PositionFile::new(game, lines)).map_while(accepted);
    entries.take(20).filter_map(|entry| accepted(entry.position)).for_each(|it| check_position(game, &it));
    let (text, mut position) = (String::from_utf8_lossy(text), game.start());
    accepted(PositionFile::read_one(game, &text)).inspect(|position| check_position(game, position));
    accepted(position.play_text(&text)).inspect(|()| check_position(game, &position));
}

fn check_position(game: &AnyGame, position: &AnyPosition) {
    let text = position.text();
    assert_eq!(game.position(&text).map(|again| again.text()), Ok(text));
    assert!(game.plugin.board.pick(position, &[]).is_ok());
    for name in position.legal_moves().iter().take(4) {
        assert_eq!(position.clone().play(name), Ok(()));
    }
}

/// Positions and lists of moves from every game.
pub fn seeds() -> Vec<Vec<u8>> {
    let of_game = |(index, game)| {
        let [early, late] = [5, 40].map(|plies| random_game(game, plies));
        let rows = late.text().replace('/', "\n");
        let listed = format!("Puzzles\n# two\n{} 3\n{}; a1\n{rows}", game.start().text(), early.text());
        let table = format!("id;position\n1;\"{}\"\n", late.text());
        [late.text(), early.move_names().join(", "), listed, table].map(|text| seed(index, text))
    };
    let chance = r#"min [{"chance":[[0.25,[1,2]],[0.75,-3.5]]},4]"#;
    let trees = (0..EVERY_GAME.len()).filter(|&index| EVERY_GAME[index].position(chance).is_ok());
    let trees = trees.map(|index| seed(index, chance));
    let with_the_cube = IDS.iter().flat_map(|&id| {
        (0..EVERY_GAME.len())
            .filter(move |&index| EVERY_GAME[index].position(id).is_ok())
            .map(move |index| seed(index, id))
    });
    EVERY_GAME.iter().enumerate().flat_map(of_game).chain(trees).chain(with_the_cube).collect()
}
