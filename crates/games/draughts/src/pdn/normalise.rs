//! Turning what people and other programs write into one legal move a word.

use plyforge_core::{Game, Notation, Result, quoted};
use plyforge_records::{Line, Node, PortableGame};

use crate::board::Board;
use crate::state::Side;
use crate::written::Written;
use crate::{Draughts, Move, State};

/// Joins `1- 7`, `32 - 28` and the jumps of one capture that some sites write as moves of their own.
/// Drops bare move numbers, and a closing result of an unusual kind.
pub(super) fn join_words(game: &mut PortableGame) {
    game.moves.change_lines(&mut |line| line.moves.dedup_by(join_halves));
    game.take_closing_result();
    game.moves.change_lines(&mut |line| line.moves.dedup_by(join_jumps));
    game.drop_bare_numbers(0);
}

/// Adds a word to the one before it, if the two are parts of one move.
fn join_halves(word: &mut Node, before: &mut Node) -> bool {
    let is_sign = |letter| matches!(letter, '-' | 'x' | ':');
    let is_null = |node: &Node| node.text == "--";
    let joins = before.text.ends_with(is_sign) && before.place.number == word.place.number
        || word.text.starts_with(is_sign) && !before.text.contains(is_sign);
    let joins = joins && !is_null(before) && !is_null(word);
    if joins {
        let rest = word.text.clone();
        absorb(before, word, &rest);
    }
    joins
}

/// The same for two jumps. No reply begins where a move has ended.
fn join_jumps(word: &mut Node, before: &mut Node) -> bool {
    let (end, jump) = (before.text.rsplit_once('x').map(|it| it.1), word.text.split_once('x'));
    let Some((_, rest)) = jump.filter(|jump| Some(jump.0) == end) else { return false };
    let rest = format!("x{rest}");
    absorb(before, word, &rest);
    true
}

fn absorb(before: &mut Node, word: &mut Node, rest: &str) {
    before.text += rest;
    if !word.place.written.is_empty() {
        before.place.written.extend([" ", &word.place.written]);
    }
    before.annotations.append(std::mem::take(&mut word.annotations));
}

/// How a game's colours and squares differ from ours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Usual,
    /// The first player is called White, where the rules have Black.
    Recoloured,
    /// It is also at the bottom.
    Turned,
}

impl View {
    pub(super) fn of(rules: &Draughts, game: &PortableGame) -> View {
        let variant = rules.variant();
        let has_fen = game.tag("FEN").is_some_and(|fen| !fen.trim().is_empty());
        let opening = if has_fen { None } else { game.moves.moves.first() };
        let is_below = |written: Written| Board::place(written.from).0 >= variant.board.size / 2;
        let starts_below = opening.and_then(|word| read_whole(rules, word)).map(is_below);
        let is_lettered = opening.is_some_and(|word| word.text.starts_with(char::is_alphabetic));
        let says = |place, what: &str| game_type(game, place).is_some_and(|it| it.eq_ignore_ascii_case(what));
        let is_white = says(1, "W") || is_lettered && starts_below == Some(true);
        // `N1` gives the first player square 1, but sites also write it where the moves show otherwise.
        match starts_below.unwrap_or(!says(4, "N1")) {
            _ if variant.starts == Side::White || !is_white => View::Usual,
            true => View::Turned,
            false => View::Recoloured,
        }
    }
}

/// A field of the `GameType` tag: the rules, who starts, the board's width and height, and the notation.
pub(super) fn game_type(game: &PortableGame, place: usize) -> Option<&str> {
    game.tag("GameType")?.split(',').nth(place).map(str::trim)
}

/// A move whose first square is given in full.
fn read_whole(rules: &Draughts, word: &Node) -> Option<Written> {
    Written::read(rules.variant(), &word.text).ok().filter(|it| it.from.is_power_of_two())
}

/// Gives a game's moves and tags the usual view.
pub(super) fn turn_game(rules: &Draughts, view: View, game: &mut PortableGame) {
    let board = &rules.variant().board;
    if view == View::Usual {
        return;
    }
    let turn = |word: &mut Node| {
        if let (View::Turned, Some(Written { from, rest })) = (view, read_whole(rules, word)) {
            let number = |square| board.number(board.turned(square)).to_string();
            let numbers: Vec<String> = [from].into_iter().chain(rest).map(number).collect();
            word.text = numbers.join(if word.text.contains('-') { "-" } else { "x" });
        }
    };
    game.moves.change_lines(&mut |line| line.moves.iter_mut().for_each(turn));
    for (name, _) in &mut game.tags {
        let (colour, rest) = name.split_at_checked("White".len()).unwrap_or_default();
        let side =
            [Side::White, Side::Black].into_iter().find(|side| side.name().eq_ignore_ascii_case(colour));
        *name = side.map_or(name.clone(), |side| format!("{}{rest}", side.opponent().name()));
    }
}

/// The state of a FEN, in the usual view.
pub(super) fn read_fen(rules: &Draughts, view: View, fen: &str) -> Result<State> {
    let (variant, board) = (rules.variant(), &rules.variant().board);
    let other_colour = |letter: char| match letter.to_ascii_uppercase() {
        'W' => 'B',
        'B' => 'W',
        _ => letter,
    };
    match view {
        View::Usual => rules.read_position(fen),
        View::Recoloured => rules.read_position(&String::from_iter(fen.chars().map(other_colour))),
        View::Turned => rules.read_position(fen).map(|state| {
            let pieces = [Side::Black, Side::White].map(|side| board.turned(state.pieces(side)));
            State::new(variant, pieces, board.turned(state.kings), state.side.opponent())
                .with_half_moves(state.given_half_moves.into())
        }),
    }
}

/// The number of these words that can be played.
pub(super) fn follow(rules: &Draughts, mut state: State, words: &[Node]) -> usize {
    let play =
        |word: &&Node| rules.read_move(&state, &word.text).map(|mv| state = rules.play(&state, mv)).is_ok();
    words.iter().take_while(play).count()
}

/// Gives an ambiguous capture its route, if the later moves fit one route better than any other. The answer has the
/// line and the warning for each such capture.
pub(super) fn resolve_ambiguous_captures(
    rules: &Draughts,
    mut state: State,
    line: &mut Line,
) -> Vec<(usize, String)> {
    let in_each = |variations: &mut [Line], state: State| {
        Vec::from_iter(variations.iter_mut().flat_map(|it| resolve_ambiguous_captures(rules, state, it)))
    };
    let mut warnings = in_each(&mut line.before.variations, state);
    let mut rest = &mut line.moves[..];
    while let [word, later @ ..] = rest {
        warnings.extend(in_each(&mut word.annotations.variations, state));
        let mv = match rules.read_move(&state, &word.text) {
            Ok(mv) => mv,
            Err(_) => {
                let Some(mv) = best_route(rules, &state, &word.text, later) else { break };
                let written = std::mem::replace(&mut word.text, rules.write_move(&state, mv));
                let fault = format!("{} is ambiguous; the later moves fit {}", quoted(&written), word.text);
                warnings.push((word.place.line, fault));
                mv
            }
        };
        (state, rest) = (rules.play(&state, mv), later);
    }
    warnings
}

fn best_route(rules: &Draughts, state: &State, text: &str, later: &[Node]) -> Option<Move> {
    let variant = rules.variant();
    let meanings = Written::read(variant, text).ok()?.meanings(variant, state, &rules.legal_moves(state));
    let mut fits =
        Vec::from_iter(meanings.into_iter().map(|mv| (follow(rules, rules.play(state, mv), later), mv)));
    fits.sort_by_key(|fit| fit.0);
    let [.., (second, _), (most, mv)] = fits[..] else { return None };
    (second < most).then_some(mv)
}
