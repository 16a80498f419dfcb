//! Reading the games of a file or of a pasted text, whichever game they are of.

use plyforge_analysis::{Expected, GameFile, PositionFile, Replayed, SavedGame};
use plyforge_core::{InputError, Result, ensure};
use plyforge_files::text::Lines;
use plyforge_registry::{AnyGame, games};
use plyforge_search::AnyPosition;
use rayon::prelude::*;
use serde::Serialize;

use super::game::{Rules, StudyGame};
use crate::Context;

/// The games of a file that are tried under each game's rules.
const SAMPLE: usize = 10;
/// Fewer legal moves than this may be chance, as the `1` of `1.` is a move of Connect Four.
const CLEAR_LEAD: usize = 3;

/// The games that were read.
#[derive(Serialize)]
pub struct ReadAnswer {
    games: Vec<StudyGame>,
}

fn every_game() -> impl Iterator<Item = AnyGame> {
    games().into_iter().filter_map(|about| AnyGame::new(about.name).ok())
}

/// How far some rules get into the first games of a file. The order of the fields is that of their weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    has_legal_game: bool,
    /// Whether a format of the game's own has read them, or they name the game.
    is_recognised: bool,
    plies: usize,
}

impl Reach {
    fn of(file: Result<GameFile>) -> Reach {
        let mut reach = Reach::default();
        let Ok(GameFile { game, records, .. }) = file else { return reach };
        let mut rules = Rules::default();
        for record in records.take(SAMPLE) {
            reach.is_recognised |= record.as_ref().is_ok_and(|it| it.tag("Game").is_some());
            let replayed = Replayed::main_line(&rules.of(&record, &game), record);
            reach.has_legal_game |= replayed.error.is_none();
            reach.plies += replayed.position.plies();
        }
        reach
    }
}

/// The file, and how far its rules get. One whose games are all damaged fits no rules, so its game is then the one
/// that gets furthest into it.
fn identified(
    open: &impl Fn(Expected) -> Result<GameFile>,
    preferred: Option<&AnyGame>,
) -> Result<(GameFile, Reach)> {
    let file = open(Expected::Any(preferred))?;
    let (likeliest, own) = (file.game.clone(), Reach::of(Ok(file)));
    let others = every_game().filter(|_| !own.has_legal_game);
    let is_better = |other: &Reach| {
        let is_first_to_recognise = other.is_recognised && !own.is_recognised;
        is_first_to_recognise && (other.has_legal_game || other.plies > 0)
            || other.plies >= own.plies + CLEAR_LEAD
    };
    let reaches = others.map(|game| (Reach::of(open(Expected::Any(Some(&game)))), game));
    match reaches.filter(|it| is_better(&it.0)).max_by_key(|it| it.0) {
        Some((reach, game)) => Ok((open(Expected::Any(Some(&game)))?, reach)),
        None => Ok((open(Expected::Any(Some(&likeliest)))?, own)),
    }
}

/// Reads every game of a file, which may have up to `most`. A damaged game is given as far as it is legal, but a file
/// with nothing legal in it is refused. `open` may be asked for the file many times.
pub fn read_file(
    open: impl Fn(Expected) -> Result<GameFile>,
    preferred: Option<&AnyGame>,
    most: usize,
    context: &Context,
) -> Result<ReadAnswer> {
    let (GameFile { game, records, .. }, reach) = identified(&open, preferred)?;
    let fewest_plies = if reach.is_recognised { 1 } else { CLEAR_LEAD };
    let (mut rules, watch) = (Rules::default(), &context.watch);
    let records = records.take(most + 1).take_while(|_| !watch.is_stopped());
    let records = records.map(|record| (rules.of(&record, &game), record)).enumerate();
    let play = |(index, (game, record))| {
        let replayed = Replayed::new(&game, record);
        let refusal = replayed.error.clone().filter(|_| replayed.position.plies() < fewest_plies);
        (index, refusal, StudyGame::new(replayed))
    };
    // One thread reads on while the others play. Rules in Python could only take turns.
    let mut played: Vec<_> = match game.plugin.interpreted {
        Some(_) => records.map(play).collect(),
        None => records.par_bridge().map(play).collect(),
    };
    let advice = "give it to plyforge serve --games";
    ensure!(played.len() <= most, "it has more than {most} games; {advice}");
    ensure!(!watch.is_stopped(), "it takes too long to read; {advice}");
    played.sort_unstable_by_key(|it| it.0);
    let has_any = played.iter().any(|it| it.1.is_none());
    let refusal = played.first().and_then(|it| it.1.clone());
    let games = played.into_iter().map(|it| it.2).collect();
    match refusal {
        _ if has_any => Ok(ReadAnswer { games }),
        Some(error) if reach.is_recognised => Err(error),
        Some(error) => {
            Err(error.at(format!("it holds no game that plyforge can recognise; read as {}", game.spec())))
        }
        None => Err(InputError::new("there is no game in it")),
    }
}

/// Reads a text as a position or the moves of `game`, as a file of games, or as a board of one other game. One game
/// with a slip is refused, so that its writer can mend it.
pub fn read_paste(text: &str, game: &AnyGame, most: usize, context: &Context) -> Result<ReadAnswer> {
    let text = text.trim();
    ensure!(!text.is_empty(), "there is nothing to load; paste a position or a game first");
    let of_position = |game: &AnyGame, position: AnyPosition| {
        let replayed = Replayed::new(game, Ok(SavedGame::new(position).record(game)));
        Ok(ReadAnswer { games: vec![StudyGame::new(replayed)] })
    };
    // A position's text may pass over tags, comments and variations, which a record keeps.
    let is_annotated = text.contains(['{', '(', '$', '!', '?']) || text.contains("\"]");
    let as_position = PositionFile::read_one(game, text);
    if let Ok(position) = &as_position
        && !is_annotated
    {
        return of_position(game, position.clone());
    }
    let open = |expected: Expected| GameFile::of_lines(Lines::of(text)?, expected);
    let (error, position_error) = match (read_file(open, Some(game), most, context), as_position) {
        (Ok(answer), _) => {
            let slip = answer.games[0].error.as_ref().filter(|_| answer.games.len() == 1);
            return slip.map(InputError::new).map_or(Ok(answer), Err);
        }
        (Err(_), Ok(position)) => return of_position(game, position),
        (Err(error), Err(position_error)) => (error, position_error),
    };
    let board = |other: AnyGame| {
        let position = other.position(text).ok().filter(|it| it.plies() == 0 && it.view().is_some())?;
        Some((other, position))
    };
    match &Vec::from_iter(every_game().filter_map(board))[..] {
        [(other, position)] => of_position(other, position.clone()),
        _ => Err(if is_annotated { error } else { position_error }),
    }
}

#[cfg(test)]
mod tests {
    use plyforge_search::Watch;
    use serde_json::{Value, json};

    use super::*;

    fn pasted(game: &str, text: &str) -> Result<Value> {
        let context = Context::new(&Watch::default(), drop);
        read_paste(text, &AnyGame::new(game).unwrap(), 9, &context).map(|answer| json!(answer.games[0]))
    }

    #[test]
    fn a_paste_decides_its_game() {
        for (chosen, text, game, moves) in [
            ("connect4", "4453", "connect4", "4,4,5,3"),
            ("connect4", "1. e4 e5 2. Nf3 *", "chess", "e2e4,e7e5,g1f3"),
            ("connect4", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "chess", ""),
            ("draughts:rules=brazilian", "[GameType \"20\"]\n\n1. 32-28 *", "draughts", "32-28"),
        ] {
            let read = pasted(chosen, text).unwrap();
            assert_eq!((&read["game"], &read["moves"]), (&json!(game), &json!(moves)), "{text}");
        }
        assert_eq!(pasted("chess", "1. e4 {best} e5").unwrap()["nodes"][1]["comments"], json!(["best"]));
    }

    #[test]
    fn a_paste_with_a_slip_is_refused_by_the_rules_that_fit_it_best() {
        for (chosen, text, reason) in [
            ("chess", "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6", "'Bb6'"),
            ("connect4", "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6", "'Bb6'"),
            ("connect4", "[White \"A\"]\n\n1. e4 e9 *", "'e9'"),
            ("connect4", "4458", "'8'"),
            ("connect4", " \n", "nothing to load"),
        ] {
            let error = pasted(chosen, text).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
