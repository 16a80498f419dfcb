//! Turning what people and other programs write into one legal move a word.

use plyforge_core::{Game, Notation, quoted};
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
    game.drop_bare_numbers();
}

/// Where Black starts, some files put the first player at the bottom and call it White. Such a game
/// is turned round, and its first state is given.
pub(super) fn turn_board(rules: &Draughts, first: Option<State>, game: &mut PortableGame) -> State {
    let (variant, board) = (rules.variant(), &rules.variant().board);
    let read = |word: &Word| Written::read(variant, &word.text).ok().filter(|it| it.from.is_power_of_two());
    let lettered =
        game.words.first().filter(|word| first.is_none() && word.text.starts_with(char::is_alphabetic));
    let starts_below = lettered.and_then(read).is_some_and(|it| Board::place(it.from).0 >= board.size / 2);
    let says_white =
        game.tag("GameType").and_then(|it| it.split(',').nth(1)).is_some_and(|it| it.trim() == "W");
    if variant.starts == Side::White || !(starts_below || says_white) {
        return first.unwrap_or(rules.start());
    }
    for word in &mut game.words {
        if let Some(Written { from, rest }) = read(word) {
            let number = |square| board.number(board.turned(square)).to_string();
            let numbers: Vec<String> = [from].into_iter().chain(rest).map(number).collect();
            word.text = numbers.join(if word.text.contains('-') { "-" } else { "x" });
        }
    }
    for (name, _) in &mut game.tags {
        let swapped = [("White", "Black"), ("Black", "White")].into_iter().find(|it| name.starts_with(it.0));
        *name = swapped.map_or(name.clone(), |(old, new)| name.replacen(old, new, 1));
    }
    first.map_or(rules.start(), |state| {
        let pieces = [Side::Black, Side::White].map(|side| board.turned(state.pieces(side)));
        State::new(variant, pieces, board.turned(state.kings), state.side.opponent())
    })
}

/// The number of these words that can be played, and the state after them.
pub(super) fn follow(rules: &Draughts, mut state: State, words: &[Word]) -> (usize, State) {
    let play =
        |word: &&Word| rules.read_move(&state, &word.text).map(|mv| state = rules.play(&state, mv)).is_ok();
    (words.iter().take_while(play).count(), state)
}

/// Gives an ambiguous capture its route, if the later moves fit one route better than any other.
pub(super) fn settle_routes(rules: &Draughts, mut state: State, game: &mut PortableGame) {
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
