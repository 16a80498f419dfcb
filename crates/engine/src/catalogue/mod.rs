//! The games that plyforge knows by name.

pub mod workload;

use plyforge_core::simd::Level;
use plyforge_core::{About, InputError, Spec};
use plyforge_records::{Format, RECORDS};
use plyforge_search::GameVisitor;

use crate::AnyGame;

/// Lists the games' crates. Each has an `ABOUT` and an `open`.
macro_rules! games {
    ($($game:ident),+ $(,)?) => {
        /// Every game's description.
        pub const GAMES: &[About] = &[$($game::ABOUT),+];

        fn open<V: GameVisitor>(spec: &mut Spec, simd: Level, visitor: V) -> Result<V::Output, InputError> {
            $(if spec.name() == $game::ABOUT.name {
                return $game::open(spec, simd, visitor);
            })+
            let names = GAMES.iter().map(|about| about.name).chain(aliases().map(|(alias, _)| alias));
            Err(InputError::unknown("game", spec.name(), names))
        }
    };
}

games! {
    plyforge_tictactoe,
    plyforge_connect4,
    plyforge_othello,
    plyforge_kimble,
    plyforge_backgammon,
    plyforge_tree,
}

/// Other programs' formats, each with its game.
const FORMATS: &[(&str, Format)] = &[(plyforge_backgammon::ABOUT.name, plyforge_backgammon::MAT)];

/// The formats of a game's records, with our own last.
pub fn formats(game: &AnyGame) -> impl Iterator<Item = Format> + use<> {
    let spec = game.start().game_spec();
    FORMATS
        .iter()
        .filter(move |(name, _)| spec.split(':').next() == Some(name))
        .map(|it| it.1)
        .chain([RECORDS])
}

fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAMES.iter().flat_map(|about| about.aliases).copied()
}

/// Gives the visitor the game that `spec` names, on the vector path that is chosen for this run.
pub fn visit<V: GameVisitor>(spec: &str, visitor: V) -> Result<V::Output, InputError> {
    visit_on(spec, Level::chosen()?, visitor)
}

/// As [`visit`], on a given vector path.
pub fn visit_on<V: GameVisitor>(spec: &str, simd: Level, visitor: V) -> Result<V::Output, InputError> {
    let mut parsed = Spec::parse(spec)?;
    if let Some((_, meaning)) = aliases().find(|&(alias, _)| alias == parsed.name()) {
        parsed = Spec::parse(meaning)?;
        parsed.add_options(spec.split_once(':').unwrap_or_default().1)?;
    }
    open(&mut parsed, simd, visitor)
}

#[cfg(test)]
mod tests {
    use crate::AnyGame;

    #[test]
    fn an_alias_takes_its_games_options() {
        assert_eq!(AnyGame::new("Reversi:size=4").unwrap().start().text(), "-----OX--XO----- X");
    }

    #[test]
    fn a_misspelt_game_or_option_gets_the_near_match() {
        let error = |spec| AnyGame::new(spec).unwrap_err().to_string();
        assert_eq!(error("conect4"), "unknown game 'conect4'; did you mean 'connect4'?");
        assert_eq!(error("connect4:widht=5"), "connect4: unknown option 'widht'; did you mean 'width'?");
    }
}
