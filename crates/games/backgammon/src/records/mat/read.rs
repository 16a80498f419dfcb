//! Reading `.mat`: finding its matches and their games, and the rules that each was played under.

use plyforge_core::{InputError, Result, Spec, input_error, quoted};
use plyforge_records::{Comment, Games, Passage, Record};

use super::header::{self, Header};
use super::rows;
use crate::records::transcript::Transcript;
use crate::stakes::{Scoring, Stakes};
use crate::state::State;

/// What a heading says of a game at match point that is not the Crawford game.
pub(super) const AFTER_CRAWFORD: &str = "post-Crawford";

/// The lines under a game's heading, with their numbers.
struct Written<'a> {
    /// In lower case.
    heading: String,
    lines: Vec<(&'a str, usize)>,
    /// The header above it, if it begins a match.
    header: Option<Header>,
    error: Option<InputError>,
    /// Those on lines of their own, above it or in it.
    comments: Vec<Comment>,
}

/// What is known of the match that is being read. It may run on into the next passage.
#[derive(Clone, Default)]
struct Session {
    header: Header,
    /// The refusal of the variation that it is of.
    variation: Option<InputError>,
    has_double: bool,
    has_beaver: bool,
    /// What the last game that could be read was played for.
    last_stakes: Option<Stakes>,
}

/// The games, if the text is in this format. `spec` gives the rules that the file leaves open.
pub(super) fn games(spec: &str, passage: Passage) -> Option<Games> {
    let remembered = passage.memory.and_then(|memory| memory.take()?.downcast::<Session>().ok());
    let mut session = remembered.map_or_else(Session::default, |session| *session);
    let asked =
        Spec::parse(spec).and_then(|mut spec| Scoring::of_spec(&mut spec)).unwrap_or(Scoring::Cubeless);
    let written = split(passage, &mut session.variation)?;
    let mut games = Vec::new();
    for games_of_match in written.chunk_by(|_, next| next.header.is_none()) {
        if let Some(header) = games_of_match[0].header.clone() {
            session = Session { header, variation: session.variation, ..Session::default() };
        }
        let read = |game: &Written| game.error.clone().map_or_else(|| rows::read(&game.lines), Err);
        let transcripts = Vec::from_iter(games_of_match.iter().map(read));
        session.has_double |= transcripts.iter().flatten().any(Transcript::has_double);
        session.has_beaver |= transcripts.iter().flatten().any(Transcript::has_beaver);
        for (game, read) in games_of_match.iter().zip(transcripts) {
            games.push(read.and_then(|transcript| session.record(game, transcript, asked)));
        }
    }
    passage.memory.inspect(|memory| _ = memory.replace(Some(Box::new(session))));
    Some(games)
}

fn split<'a>(passage: Passage<'a>, variation: &mut Option<InputError>) -> Option<Vec<Written<'a>>> {
    let mut games = Vec::<Written>::new();
    // What has been read since the last game's last line, which may be the header of a new match.
    let (mut next_header, mut comments) = (None::<Header>, Vec::new());
    for (line, number) in passage.lines() {
        let lower = line.trim().to_lowercase();
        if let Some(comment) = line.trim().strip_prefix(';').map(str::trim_start) {
            let is_kept = header::is_part(&lower) && next_header.get_or_insert_default().add(comment);
            comments.extend(if is_kept { None } else { header::comment(comment) });
        } else if let Some(length) = header::length(&lower) {
            // eXtreme Gammon gives a session for money this length.
            let length = length.parse().ok().map(|length| if length == 99_999 { 0 } else { length });
            next_header.get_or_insert_default().length = length;
        }
        let refusal = |fault: &str| input_error!("line {number}: {} {fault}", quoted(line.trim()));
        match (lower.strip_prefix([';', '#']).map(str::trim_start), games.last_mut()) {
            (Some(comment), _) if comment.starts_with("[variation ") => {
                *variation =
                    (!comment.contains("\"backgammon\"")).then(|| refusal("is not ordinary backgammon"));
            }
            (Some(comment), Some(game)) if comment.starts_with("set pos=") => {
                game.error.get_or_insert(refusal("sets up a position, which is not read"));
            }
            (Some(_), _) => {}
            // Our own records may have any title.
            _ if lower.starts_with("[game \"") && passage.line == 1 => return None,
            _ if lower.is_empty() || header::length(&lower).is_some() => {}
            _ if is_heading(&lower) => {
                let mut header = next_header.take();
                let mut comments = std::mem::take(&mut comments);
                // A title may look like a heading.
                if matches!(&games[..], [only] if only.lines.is_empty()) {
                    let title = games.remove(0);
                    header = header.or(title.header);
                    comments.splice(..0, title.comments);
                }
                games.push(Written {
                    lines: Vec::new(),
                    error: variation.clone(),
                    heading: lower.clone(),
                    header,
                    comments,
                });
            }
            (None, Some(game)) => {
                game.lines.push((line, number));
                game.comments.append(&mut comments);
                game.comments.extend(next_header.take().into_iter().flat_map(Header::into_comments));
            }
            (None, None) => {}
        }
    }
    if let Some(last) = games.last_mut() {
        last.comments
            .extend(comments.into_iter().chain(next_header.into_iter().flat_map(Header::into_comments)));
    }
    (!games.is_empty()).then_some(games)
}

impl Session {
    /// A session without a length has the cube if anything speaks of one.
    fn scoring(&self, asked: Scoring) -> Result<Scoring> {
        let header = &self.header;
        match (header.length, asked) {
            (Some(length @ 1..), _) => return Scoring::of_length(length),
            (None, Scoring::Match(_)) => return Ok(asked),
            _ => {}
        }
        let (jacoby, beavers) = (header.flag("Jacoby"), header.flag("Beaver"));
        let by_header = header.value("CubeLimit").map_or(jacoby.or(beavers).is_some(), |limit| limit != "1");
        if !self.has_double && !by_header && !matches!(asked, Scoring::Money { .. }) {
            return Ok(Scoring::Cubeless);
        }
        let beavers = self.has_beaver || beavers.unwrap_or(asked.has_beavers());
        Ok(Scoring::Money { jacoby: jacoby.unwrap_or(asked.has_jacoby()), beavers })
    }

    fn record(&mut self, game: &Written, mut transcript: Transcript, asked: Scoring) -> Result<Record> {
        let at_line = |error: InputError| error.at(format!("line {}", transcript.record.line.max(1)));
        let mut stakes = Stakes::new(self.scoring(asked).map_err(at_line)?);
        let score = transcript.score;
        if stakes.scoring.length().is_some() {
            let is_said_to_be_later = game.heading.replace(' ', "-").contains(&AFTER_CRAWFORD.to_lowercase());
            let is_first = match self.last_stakes {
                Some(last) if last.has_match_point() => false,
                // If both sides have scored since, a game is missing, which may have been the Crawford game.
                Some(last) if (0..2).any(|seat| u32::from(last.score[seat]) == score[seat]) => true,
                _ => !transcript.has_double() && score[0] != score[1],
            };
            let is_crawford = is_first && !is_said_to_be_later && self.header.flag("Crawford") != Some(false);
            stakes = stakes
                .at_score(score, is_crawford && stakes.scoring != Scoring::Match(1))
                .map_err(at_line)?;
            self.last_stakes = Some(stakes);
            // Other programs write a limit for every match, and mean one only where it rules the cube out.
            if self.header.value("CubeLimit") == Some("1") && !self.has_double {
                stakes.limit = 0;
            }
        }
        let record = &mut transcript.record;
        self.header.describe(record);
        let opening =
            opening_plies(&game.heading).map(|plies| (Record::OPENING_PLIES.to_owned(), plies.to_string()));
        record.tags.extend(opening);
        record.moves.before.comments.splice(..0, game.comments.iter().cloned());
        transcript.into_record(State::opening(stakes))
    }
}

/// The number in a heading such as `game 2 ; [openingplies "4"]`.
fn opening_plies(heading: &str) -> Option<u32> {
    let comment = heading.split_once(';')?.1.trim();
    let (name, value) = comment.strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")?;
    if name.eq_ignore_ascii_case(Record::OPENING_PLIES) { value.parse().ok() } else { None }
}

/// Whether it is like `game 2` or `game 2 (crawford)`.
pub(super) fn is_heading(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("game")
        && words.next().is_some_and(|number| number.starts_with(|letter: char| letter.is_ascii_digit()))
        && !line.trim_end_matches(':').contains(':')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(text: &str) -> Option<Games> {
        super::games("backgammon", text.into())
    }

    fn read(lines: &str) -> Result<String, String> {
        let game =
            games(&format!("Game 2 (Crawford)\n Ann : 0                 Bo : 0\n{lines}")).unwrap().remove(0);
        game.map(|record| record.moves.text()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_missing_turn_and_play_after_a_drop_are_refused() {
        assert_eq!(
            read(" 1) 31: 8/4\n 2) 42: 8/2").unwrap_err(),
            "move 2 of Ann (line 4): a turn of Bo is missing"
        );
        assert!(
            read(" 1) 31: 8/4   Doubles => 2\n 2) Drops   42: 8/2")
                .unwrap_err()
                .contains("after the game has ended")
        );
    }

    #[test]
    fn only_a_blank_last_roll_is_left_unplayed() {
        assert_eq!(
            [read(" 1) 31: ???").unwrap(), read(" 1) 31: Cannot Move").unwrap()],
            ["31", "31 illegal:pass"]
        );
    }

    const GAME: &str = " 1 point match\n Game 1\n Ann : 0                 Bo : 0\n  1) 31: 8/5 6/5         Doubles => 2\n  2) Drops\n";

    #[test]
    fn titles_comments_and_shorter_words_leave_a_match_as_it_is() {
        let essence = |text: &str| {
            Vec::from_iter(
                games(text)
                    .unwrap()
                    .into_iter()
                    .map(Result::unwrap)
                    .map(|it| (it.payoffs(), it.moves.text())),
            )
        };
        for text in [
            format!("Game 3 of the final\n{GAME}"),
            GAME.replace("Game 1", "GAME\t1:"),
            GAME.replace("Doubles => 2", "double ; too early").replace("Drops", "Drop"),
        ] {
            assert_eq!(essence(&text), essence(GAME), "{text}");
        }
        assert_eq!(essence(&GAME.repeat(2)), [essence(GAME), essence(GAME)].concat());
        assert!(games("Game 1\n[Game \"backgammon\"]\n31").is_none());
    }

    #[test]
    fn another_variation_and_a_position_that_is_set_up_are_refused_with_their_line() {
        let error = |text: String| games(&text).unwrap().remove(0).unwrap_err().to_string();
        assert!(error(format!("; [Variation \"NackGammon\"]\n{GAME}")).starts_with("line 1: "));
        assert!(error(GAME.replace("  1)", "; Set Pos=-b----E/0\n  1)")).starts_with("line 4: "));
        assert!(games(&format!("; [Variation \"Backgammon\"]\n{GAME}")).unwrap()[0].is_ok());
    }

    fn records(text: &str) -> Vec<Record> {
        games(text).unwrap().into_iter().map(Result::unwrap).collect()
    }

    #[test]
    fn each_game_has_the_tags_and_the_length_of_its_own_match_and_its_score() {
        let header = "; [Match ID \"7\"]\n; [Player 1 \"Ann\"]\n; [Payoffs \"3 -3\"]\n";
        let second = GAME.replace(" 1 point match\n", "").replace("Bo : 0", "Bo : 1");
        let found = records(&format!("{header}{}{second}{GAME}", GAME.replace("1 point", "5 point")));
        let tags = |name| Vec::from_iter(found.iter().map(|record| record.tag(name).unwrap_or("-")));
        assert_eq!(tags("MatchID"), ["7", "7", "-"]);
        assert_eq!(tags("MatchLength"), ["5", "5", "1"]);
        assert_eq!(tags("MatchScore"), ["0-0", "0-1", "0-0"]);
        assert_eq!([tags("Payoffs"), tags("OriginalPayoffs")], [["-1 1"; 3], ["3 -3", "3 -3", "-"]]);
        assert_eq!([tags("Player1"), tags("OriginalPlayer1")], [["-"; 3]; 2]);
    }

    #[test]
    fn every_comment_is_kept() {
        let game = GAME.replace("=> 2", "=> 2 ; too early").replace("  2)", "; [Clock \"1\"]\n  2)");
        let found = records(&format!("; the final\n{game}; the end"));
        assert_eq!(
            Vec::from_iter(found[0].moves.before.comments.iter().map(Comment::text)),
            ["the final", "[Clock \"1\"]", "the end", "move 1: too early"]
        );
        let many = &records(&format!("{}{GAME}", "; [Site \"x\"]\n".repeat(100)))[0];
        assert_eq!(
            many.tags.iter().filter(|tag| tag.0 == "Site").count() + many.moves.before.comments.len(),
            100
        );
    }

    #[test]
    fn a_long_line_of_colons_is_refused_at_once() {
        assert!(games(&format!("Game 1\n{}1", ":".repeat(500_000))).unwrap()[0].is_err());
    }

    fn starts(text: &str) -> Vec<State> {
        let start = |record: &Record| crate::records::played::games(record).unwrap()[0].first;
        records(text).iter().map(start).collect()
    }

    fn unfinished(length: u32, scores: &[[u32; 2]]) -> String {
        let game = |[ann, bo]: &[u32; 2]| format!(" Game 1\n Ann : {ann}      Bo : {bo}\n  1) 31: 8/5 6/5\n");
        format!(" {length} point match\n{}", String::from_iter(scores.iter().map(game)))
    }

    #[test]
    fn the_crawford_game_is_the_first_at_match_point() {
        let crawford = |text: &str| Vec::from_iter(starts(text).iter().map(|it| it.stakes.is_crawford));
        let text = unfinished(5, &[[2, 0], [4, 0], [4, 1], [4, 4]]);
        assert_eq!(crawford(&text), [false, true, false, false]);
        assert_eq!(crawford(&format!("; [Crawford \"Off\"]\n{text}")), [false; 4]);
        let alone = unfinished(5, &[[4, 1]]);
        assert_eq!(
            [crawford(&alone), crawford(&alone.replace("6/5", "6/5   Doubles => 2"))],
            [[true], [false]]
        );
    }

    #[test]
    fn a_crawford_game_that_is_missing_or_spoilt_does_not_pass_to_the_next() {
        let doubled = |text: String| format!("{}   Doubles => 2\n", text.trim_end());
        let whole = doubled(unfinished(3, &[[1, 0], [2, 0], [2, 1]]));
        let spoilt = whole.replace("2      Bo : 0\n  1) 31", "2      Bo : 0\n  1) 72");
        for text in [spoilt, doubled(unfinished(3, &[[1, 0], [2, 1]])), unfinished(5, &[[4, 4]])] {
            let last = games(&text).unwrap().pop().unwrap().unwrap();
            let stakes = crate::records::played::games(&last).unwrap()[0].first.stakes;
            assert!(!stakes.is_crawford && last.warnings.is_empty(), "{text}");
        }
    }

    #[test]
    fn a_match_may_rule_the_cube_out_and_an_endless_one_is_for_money() {
        let without_cube = starts(&format!("; [CubeLimit \"1\"]\n{}", unfinished(5, &[[0, 0]])))[0];
        assert!(!without_cube.stakes.may_double(without_cube.seat));
        assert_eq!(starts(&unfinished(99_999, &[[0, 0]]))[0].stakes.scoring.length(), None);
    }

    #[test]
    fn a_session_has_the_cube_if_any_game_or_its_header_has() {
        let scorings = |text: &str| Vec::from_iter(starts(text).iter().map(|it| it.stakes.scoring));
        let text = unfinished(0, &[[0, 0], [1, 0]]);
        assert_eq!(scorings(&text), [Scoring::Cubeless; 2]);
        assert_eq!(scorings(&format!("{} Doubles => 2\n", text.trim_end())), [Scoring::MONEY; 2]);
        assert!(scorings(&format!("; [Jacoby \"On\"]\n{text}"))[0].has_jacoby());
    }

    #[test]
    fn a_beaver_and_a_raccoon_are_read_with_or_without_their_takes() {
        for rest in [
            " 2) Beavers => 4   Raccoons => 8\n 3) Takes     42: 8/2",
            " 2) Doubles => 4   Beavers => 8  42: 8/2",
        ] {
            assert_eq!(
                read(&format!(" 1) 31: 8/4   Doubles => 2\n{rest}")).unwrap(),
                "31 8/4 double beaver raccoon 42 8/2"
            );
        }
    }

    #[test]
    fn an_illegal_play_is_followed_from_its_steps_or_from_the_position_that_it_reached() {
        let board = "0;-2;0;0;0;2;4;0;2;0;0;0;-5;5;0;0;0;-3;0;-5;0;0;0;0;2;0";
        for play in ["8/5 6/5".to_owned(), format!("Illegal play (0;0;0;1;0;Ann;Bo;0;0;0;1;0;{board};0;0;)")]
        {
            let record = &records(&format!("Game 1\n  1) 42: {play}    65: 24/13"))[0];
            assert_eq!(record.moves.text(), "42 illegal:8/5 6/5 65 24/13");
            assert!(record.warnings[0].contains("not a legal play of 42"));
        }
    }
}
