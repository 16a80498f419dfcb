//! Which game a file holds. This is decided here for every command, for Python and for the page.
//!
//! The first games of the file are played under the rules that were asked for. If none is legal, the other
//! registered games try. A game's own format then settles the variant, from its tags or its moves.

use std::ffi::OsStr;

use plyforge_core::{Result, bail};
use plyforge_files::text::Lines;
use plyforge_records::{Archive, Record, json, tag_name_of};
use plyforge_registry::{AnyGame, games};

use crate::Replayed;

/// The games of a file that are tried.
const SAMPLE: usize = 10;
/// Without tags, fewer legal moves than this may be chance.
const FEWEST_BARE_MOVES: usize = 6;
/// Two games may share a notation, and then a few moves.
const SHARED_MOVES: usize = 4;

/// What a file of games is taken to hold.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    /// This game. A file of another is refused.
    Game(&'a AnyGame),
    /// Whatever it says or shows. Where it could be several games, this one is preferred.
    Any(Option<&'a AnyGame>),
}

impl Expected<'_> {
    fn asked(&self) -> Option<&AnyGame> {
        match *self {
            Expected::Game(game) | Expected::Any(Some(game)) => Some(game),
            Expected::Any(None) => None,
        }
    }

    /// The game that was found in the file called `name`, unless it is refused. A game that was asked for
    /// without options stands for all its variants.
    pub fn accept(&self, found: AnyGame, name: &str) -> Result<AnyGame> {
        if let Expected::Game(asked) = *self
            && *asked != found
            && (asked.has_options || AnyGame::registered_name(found.spec()) != Some(asked.spec()))
        {
            bail!("{name} holds games of {}, not of {}", found.spec(), asked.spec());
        }
        Ok(found)
    }
}

/// How well the first games of a file fit some rules. The order of the fields is that of their weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The moves of the legal games. A position or a variant that they name counts too.
    evidence: usize,
    /// The legal games that have a result and no warning.
    results: usize,
    legal: usize,
    /// Those of them with neither a move nor a position.
    empty: usize,
    /// The legal moves before the errors, in a format of the game's own.
    before_errors: usize,
    has_names: bool,
    /// Whether a record says itself that it is of another game.
    names_another: bool,
}

impl Fit {
    fn of(game: &AnyGame, beginning: &str) -> Fit {
        let mut fit = Fit::default();
        let own_name = AnyGame::registered_name(game.spec());
        let records = Lines::of(beginning).and_then(|lines| game.read_lines(lines));
        for record in records.into_iter().flatten().take(SAMPLE).flatten() {
            let (has_tags, named) =
                (!record.tags.is_empty(), record.tag("Game").map(AnyGame::registered_name));
            fit.names_another |= named.is_some_and(|name| name != own_name);
            let replayed = Replayed::main_line(game, Ok(record));
            let plies = replayed.position.plies();
            if replayed.error.is_some() {
                fit.before_errors += if named.is_some() { plies } else { 0 };
            } else if has_tags || plies >= FEWEST_BARE_MOVES || replayed.is_set_up() {
                fit.evidence +=
                    plies + usize::from(replayed.is_set_up()) + usize::from(replayed.game != *game);
                fit.results +=
                    usize::from(replayed.payoffs().is_some() && replayed.record.warnings.is_empty());
                fit.has_names |= replayed.names().len() > 1;
            }
            fit.legal += usize::from(replayed.error.is_none());
            fit.empty += usize::from(replayed.error.is_none() && plies == 0 && !replayed.is_set_up());
        }
        fit
    }
}

fn every_game() -> impl Iterator<Item = AnyGame> {
    games().into_iter().filter_map(|about| AnyGame::new(about.name).ok())
}

fn best_fit(beginning: &str) -> Option<(Fit, AnyGame)> {
    let fits = every_game().map(|game| (Fit::of(&game, beginning), game));
    fits.filter(|(fit, _)| fit.evidence + fit.results > 0).max_by_key(|(fit, _)| *fit)
}

/// The game of a text that errors call `name`, given how it begins.
pub(crate) fn game_of_text(beginning: &str, name: &str, expected: Expected) -> Result<AnyGame> {
    let Some(asked) = expected.asked() else {
        let Some((_, found)) = best_fit(beginning) else {
            bail!("{name} holds no legal game that plyforge can recognise")
        };
        return Ok(found);
    };
    let own = Fit::of(asked, beginning);
    // A game without moves fits any rules.
    let is_settled =
        if matches!(expected, Expected::Game(_)) { own.legal > 0 } else { own.legal > own.empty };
    if is_settled || own.names_another {
        return Ok(asked.clone());
    }
    let is_clear = |(fit, found): &(Fit, AnyGame)| {
        let is_variant = AnyGame::registered_name(found.spec()) == AnyGame::registered_name(asked.spec());
        let is_better =
            own.before_errors == 0 || is_variant || fit.evidence >= own.before_errors + SHARED_MOVES;
        match expected {
            Expected::Game(_) => is_better && !is_variant && fit.evidence > 0,
            Expected::Any(_) => is_better && (own.legal == 0 || fit.evidence > 0),
        }
    };
    best_fit(beginning).filter(is_clear).map_or(Ok(asked.clone()), |(_, found)| expected.accept(found, name))
}

/// The game and the format of a file that is not text, if it is one of games.
pub(crate) fn archive_of(
    head: &[u8],
    ending: Option<&OsStr>,
    name: &str,
    expected: Expected,
) -> Result<Option<(AnyGame, Archive)>> {
    let find = |game: AnyGame| {
        let fits = |it: &&Archive| {
            (it.recognises)(head) || ending.is_some_and(|own| own.eq_ignore_ascii_case(it.ending))
        };
        Some((*game.plugin.archives.iter().find(fits)?, game))
    };
    if let Some((archive, game)) = expected.asked().cloned().and_then(find) {
        return Ok(Some((game, archive)));
    }
    every_game().find_map(find).map(|(archive, game)| Ok((expected.accept(game, name)?, archive))).transpose()
}

/// The rules that a record names, if those are a registered game's.
pub(crate) fn named_rules(record: &Record) -> Option<AnyGame> {
    let spec = record.tag("Game")?;
    AnyGame::registered_name(spec).and_then(|_| AnyGame::new(spec).ok())
}

/// Whether a text has tags or GGF's properties. A `FEN` tag with no moves after it is only a position.
pub(crate) fn has_records(beginning: &str) -> bool {
    let lines =
        beginning.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let is_movetext = |text: &str| {
        let past_number = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        text.starts_with(['*', '{', '('])
            || past_number.len() < text.len() && past_number.starts_with(['.', '-'])
    };
    let next_lines = lines.clone().skip(1).chain([""]);
    lines.zip(next_lines).any(|(line, next)| match tag_name_of(line) {
        Some((name, rest)) if name.eq_ignore_ascii_case("FEN") => {
            let after = if rest.trim().is_empty() { next } else { rest.trim() };
            is_movetext(after)
                || tag_name_of(after).is_some_and(|(name, _)| !name.eq_ignore_ascii_case("FEN"))
        }
        tag => {
            tag.is_some_and(|(name, _)| name.starts_with(char::is_alphabetic))
                || line.to_uppercase().contains("(;GM[")
        }
    })
}

/// Whether a text that begins so is a file of games, rather than a table of their results.
pub fn holds_games(beginning: &str) -> bool {
    let has_moves =
        || best_fit(beginning).is_some_and(|(fit, _)| fit.has_names && fit.evidence >= FEWEST_BARE_MOVES);
    has_records(beginning) || json::is_json(beginning) || has_moves()
}

/// Whether a file that begins with these bytes is in one of the games' binary formats.
pub fn is_archive(head: &[u8]) -> bool {
    every_game().any(|game| game.plugin.archives.iter().any(|archive| (archive.recognises)(head)))
}
