//! All that a game brings to the commands.

use std::path::Path;
use std::sync::Arc;

use plyforge_core::{Result, Spec};
use plyforge_records::{Archive, Conventions, Format};
use plyforge_search::solve::{Endgames, MakeSolver, ValueTable};
use plyforge_search::tablebase::Tablebase;
use plyforge_search::{BoxedPlayer, Playable, patterns};
use plyforge_selfplay::{Learning, Settings, learn_nnue};

use crate::network_guard::NetworkMisfit;
use crate::players::AssembleBest;
use crate::{BoardUi, Interpreted, OpeningIndex, PositionLines, Reviewer};

type LearnPatterns<G> = fn(&G, MakeSolver<G>, Option<&Path>) -> Result<Box<dyn Learning>>;
type LearnNnue<G> = fn(&G, MakeSolver<G>, &Settings, Option<&Path>) -> Result<Box<dyn Learning>>;
type MakeOwnPlayer<G> = fn(&mut Spec) -> Result<Option<BoxedPlayer<G>>>;

/// A game, with the optional parts that it brings besides its rules. Give the fields that you have, and take the
/// others from [`Plugin::new`], as more may come.
pub struct Plugin<G: Playable> {
    /// The rules.
    pub game: G,
    /// How the page draws the board, and how moves are pointed at. Without it, the page shows the game's view.
    pub board_ui: Option<Arc<dyn BoardUi<G>>>,
    /// What its files of positions may hold besides one position on each line.
    pub lines: Arc<dyn PositionLines>,
    /// Other programs' formats for its games, the most usual one last.
    pub formats: &'static [Format],
    /// Those that are not text, and are only read.
    pub archives: &'static [Archive],
    /// How its players number their moves and speak of their games.
    pub conventions: Conventions<G>,
    /// The file of the opening book that comes with it.
    pub book: Option<fn() -> &'static [u8]>,
    /// The text by which books know a position. It leaves out what does not matter, such as the move's number.
    pub book_text: fn(&G, &G::State) -> String,
    /// A number for each position of the opening, if a book can hold them all.
    pub opening_index: Option<Arc<dyn OpeningIndex<G>>>,
    /// The openings that have names, each with its moves.
    pub named_openings: &'static [(&'static str, &'static str)],
    /// Whether every game has one winner, and a search aims at nothing else. An expected payoff then tells a
    /// chance of winning, which an analysis shows.
    pub has_one_winner: bool,
    /// Whether some of its players can assess a position in which chance moves next. They choose any roll.
    pub analyses_before_rolls: bool,
    /// Reviews its games, in place of an analysis of each move by `best`.
    pub reviewer: Option<Arc<dyn Reviewer<G>>>,
    /// Says why `net` and `eval=net` cannot judge a state, in a game that has such states.
    pub network_misfit: Option<NetworkMisfit<G>>,
    /// Puts its `best` together.
    pub best: AssembleBest<G>,
    /// The evaluation of `best` below its strongest level, unless that is the game's strongest too.
    pub lower_levels_evaluation: Option<&'static str>,
    /// Makes a player that only this game has, if the spec names one.
    pub own_player: MakeOwnPlayer<G>,
    /// Makes a solver that is written for this game. Without one, the generic solver serves.
    pub solver: MakeSolver<G>,
    /// Its endgame tables.
    pub endgames: Option<Arc<dyn Endgames<G>>>,
    /// Its table of expected payoffs, in a game with chance.
    pub values: Option<Arc<dyn ValueTable<G>>>,
    /// How `tables build` makes either of those.
    pub tablebase: Option<Arc<dyn Tablebase>>,
    /// Begins to learn its pattern tables.
    pub learn_patterns: LearnPatterns<G>,
    #[doc(hidden)]
    pub interpreted: Option<Interpreted>,
    /// Begins to learn its NNUE.
    pub learn_nnue: LearnNnue<G>,
}

impl<G: Playable> Plugin<G> {
    /// A game that brings nothing but its rules.
    pub fn new(game: G) -> Plugin<G> {
        Plugin {
            game,
            board_ui: None,
            lines: Arc::new(()),
            formats: &[],
            archives: &[],
            conventions: Conventions::default(),
            book: None,
            book_text: G::write_position,
            opening_index: None,
            named_openings: &[],
            has_one_winner: false,
            analyses_before_rolls: false,
            reviewer: None,
            network_misfit: None,
            best: |settings| settings.for_any_game(),
            lower_levels_evaluation: None,
            own_player: |_| Ok(None),
            solver: |_, _| Ok(None),
            endgames: None,
            values: None,
            tablebase: None,
            learn_patterns: |game, _, _| Err(patterns::absent(game)),
            interpreted: None,
            learn_nnue,
        }
    }
}
