//! Players' names, which match whatever their case, their accents or the order of their words.

use std::collections::HashMap;

use plyforge_core::{InputError, Result, input_error, quoted};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The letters whose stroke or ligature Unicode does not take apart.
const PLAIN_LETTERS: [(char, &str); 11] = [
    ('ł', "l"),
    ('ø', "o"),
    ('đ', "d"),
    ('ð', "d"),
    ('ħ', "h"),
    ('ı', "i"),
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('þ', "th"),
    ('ς', "σ"),
];
/// The most names whose answers are remembered.
const REMEMBERED: usize = 100_000;
const MOST_SUGGESTIONS: usize = 5;
/// The least likeness, from 0 to 1, of a name that is suggested.
const NEAR: f64 = 0.8;

/// A name in Unicode's composed form, so that it is one text however its accents were typed.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// What all the spellings of a name share.
///
/// ```
/// # use plyforge_analysis::names::key;
/// assert_eq!(key("Müller, Łukasz"), key("lukasz MULLER"));
/// assert_ne!(key("mcts:sims=2,c=5"), key("mcts:sims=5,c=2"));
/// ```
pub fn key(name: &str) -> String {
    let mut plain = String::new();
    // The marks of scripts such as Japanese and Devanagari are no accents.
    let is_accent = |letter: char| is_combining_mark(letter) && letter < '\u{370}';
    for letter in name.nfkd().flat_map(char::to_lowercase).filter(|&it| !is_accent(it) && !"'’".contains(it))
    {
        match PLAIN_LETTERS.iter().find(|it| it.0 == letter) {
            Some((_, letters)) => plain += letters,
            None => plain.push(letter),
        }
    }
    // The words of a spec, and the parts of a version's number, have their order.
    if plain.contains('=') {
        return plain.trim().to_owned();
    }
    let parts = |word: &'_ str| -> Vec<String> {
        let has_digits = word.contains(|letter: char| letter.is_ascii_digit());
        word.split(|letter| !has_digits && "._-".contains(letter)).map(str::to_owned).collect()
    };
    let mut words = Vec::from_iter(plain.split(|it: char| it.is_whitespace() || it == ',').flat_map(parts));
    words.retain(|word| !word.is_empty());
    words.sort_unstable();
    words.join(" ")
}

/// How near a name is to the one that is wanted, from 0 to 1. A part of a name, such as a surname, is near.
fn likeness(wanted: &str, name: &str) -> f64 {
    let of_words = |a: &str, b: &str| {
        let is_initial =
            a.chars().count().min(b.chars().count()) == 1 && a.chars().next() == b.chars().next();
        if is_initial {
            NEAR
        } else {
            strsim::jaro_winkler(a, b).min(strsim::normalized_damerau_levenshtein(a, b) + 0.3)
        }
    };
    let covers = |part: &str, whole: &str| {
        let best = |word| whole.split(' ').map(|other| of_words(word, other)).fold(0.0, f64::max);
        part.split(' ').map(best).sum::<f64>() / part.split(' ').count() as f64
    };
    let [wanted, name] = [wanted, name].map(|key| String::from_iter(key.chars().take(60)));
    let (forward, backward) = (covers(&wanted, &name), covers(&name, &wanted));
    0.9 * forward.max(backward) + 0.1 * forward.min(backward)
}

struct Wanted {
    name: String,
    key: String,
    is_found: bool,
    /// The nearest names so far, the nearest first.
    near: Vec<(f64, String)>,
}

impl Wanted {
    fn matches(&mut self, name: &str, key: &str) -> bool {
        self.is_found |= key == self.key;
        if !self.is_found && self.near.iter().all(|near| near.1 != name) {
            self.near.push((likeness(&self.key, key), name.to_owned()));
            self.near.sort_by(|a, b| b.0.total_cmp(&a.0));
            self.near.truncate(MOST_SUGGESTIONS);
        }
        key == self.key
    }

    fn miss(&self) -> InputError {
        let names =
            |least: f64| Vec::from_iter(self.near.iter().filter(|it| it.0 >= least).map(|it| quoted(&it.1)));
        let advice = match (&names(NEAR)[..], &names(0.0)[..]) {
            ([], []) => "the games name no players".to_owned(),
            ([], some) => format!("the players include {}", some.join(", ")),
            (near, _) => format!("did you mean {}?", near.join(" or ")),
        };
        input_error!("no game has a player called {}; {advice}", quoted(&self.name))
    }
}

/// Chooses the games that some players are all in, and notes the near names in case one never occurs.
pub struct NameFilter {
    wanted: Vec<Wanted>,
    /// For each name that has been seen, which of the wanted ones it is.
    seen: HashMap<String, Vec<bool>>,
}

impl NameFilter {
    /// With no names, it chooses every game.
    pub fn new(names: &[String]) -> NameFilter {
        let wanted =
            |name: &String| Wanted { name: name.clone(), key: key(name), is_found: false, near: Vec::new() };
        NameFilter { wanted: names.iter().map(wanted).collect(), seen: HashMap::new() }
    }

    /// Whether a game between these players is chosen.
    pub fn accepts<'a>(&mut self, players: impl Iterator<Item = &'a str>) -> bool {
        if self.wanted.is_empty() {
            return true;
        }
        let mut found = vec![false; self.wanted.len()];
        for name in players {
            if !self.seen.contains_key(name) {
                if self.seen.len() == REMEMBERED {
                    self.seen.clear();
                }
                let key = key(name);
                self.seen.insert(
                    name.to_owned(),
                    self.wanted.iter_mut().map(|it| it.matches(name, &key)).collect(),
                );
            }
            found.iter_mut().zip(&self.seen[name]).for_each(|(found, is_it)| *found |= is_it);
        }
        !found.contains(&false)
    }

    /// Refuses a name that no game has had, and suggests the near ones.
    pub fn check_found(&self) -> Result<()> {
        self.wanted.iter().find(|wanted| !wanted.is_found).map_or(Ok(()), |wanted| Err(wanted.miss()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_the_order_of_words_do_not_matter() {
        for (a, b) in [
            ("Lévy-Abégnoli Thierry", "thierry levy abegnoli"),
            ("Zoe\u{308} O’Neil", "O'NEIL, Zoë"),
            ("Смирнов А.", "а смирнов"),
            ("Søren Groß", "gross soren"),
        ] {
            assert_eq!(key(a), key(b));
        }
        for (a, b) in [("Edax 4.5", "Edax 5.4"), ("Ann Lee", "Ann"), ("C++", "C"), ("ガト", "カト")] {
            assert_ne!(key(a), key(b));
        }
    }

    #[test]
    fn a_miss_suggests_misspellings_and_whole_names() {
        let advice = |wanted: &str| {
            let mut filter = NameFilter::new(&[wanted.to_owned()]);
            assert!(!filter.accepts(["Lindqvist Maja", "Okafor Ben", "Okafor Ada"].into_iter()));
            filter.check_found().unwrap_err().to_string().split_once("; ").unwrap().1.to_owned()
        };
        assert_eq!(advice("maya lindquist"), "did you mean 'Lindqvist Maja'?");
        assert_eq!(advice("Okafor"), "did you mean 'Okafor Ada' or 'Okafor Ben'?");
        assert!(advice("Zzz").starts_with("the players include "));
    }
}
