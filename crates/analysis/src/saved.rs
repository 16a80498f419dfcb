//! The record that `play` saves and resumes.

use plyforge_core::{InputError, Payoffs, Result, Turn, bail, ensure, input_error, quoted};
use plyforge_files::text::Lines;
use plyforge_records::{Line, Record};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

/// A game, finished or not, and who plays it.
#[derive(Clone, Debug)]
pub struct SavedGame {
    /// The position, with the moves that led to it.
    pub position: AnyPosition,
    /// The players' specs in seat order, or none if the record names none.
    pub players: Vec<String>,
    /// Whether its rolls are typed in.
    pub real_dice: bool,
}

impl SavedGame {
    /// A game with no players named.
    pub fn new(position: AnyPosition) -> SavedGame {
        SavedGame { position, players: Vec::new(), real_dice: false }
    }

    /// The record's text.
    pub fn write(&self, game: &AnyGame) -> String {
        self.record(game).to_string()
    }

    /// The record.
    pub fn record(&self, game: &AnyGame) -> Record {
        self.record_with(game, Vec::new())
    }

    /// The record, with the tags that another record of the same game has.
    pub fn record_with(&self, game: &AnyGame, given: Vec<(String, String)>) -> Record {
        let mut own =
            Vec::from_iter((1..).map(|seat| format!("Player{seat}")).zip(self.players.iter().cloned()));
        own.extend(self.real_dice.then(|| ("Dice".to_owned(), "real".to_owned())));
        let mut tags = tags_with(game, &self.position, given);
        tags.retain(|(name, _)| !own.iter().any(|own| own.0.eq_ignore_ascii_case(name)));
        tags.splice(1..1, own);
        Record { tags, moves: Line::of(self.position.move_names()), ..Record::default() }
    }

    /// Reads a record of `game`, in any of its formats. If the game's spec has no options, the
    /// record's are used, and the game that is returned has them.
    pub fn read(game: &AnyGame, text: &str) -> Result<(AnyGame, SavedGame)> {
        let mut games = game.read_lines(Lines::of(text)?)?;
        let (first, others) = (games.next(), games.count());
        let record = match first {
            // Without tags, the lines of moves are those of one game.
            _ if others > 0 && !text.contains(['[', '(', '.']) => Record::parse(text)?,
            _ if others > 0 => {
                let advice = "replay --game N --to record takes one out";
                bail!("it holds {} games; {advice}", others + 1);
            }
            first => first.unwrap_or(Ok(Record::default()))?,
        };
        ensure!(!record.is_empty(), "there is no game in it");
        let (game, mut position) = first_position(game, &record)?;
        game.plugin.records.play(&mut position, &record)?;
        let players = (1..=game.seats()).map(|seat| record.tag(&format!("Player{seat}")).map(str::to_owned));
        let players = players.collect::<Option<_>>().unwrap_or_default();
        let real_dice = record.tag("Dice").is_some_and(|dice| dice.eq_ignore_ascii_case("real"));
        Ok((game, SavedGame { position, players, real_dice }))
    }
}

/// The tags of a game, and then the given ones. A result among those stands, whatever the last position says, and so
/// does the lack of one where a draw was left unclaimed.
pub(crate) fn tags_with(
    game: &AnyGame,
    position: &AnyPosition,
    given: Vec<(String, String)>,
) -> Vec<(String, String)> {
    let mut given = Record { tags: given, ..Record::default() };
    let mut own = Record { tags: Vec::with_capacity(given.tags.len() + 3), ..Record::default() };
    own.tags.push(("Game".to_owned(), game.spec().to_owned()));
    own.tags.extend(game.plugin.records.setup(position).map(|first| ("Position".to_owned(), first)));
    let on_board = if let Turn::Over(payoffs) = position.turn() { Some(payoffs) } else { None };
    let (recorded, no_result) =
        (given.payoffs().filter(|it| it.len() == game.seats()), Record::no_result_tag());
    let is_unclaimed = recorded.is_none()
        && given.tags.contains(&no_result)
        && on_board.is_some()
        && !position.moves_past_draws().is_empty();
    let stands =
        |payoffs: &Payoffs| !is_unclaimed && recorded.as_ref().is_none_or(|it| it == payoffs.as_slice());
    own.tags.extend(on_board.filter(stands).map(|payoffs| Record::payoffs_tag(payoffs.as_slice())));
    given.tags.retain(|tag| {
        (is_unclaimed || *tag != no_result)
            && own.tag(&tag.0).is_none()
            && !tag.0.eq_ignore_ascii_case("Position")
    });
    own.tags.extend(given.tags);
    own.tags
}

/// The rules and the position that a record's tags describe.
pub(crate) fn first_position(game: &AnyGame, record: &Record) -> Result<(AnyGame, AnyPosition)> {
    let at_line = |error: InputError| {
        if record.line > 0 { input_error!("{error} (line {})", record.line) } else { error }
    };
    let game = record.tag("Game").map_or(Ok(game.clone()), |spec| variant(game, spec)).map_err(at_line)?;
    let first =
        record.tag("Position").map(|text| game.position(text).map_err(|error| at_line(error.at("Position"))));
    let position = first.unwrap_or_else(|| Ok(game.start()))?;
    Ok((game, position))
}

/// A record opens only the game that was asked for, or one that is registered.
fn variant(asked: &AnyGame, recorded: &str) -> Result<AnyGame> {
    if recorded == asked.spec() {
        return Ok(asked.clone());
    }
    let name = AnyGame::registered_name(recorded);
    if name.is_some() {
        let game = AnyGame::new(recorded)?;
        if *asked == game || !asked.has_options && name == Some(asked.spec()) {
            return Ok(game);
        }
    }
    Err(input_error!("it is a game of {}, not {}", quoted(recorded), quoted(asked.spec())))
}
