//! Reading PDN: which rules a game has, and where it starts.

use plyforge_core::simd::{Level, Portable};
use plyforge_core::{Game, InputError, Notation, Result, Spec, quoted};
use plyforge_records::{Games, Passage, PortableGame, Record};

use super::normalise::{self, View};
use super::write::player_tags;
use crate::state::Side;
use crate::variant::VARIANTS;
use crate::{Draughts, State};

/// The results that end a game's moves, beside those of chess.
const RESULTS: [&str; 4] = ["2-0", "0-2", "1-1", "0-0"];
/// The games of a file that its rules are guessed from.
const SAMPLE: usize = 50;
/// So many positions that all fit the small board are not from the large one.
const MANY_PROBLEMS: usize = 3;
/// The `GameType` that lidraughts gives an international game that begins in a position of its own.
const FROM_POSITION: usize = 99;

fn rule_sets() -> impl DoubleEndedIterator<Item = Draughts> {
    (0..VARIANTS.len()).map(|index| Draughts { index, simd: Level::Portable(Portable) })
}

/// The games, if the text is in this format. Those that do not name their rules have the spec's or,
/// if that names none either, the rules under which the most moves are legal.
pub(super) fn games(spec: &str, passage: Passage) -> Option<Games> {
    let scan = |passage: Passage| {
        let mut games = PortableGame::read_all(passage, &RESULTS)?;
        games.iter_mut().flatten().for_each(normalise::join_words);
        Some(games)
    };
    // One guess serves the whole file, unless its beginning has nothing to guess about.
    let (games, beginning) = (scan(passage)?, scan(Passage { text: passage.beginning, line: 1, ..passage })?);
    let is_unnamed = |game: &&PortableGame| matches!(named_rules(game), Ok(None));
    let asked = Draughts::from_spec(&mut Spec::parse(spec).ok()?, Level::Portable(Portable)).ok()?;
    let sample = if beginning.iter().flatten().any(|game| is_unnamed(&game)) { &beginning } else { &games };
    let unnamed = || sample.iter().flatten().filter(is_unnamed).take(SAMPLE);
    let total = |rules: &Draughts| unnamed().map(|game| fit(rules, game.clone())).sum::<usize>();
    let guessed = if spec.contains(':') { None } else { rule_sets().rev().max_by_key(total) };
    let problems = unnamed().filter(|game| game.tag("FEN").is_some()).count();
    let best_fit = guessed.as_ref().filter(|_| problems > 0).map(total).filter(|&fit| fit > 0);
    let usual = guessed.unwrap_or(asked.clone());
    let fits_as_well = |rules: &Draughts| {
        rules.variant().board.size != usual.variant().board.size && Some(total(rules)) == best_fit
    };
    let (usual, other_board) = match best_fit.and_then(|_| rule_sets().find(fits_as_well)) {
        Some(small) if problems >= MANY_PROBLEMS => (small, Some(usual)),
        other => (usual, other),
    };

    let read = |game: PortableGame| {
        let named = named_rules(&game)?;
        let read_as = format!("games without a GameType are read as {}", usual.variant().title);
        let guess = match &other_board {
            _ if named.is_some() => None,
            Some(other) if game.tag("FEN").is_some() => {
                let (title, spec) = (other.variant().title, other.spec());
                Some(format!("{read_as}, but {title} fits them as well; name the rules, as in {spec}"))
            }
            _ => (usual.index != asked.index).then(|| format!("{read_as}, which fits them best")),
        };
        let mut record = record(&named.unwrap_or(usual.clone()), game)?;
        record.warnings.splice(..0, guess);
        Ok(record)
    };
    Some(games.into_iter().map(|game| read(game?)).collect())
}

fn named_rules(game: &PortableGame) -> Result<Option<Draughts>> {
    let refusal = |tag: &str, value: &str| {
        let known: Vec<String> =
            VARIANTS.iter().map(|it| format!("{} ({})", it.game_type, it.name)).collect();
        let message = format!("{} is not one of the rule sets: {}", quoted(value), known.join(", "));
        game.at_tag(tag, InputError::new(message))
    };
    // Sites give variants of their own the GameType of the rules that they are made from.
    let by_name = match game.tag("Variant").map(|name| (name, name.to_lowercase())) {
        Some((_, name)) if ["", "standard", "from position", "normal"].contains(&name.trim()) => None,
        Some((given, name)) => {
            let found = rule_sets().find(|it| name.contains(it.variant().name));
            let english = if name.starts_with("american") { rule_sets().nth(1) } else { None };
            Some(found.or(english).ok_or_else(|| refusal("Variant", given))?)
        }
        None => None,
    };
    let Some(game_type) = game.tag("GameType").filter(|value| !["", "?"].contains(&value.trim())) else {
        return Ok(by_name);
    };
    let field = |place| normalise::game_type(game, place).and_then(|field| field.parse::<usize>().ok());
    let fits = |it: &Draughts| {
        (field(0) == Some(it.variant().game_type as usize)
            || field(0) == Some(FROM_POSITION) && it.index == by_name.as_ref().map_or(0, |named| named.index))
            && [2, 3].into_iter().filter_map(field).all(|size| size == it.variant().board.size)
    };
    rule_sets().find(fits).map(Some).ok_or_else(|| refusal("GameType", game_type))
}

/// The first state. The game is given the usual view.
fn start(rules: &Draughts, game: &mut PortableGame) -> Result<State> {
    let view = View::of(rules, game);
    normalise::turn_game(rules, view, game);
    let fen = game.tag("FEN").map(str::trim).filter(|fen| !fen.is_empty());
    fen.map_or(Ok(rules.start()), |fen| read_fen(rules, view, fen, game))
}

/// A FEN that leaves the side to move open gives it to whoever makes the first move.
fn read_fen(rules: &Draughts, view: View, fen: &str, game: &PortableGame) -> Result<State> {
    let Some(pieces) = fen.strip_prefix('?') else { return normalise::read_fen(rules, view, fen) };
    let with = |side: Side| normalise::read_fen(rules, view, &format!("{}{pieces}", side.letter()));
    let starts = if view == View::Usual { rules.variant().starts } else { Side::White };
    let (usual, other) = (with(starts)?, with(starts.opponent())?);
    let is_others = game.moves.moves.first().is_some_and(|word| rules.read_move(&other, &word.text).is_ok());
    Ok(if is_others { other } else { usual })
}

/// How well the game fits these rules: one for a legal start, and one for each legal move. A few
/// moves before an illegal one are chance.
fn fit(rules: &Draughts, mut game: PortableGame) -> usize {
    let has_letters =
        |fen: &str| fen.as_bytes().windows(2).any(|it| matches!(it, [b'a' | b'c'..=b'g', b'1'..=b'9']));
    let is_lettered = game.moves.moves.first().is_some_and(|word| word.text.starts_with(char::is_alphabetic))
        || game.tag("FEN").is_some_and(|fen| has_letters(&fen.to_lowercase()));
    let Ok(first) = start(rules, &mut game) else { return 0 };
    let legal = normalise::follow(rules, first, &game.moves.moves);
    let has_notation = !is_lettered || rules.variant().is_algebraic;
    if has_notation && legal >= game.moves.moves.len().min(4) { 1 + legal } else { 0 }
}

fn record(rules: &Draughts, mut game: PortableGame) -> Result<Record> {
    let first = start(rules, &mut game).map_err(|error| game.at_tag("FEN", error))?;
    for (line, fault) in normalise::resolve_ambiguous_captures(rules, first, &mut game.moves) {
        game.warn(line, &fault);
    }
    game.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("GameType"));
    let position = (first != rules.start()).then(|| rules.write_position(&first));
    // A position has no move number, and comments may refer to the author's.
    let number = game
        .moves
        .moves
        .first()
        .and_then(|word| word.place.number)
        .filter(|&it| it > 1 && position.is_some());
    game.tags.extend(number.map(|number| (Record::FIRST_MOVE.to_owned(), number.to_string())));
    Ok(game.into_record(rules.spec(), position, player_tags(rules)))
}
