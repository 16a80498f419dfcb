//! Portable Draughts Notation 3.0, read forgivingly and written strictly.

mod normalise;
mod read;
mod write;

use plyforge_records::{Format, PortableGame};

/// The format.
pub const PDN: Format = Format {
    name: "pdn",
    read: read::games,
    begins_game: PortableGame::begins,
    writer: || Box::new(write::game),
    left_out: |_| Vec::new(),
};

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::{Notation, Position};
    use plyforge_records::{Line, Record};

    use super::*;
    use crate::Draughts;
    use crate::tests::{position, variants};

    fn read(spec: &str, text: &str) -> Vec<Result<Record, String>> {
        (PDN.read)(spec, text.into())
            .unwrap()
            .into_iter()
            .map(|game| game.map_err(|error| error.to_string()))
            .collect()
    }

    fn write(position: &Position<Draughts>, more: &[(&str, &str)]) -> String {
        let (spec, start) = (position.game().spec(), position.game().write_position(&position.states()[0]));
        let tags = [("Game", &spec[..]), ("Position", &start)].into_iter().chain(more.iter().copied());
        let tags = tags.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        (PDN.writer)()(&Record { tags, moves: Line::of(position.move_names()), ..Record::default() }).unwrap()
    }

    #[test]
    fn written_games_read_back() {
        for (game, seed) in variants().flat_map(|game| (0..50).map(move |seed| (game.clone(), seed))) {
            let played = random_game(&Position::new(game.clone()), seed);
            let text = write(&played, &[("Name1", "A \"B\""), ("Payoffs", "1 -1")]);
            let [Ok(record)] = &read("draughts", &text)[..] else { panic!("{text}") };
            let mut again = Position::new(game.clone());
            again.play_text(&record.moves.text()).unwrap();
            assert_eq!(again.moves(), played.moves());
            assert_eq!((record.tag("Game"), record.tag("Name1")), (Some(&game.spec()[..]), Some("A \"B\"")));
            assert_eq!((record.payoffs(), &record.warnings[..]), (Some(vec![1.0, -1.0]), &[][..]));
        }
    }

    #[test]
    fn only_an_ambiguous_capture_is_written_with_its_route() {
        let mut game = position("international", "B:WK4:B8,20,32,37,6");
        game.play_text("8-13 4x27x38x15 37-41 15-47 6-11 47x36").unwrap();
        insta::assert_snapshot!(write(&game, &[("Name2", "B"), ("Payoffs", "0 0"), ("bad tag", "x")]));
    }

    #[test]
    fn the_rules_come_from_the_tags_the_spec_or_the_moves() {
        let game = |spec, text| {
            let record = read(spec, text).remove(0)?;
            Ok::<_, String>((record.tag("Game").unwrap().to_owned(), record.warnings.len()))
        };
        assert_eq!(
            game("draughts", "[GameType \"25,W,8,8,A0,0\"] 1. c3-d4"),
            Ok(("draughts:rules=russian".into(), 0))
        );
        assert_eq!(game("draughts:rules=pool", "1. 11-15"), Ok(("draughts:rules=pool".into(), 0)));
        assert_eq!(game("draughts", "1. 11-15"), Ok(("draughts:rules=english".into(), 1)));
        assert_eq!(game("draughts", "1. 32-28"), Ok(("draughts".into(), 0)));
        assert!(
            game("draughts", "\n[GameType \"22\"] 1. 21-17")
                .unwrap_err()
                .starts_with("line 2, GameType: '22'")
        );
        assert!(game("draughts", "[Variant \"Frisian\"] 1. 32-28").is_err());
    }

    #[test]
    fn old_habits_are_read() {
        let record = read("draughts", "[Result \"4-6\"]\n01. 32 - 28* 19- 23 02. 28x19 ( 2. 33-29 ) 4-6")
            .remove(0)
            .unwrap();
        assert_eq!((&*record.moves.text(), record.warnings.len()), ("32-28 19-23 28x19", 1));
        let record = read("draughts", "[FEN \"?:W28:B1\"] 1... 1-6 *").remove(0).unwrap();
        assert_eq!(record.tag("Position"), Some("B:W28:B1"));
    }

    #[test]
    fn jumps_written_as_moves_are_joined_and_later_moves_settle_a_route() {
        let moves = |text: &str| {
            read("draughts", &format!("[FEN \"W:WK4:B13,20,32,37\"] {text}")).remove(0).unwrap().moves.text()
        };
        assert_eq!(moves("1. 4x27 27x38 2. 38x15 37-41"), "4x27x38x15 37-41");
        assert_eq!(moves("1. 4x15 32-37"), "4x31x42x15 32-37");
        assert_eq!(moves("1. 4x15"), "4x15");
    }

    #[test]
    fn an_english_game_with_the_first_player_at_the_bottom_is_turned() {
        let record = read("draughts", "[Variant \"American/English\"][P1 \"A\"] 1. c3-d4 b6-c5 1-0")
            .remove(0)
            .unwrap();
        assert_eq!((&*record.moves.text(), record.tag("Name1")), ("11-15 24-19", Some("A")));
        let unified = "[GameType \"23,W,8,8,A0,0\"][White \"A\"][FEN \"W:Wc3:Bd4\"] 1. c3xe5 1-0";
        let record = read("draughts", unified).remove(0).unwrap();
        assert_eq!(
            ["Position", "Name1", "Payoffs"].map(|it| record.tag(it).unwrap()),
            ["B:W15:B11", "A", "1 -1"]
        );
    }

    #[test]
    fn calling_the_first_player_white_does_not_change_the_numbers_of_the_squares() {
        let read = |text: &str| read("draughts", &format!("[white \"A\"]{text}")).remove(0).unwrap();
        for text in ["[GameType \"21,W,8,8,N1,0\"] 1. 11-15 *", "[GameType \"21,w,8,8,N1,0\"] 1. 22-18 *"] {
            assert_eq!((&*read(text).moves.text(), read(text).tag("Name1")), ("11-15", Some("A")), "{text}");
        }
        let record = read("[GameType \"21,W,8,8,N1,0\"][FEN \"W:W1:B32\"] 1. 1-5 *");
        assert_eq!((&*record.moves.text(), record.tag("Position")), ("1-5", Some("B:W32:B1")));
    }

    #[test]
    fn known_rules_on_another_board_are_refused() {
        assert!(read("draughts", "[GameType \"25,W,10,8,A0,0\"] 1. c3-d4 *")[0].is_err());
    }
}
