//! Files of positions and of games.

use plyforge_analysis::{Expected, GameFile, PositionFile, Replayed, SavedGame};
use plyforge_core::{InputError, Rng};
use plyforge_files::text::Lines;
use plyforge_registry::AnyGame;

fn read(game: &str, text: &'static str) -> Vec<(usize, Result<String, InputError>)> {
    let file =
        PositionFile::new(&AnyGame::new(game).unwrap(), Lines::new(text.as_bytes(), "it", None).unwrap());
    file.map(Result::unwrap).map(|entry| (entry.line, entry.position.map(|it| it.text()))).collect()
}

#[test]
fn comments_and_answers_are_skipped_and_a_bad_line_spoils_only_itself() {
    let entries = read("connect4:width=4,height=4", "# two\n\n12 -3\n19 0\n4 1\n");
    assert_eq!(entries[0], (3, Ok("0000/0000/0000/1200".to_owned())));
    assert!(matches!(entries[1], (4, Err(_))));
    assert_eq!(entries[2], (5, Ok("0000/0000/0000/0001".to_owned())));
}

#[test]
fn a_board_may_be_drawn_over_several_lines() {
    let entries = read("othello:size=4", "....\n.O*.\n.*O.\n....\nX\n....\n.wb.\n.bw.\n.... O\n");
    assert_eq!(entries, [(1, Ok("-----OX--XO----- X".into())), (6, Ok("-----OX--XO----- O".into()))]);
}

fn saved(spec: &str, start: &str, moves: &str) -> String {
    let game = AnyGame::new(spec).unwrap();
    let mut position = game.position(start).unwrap();
    position.play_text(moves).unwrap();
    SavedGame { position, players: vec!["human".into(), "best:level=2".into()], real_dice: true }.write(&game)
}

#[test]
fn a_saved_game_resumes_with_its_options_start_moves_and_players() {
    let text = saved("connect4:width=5,height=4", "00000/00000/00000/00200", "1 2");
    let (game, resumed) = SavedGame::read(&AnyGame::new("connect4").unwrap(), &text).unwrap();
    assert_eq!(resumed.position.text(), "00000/00000/00000/12200");
    assert_eq!(resumed.players, ["human", "best:level=2"]);
    assert_eq!(resumed.write(&game), text);
}

#[test]
fn a_record_of_another_game_or_variant_is_refused() {
    let text = saved("othello:size=6", "", "");
    for spec in ["connect4", "othello:size=6,passes=no"] {
        let error = SavedGame::read(&AnyGame::new(spec).unwrap(), &text).unwrap_err();
        assert!(error.to_string().starts_with("it is a game of 'othello:size=6'"));
    }
}

#[test]
fn titles_and_a_header_are_passed_over_and_the_header_names_the_column() {
    let positions = |text| Vec::from_iter(read("connect4", text).into_iter().map(|entry| entry.1));
    for text in [
        "My puzzles, week 3\n\n4\n45",
        "moves score\n4 1\n45 -2",
        "Puzzles\nposition,score\n4,1\n,\n\"4,5\",2",
        "sep=;\nID;Position;Moves\n1;4;3\n2;45;1",
        "id\tboard\n7\t4\n\t45",
    ] {
        assert_eq!(positions(text), positions("4\n45"), "{text}");
    }
}

#[test]
fn a_line_that_may_have_been_meant_as_a_position_is_no_title() {
    for (text, line) in [
        ("4459 draw\n4", 1),
        ("Nonsense", 1),
        ("4\nThe end", 2),
        ("id,fen\n1,4\n2", 3),
        ("1,4453\n4", 1),
        ("fen\n#DIV/0!", 2),
    ] {
        let bad =
            Vec::from_iter(read("connect4", text).into_iter().filter(|it| it.1.is_err()).map(|it| it.0));
        assert_eq!(bad, [line], "{text}");
    }
}

#[test]
fn a_position_that_never_ends_is_refused() {
    let lines = Lines::of("[\n".to_owned() + &" 1,\n".repeat(20_000)).unwrap();
    let error = PositionFile::new(&AnyGame::new("tree").unwrap(), lines).next().unwrap().unwrap_err();
    assert!(error.to_string().starts_with("line 1: a position of several lines has at most"), "{error}");
}

fn games_of(game: &AnyGame, lines: Lines) -> impl Iterator<Item = Replayed> + use<> {
    GameFile::of_lines(lines, Expected::Game(game)).unwrap().replayed()
}

/// Each game's moves, warnings and error.
fn replay(game: &AnyGame, text: &str) -> Vec<String> {
    let describe = |it: Replayed| format!("{} {:?} {:?}", it.record.moves, it.record.warnings, it.error);
    games_of(game, Lines::of(text).unwrap()).map(describe).collect()
}

#[test]
fn a_file_of_many_passages_gives_every_game_once_and_the_right_line_in_every_format() {
    for spec in ["othello", "chess", "draughts", "backgammon"] {
        let (game, mut rng) = (AnyGame::new(spec).unwrap(), Rng::new(1));
        let records = [30, 31, 32].map(|plies| {
            let mut position = game.start();
            position.play_randomly(plies & !3, &mut rng);
            SavedGame::new(position).record(&game)
        });
        for format in game.formats() {
            let few = String::from_iter(records.iter().map((format.writer)()).map(Result::unwrap));
            let copies = 300_000 / few.len();
            let (expected, many) = (replay(&game, &few), replay(&game, &few.repeat(copies)));
            assert!(expected.len() == 3 && many.len() == 3 * copies, "{spec}, {}", format.name);
            assert!(many.chunks(3).all(|games| games == expected), "{spec}, {}", format.name);

            let fault = match format.name {
                "ggf" => "(;GM[Othello]",
                "sgf" => "(;GM[6]",
                "mat" => "Game 9\n{",
                _ => "{",
            };
            let broken = few.repeat(copies) + fault;
            let last = replay(&game, &broken).pop().unwrap();
            assert!(last.contains(&format!("line {}:", broken.lines().count())), "{}: {last}", format.name);
        }
    }
}

#[test]
fn the_games_of_an_endless_file_come_as_they_are_read() {
    let mut bytes = b"[Event \"a\"]\n1. e4 e5 *\n".iter().copied().cycle();
    let endless = Endless(move |buffer: &mut [u8]| buffer.fill_with(|| bytes.next().unwrap()));
    let game = AnyGame::new("chess").unwrap();
    let mut games = games_of(&game, Lines::new(endless, "it", None).unwrap());
    assert_eq!(games.nth(20_000).unwrap().record.moves.text(), "e2e4 e7e5");
}

struct Endless<F>(F);

impl<F: FnMut(&mut [u8])> std::io::Read for Endless<F> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0(buffer);
        Ok(buffer.len())
    }
}

#[test]
fn a_game_beyond_the_limits_is_refused_and_those_before_it_are_kept() {
    let game = AnyGame::new("chess").unwrap();
    let long = format!("[Event \"a\"] 1. e4 *\n[Event \"b\"] {}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(5001));
    let large =
        format!("[Event \"a\"] 1. e4 *\n[Event \"b\"] {{{}", format!("{:1000}\n", "x").repeat(18_000));
    for (text, limit) in [(long, "at most 20000 moves"), (large, "longer than 16 MB")] {
        let games = replay(&game, &text);
        assert!(games.len() == 2 && games[0].ends_with("None") && games[1].contains(limit), "{limit}");
    }
}

#[test]
fn lines_that_are_no_games_alone_but_one_together_are_that_game() {
    let game = AnyGame::new("othello").unwrap();
    let [wrapped] = &replay(&game, "F5 D6 C3 D3\nC4 F4 C5\nB3")[..] else { panic!("not one game") };
    assert!(wrapped.starts_with("f5 d6 c3 d3 c4 f4 c5 b3 [\"its 3 lines are read as one game"), "{wrapped}");
    assert_eq!([replay(&game, "f5d6\nc4").len(), replay(&game, "f5d6\nf5a1").len()], [2, 2]);
}

#[test]
fn a_transcript_may_come_from_any_spreadsheet() {
    let game = AnyGame::new("othello").unwrap();
    for text in
        ["Club,,,\n,,,\nf5-d6,Ann,Bo,40-24\n,,,", "f5d6;Ann;Bo;40-24;", "\"f5d6\",\"Ann\",\"Bo\",\"40-24\""]
    {
        let games = Vec::from_iter(games_of(&game, Lines::of(text).unwrap()));
        assert!(
            matches!(&games[..], [it] if it.record.moves.text() == "f5 d6" && it.names() == ["Ann", "Bo"]),
            "{text}"
        );
    }
}

#[test]
fn a_score_that_may_be_a_second_move_is_pointed_out_unless_the_file_has_scores() {
    for (text, expected) in [("4\n4 4\n4 4 5\n", 1), ("4453 -2\n7 2\n", 0), ("4 0\n44\n", 0)] {
        let (sender, warnings) = std::sync::mpsc::channel();
        let file = PositionFile::new(&AnyGame::new("connect4").unwrap(), Lines::of(text).unwrap());
        file.warning(move |warning| sender.send(warning.to_owned()).unwrap()).for_each(drop);
        assert_eq!(warnings.iter().filter(|it| it.contains("write 44 for two moves")).count(), expected);
    }
}
