//! The games that plyforge knows by name.

mod formats;
mod players;
pub mod workload;

use plyforge_core::simd::Level;
use plyforge_core::{About, InputError, Spec};
use plyforge_search::GameVisitor;

pub use self::formats::{format_named, format_of, formats, usual_format};
pub(crate) use self::formats::{read_file, read_lines};
pub use self::players::player;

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
    plyforge_draughts,
    plyforge_kimble,
    plyforge_backgammon,
    plyforge_chess,
    plyforge_tree,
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
