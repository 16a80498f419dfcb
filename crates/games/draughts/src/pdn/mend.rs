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
    words.retain(|word| word.text.len() > 3 || word.text.parse::<u32>().is_err());
    words.pop_if(|last| Some(last.text.as_str()) == game.tag("Result"));
    // No reply begins where a move has ended.
    words.dedup_by(|word, before| {
        let (end, jump) = (before.text.rsplit_once('x').map(|it| it.1), word.text.split_once('x'));
        let rest = jump.filter(|jump| Some(jump.0) == end).map(|jump| jump.1);
        rest.map(|rest| before.text.extend(["x", rest])).is_some()
    });
    game.words = words;
}

/// Where Black starts, some sites still put the first player at the bottom, on a1.
pub(super) fn turn_board(rules: &Draughts, game: &mut PortableGame) {
    let (variant, board) = (rules.variant(), &rules.variant().board);
    let read = |word: &Word| Written::read(variant, &word.text).ok().filter(|it| it.from.is_power_of_two());
    let is_lettered = |word: &&Word| word.text.starts_with(char::is_alphabetic);
    let first = game.words.first().filter(is_lettered).and_then(read);
    if variant.starts == Side::White || first.is_none_or(|first| Board::place(first.from).0 < board.size / 2)
    {
        return;
    }
    for word in &mut game.words {
        if let Some(Written { from, rest }) = read(word) {
            let number = |square| board.number(board.turned(square)).to_string();
            let numbers: Vec<String> = [from].into_iter().chain(rest).map(number).collect();
            word.text = numbers.join(if word.text.contains('-') { "-" } else { "x" });
        }
    }
    // Its White is the first player.
    for (name, _) in game.tags.iter_mut().filter(|(name, _)| ["White", "Black"].contains(&name.as_str())) {
        *name = if name == "White" { "Black" } else { "White" }.to_owned();
    }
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
