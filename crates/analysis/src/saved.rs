//! The record that `play` saves and resumes.

use plyforge_core::{Result, Turn, bail, ensure, input_error, quoted};
use plyforge_files::text::Lines;
use plyforge_records::Record;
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
        let first = self.position.first();
        let mut tags = vec![("Game".to_owned(), game.spec().to_owned())];
        tags.extend((1..).map(|seat| format!("Player{seat}")).zip(self.players.iter().cloned()));
        tags.extend(self.real_dice.then(|| ("Dice".to_owned(), "real".to_owned())));
        if first.text() != game.start().text() {
            tags.push(("Position".to_owned(), first.text()));
        }
        if let Turn::Over(payoffs) = self.position.turn() {
            tags.push(Record::payoffs_tag(payoffs.as_slice()));
        }
        let moves = self.position.move_names();
        let separator = if moves.iter().any(|name| name.contains(' ')) { ", " } else { " " };
        Record { tags, moves: moves.join(separator), ..Record::default() }
    }

    /// The record, with the tags that another record of the same game has. A result among them stands,
    /// whatever the last position says, and so does the lack of one where a draw was left unclaimed.
    pub fn record_with(&self, game: &AnyGame, tags: Vec<(String, String)>) -> Record {
        let mut record = self.record(game);
        let mut given = Record { tags, ..Record::default() };
        let recorded = given.payoffs().filter(|payoffs| payoffs.len() == game.seats());
        let is_unclaimed = recorded.is_none()
            && given.tags.contains(&Record::no_result_tag())
            && record.payoffs().is_some()
            && !self.position.moves_past_draws().is_empty();
        if is_unclaimed || recorded.is_some() && recorded != record.payoffs() {
            record.tags.retain(|(name, _)| name != "Payoffs");
        }
        if !is_unclaimed {
            given.tags.retain(|tag| *tag != Record::no_result_tag());
        }
        // Ours has a position unless that is the usual start.
        given.tags.retain(|(name, _)| record.tag(name).is_none() && !name.eq_ignore_ascii_case("Position"));
        record.tags.extend(given.tags);
        record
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
        ensure!(record != Record::default(), "there is no game in it");
        let (game, mut saved) = SavedGame::before_moves(game, &record)?;
        play_moves(&mut saved.position, &record)?;
        Ok((game, saved))
    }

    /// The game that a record's tags describe.
    pub(crate) fn before_moves(game: &AnyGame, record: &Record) -> Result<(AnyGame, SavedGame)> {
        let game = record.tag("Game").map_or(Ok(game.clone()), |spec| variant(game, spec))?;
        let first =
            record.tag("Position").map(|text| game.position(text).map_err(|error| error.at("Position")));
        let position = first.unwrap_or_else(|| Ok(game.start()))?;
        let players = (1..=game.seats()).map(|seat| record.tag(&format!("Player{seat}")).map(str::to_owned));
        let players = players.collect::<Option<_>>().unwrap_or_default();
        let real_dice = record.tag("Dice").is_some_and(|dice| dice.eq_ignore_ascii_case("real"));
        Ok((game, SavedGame { position, players, real_dice }))
    }
}

/// Plays a record's moves as far as they are legal. If they go past a draw by rule, as people's do
/// who leave it unclaimed, it says where.
pub(crate) fn play_moves(position: &mut AnyPosition, record: &Record) -> Result<Option<String>> {
    let mut past_draw = None;
    for (index, name) in position.split_moves(&record.moves).into_iter().enumerate() {
        let place = || record.places.get(index).cloned().unwrap_or_else(|| format!("move {}", index + 1));
        if position.play_on(name).map_err(|error| error.at(place()))? {
            past_draw.get_or_insert_with(place);
        }
    }
    Ok(past_draw)
}

fn variant(asked: &AnyGame, recorded: &str) -> Result<AnyGame> {
    let game = AnyGame::new(recorded)?;
    let plain = AnyGame::new(recorded.split(':').next().unwrap_or_default())?;
    if *asked == game || !asked.has_options && *asked == plain {
        return Ok(game);
    }
    Err(input_error!("it is a game of {}, not {}", quoted(recorded), quoted(asked.spec())))
}
