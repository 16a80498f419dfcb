//! Turning what people and other programs write into one legal move a word.

use plyforge_core::{Game, Notation, Result, quoted};
use plyforge_records::{PortableGame, Word};

use crate::board::Board;
use crate::state::Side;
use crate::written::Written;
use crate::{Draughts, State};

/// Joins `1- 7`, `32 - 28` and the jumps of one capture that some sites write as moves of their own.
/// Drops bare move numbers, and a closing result of an unusual kind.
pub(super) fn join_words(game: &mut PortableGame) {
    let is_sign = |letter| matches!(letter, '-' | 'x' | ':');
    let mut words: Vec<Word> = Vec::new();
    for word in std::mem::take(&mut game.words) {
        match words.last_mut() {
            Some(last) if last.text.ends_with(is_sign) && last.number == word.number => {
                last.text += &word.text
            }
            Some(last) if word.text.starts_with(is_sign) && !last.text.contains(is_sign) => {
                last.text += &word.text
            }
            _ => words.push(word),
        }
    }
    words.pop_if(|last| Some(last.text.as_str()) == game.tag("Result"));
    // No reply begins where a move has ended.
    words.dedup_by(|word, before| {
        let (end, jump) = (before.text.rsplit_once('x').map(|it| it.1), word.text.split_once('x'));
        let rest = jump.filter(|jump| Some(jump.0) == end).map(|jump| jump.1);
        rest.map(|rest| before.text.extend(["x", rest])).is_some()
    });
    game.words = words;
    game.drop_bare_numbers(0);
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
        let opening = if has_fen { None } else { game.words.first() };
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
fn read_whole(rules: &Draughts, word: &Word) -> Option<Written> {
    Written::read(rules.variant(), &word.text).ok().filter(|it| it.from.is_power_of_two())
}

/// Gives a game's moves and tags the usual view.
pub(super) fn turn_game(rules: &Draughts, view: View, game: &mut PortableGame) {
    let board = &rules.variant().board;
    if view == View::Usual {
        return;
    }
    for word in &mut game.words {
        if let (View::Turned, Some(Written { from, rest })) = (view, read_whole(rules, word)) {
            let number = |square| board.number(board.turned(square)).to_string();
            let numbers: Vec<String> = [from].into_iter().chain(rest).map(number).collect();
            word.text = numbers.join(if word.text.contains('-') { "-" } else { "x" });
        }
    }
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

/// The number of these words that can be played, and the state after them.
pub(super) fn follow(rules: &Draughts, mut state: State, words: &[Word]) -> (usize, State) {
    let play =
        |word: &&Word| rules.read_move(&state, &word.text).map(|mv| state = rules.play(&state, mv)).is_ok();
    (words.iter().take_while(play).count(), state)
}

/// Gives an ambiguous capture its route, if the later moves fit one route better than any other.
pub(super) fn resolve_ambiguous_captures(rules: &Draughts, mut state: State, game: &mut PortableGame) {
    let (variant, mut next) = (rules.variant(), 0);
    loop {
        let (count, stuck) = follow(rules, state, &game.words[next..]);
        let Some((word, later)) = game.words[next + count..].split_first_mut() else { return };
        let meanings = Written::read(variant, &word.text)
            .map(|it| it.meanings(variant, &stuck, &rules.legal_moves(&stuck)));
        let fit = |mv| (follow(rules, rules.play(&stuck, mv), later).0, mv);
        let mut fits: Vec<_> = meanings.unwrap_or_default().into_iter().map(fit).collect();
        fits.sort_by_key(|fit| fit.0);
        let [.., (second, _), (most, mv)] = fits[..] else { return };
        if second == most {
            return;
        }
        let written = std::mem::replace(&mut word.text, rules.write_move(&stuck, mv));
        let (line, fault) =
            (word.line, format!("{} is ambiguous; the later moves fit {}", quoted(&written), word.text));
        game.warn(line, &fault);
        (state, next) = (rules.play(&stuck, mv), next + count + 1);
    }
}
