//! A plugin without its game's types. Making one compiles every search for that game, in the crate that makes it.

use std::path::Path;
use std::sync::Arc;

use plyforge_core::{Inputs, Position, Result, Seat, Spec, mix};
use plyforge_records::{Archive, Format, RecordRules};
use plyforge_search::net::{ModelSignature, encoding};
use plyforge_search::solve::{ExactSolver, Solver, SolverSettings};
use plyforge_search::tablebase::Tablebase;
use plyforge_search::{AnyPlayer, AnyPosition, AnySolver, BoxedPlayer, Playable, Unit};
use plyforge_selfplay::{Learning, Method, NetworkGames, Settings};

use crate::batch::{AnyBatch, Batch};
use crate::board::ui::{AnyBoard, Board};
use crate::network_guard::NetworkGuard;
use crate::options::threads;
use crate::players::{BestParts, PlayerBuilder};
use crate::{AnyReviewer, Callback, Interpreted, Plugin, PositionLines};

/// Makes the plugin for the rules that a spec's options describe. It takes the options that it knows.
pub type Open = fn(&mut Spec) -> Result<AnyPlugin>;

/// A [`Plugin`] of any game, which `into` makes. Its fields are internal.
#[allow(missing_docs)]
pub struct AnyPlugin {
    pub spec: String,
    pub start: AnyPosition,
    pub seat_names: Vec<String>,
    /// The scale on which its proofs and estimates are compared.
    pub unit: Unit,
    pub counts_points: bool,
    pub has_one_winner: bool,
    pub analyses_before_rolls: bool,
    pub reviewer: Option<AnyReviewer>,
    pub opening_plies: u32,
    pub formats: &'static [Format],
    pub archives: &'static [Archive],
    pub records: Box<dyn RecordRules>,
    pub book: Option<fn() -> &'static [u8]>,
    pub named_openings: &'static [(&'static str, &'static str)],
    pub tablebase: Option<Arc<dyn Tablebase>>,
    pub interpreted: Option<Interpreted>,
    pub lines: Arc<dyn PositionLines>,
    pub board: Box<dyn AnyBoard>,
    pub rules: Box<dyn AnyRules>,
    pub encoding: Arc<dyn AnyEncoding>,
}

impl AnyPlugin {
    /// The threads to work with: those that are asked for, or else one if more could only take turns.
    pub fn threads(&self, asked: Option<usize>) -> Option<usize> {
        asked.or(self.interpreted.as_ref().map(|_| 1))
    }
}

impl<G: Playable> From<Plugin<G>> for AnyPlugin {
    fn from(plugin: Plugin<G>) -> AnyPlugin {
        let game = plugin.game.clone();
        AnyPlugin {
            spec: game.spec(),
            start: AnyPosition::erase(Position::new(game.clone())),
            seat_names: (0..game.seats()).map(|seat| game.seat_name(Seat::new(seat))).collect(),
            unit: Unit::of(&game),
            counts_points: game.counts_points(),
            has_one_winner: plugin.has_one_winner,
            analyses_before_rolls: plugin.analyses_before_rolls,
            reviewer: plugin.reviewer.clone().map(|reviewer| -> AnyReviewer {
                Box::new(move |played, task| reviewer.review(played.typed()?, task))
            }),
            opening_plies: game.opening_plies(),
            formats: plugin.formats,
            archives: plugin.archives,
            records: Box::new(plugin.conventions.clone()),
            book: plugin.book,
            named_openings: plugin.named_openings,
            tablebase: plugin.tablebase.clone(),
            interpreted: plugin.interpreted.clone(),
            lines: plugin.lines.clone(),
            board: Box::new(Board { game: game.clone(), ui: plugin.board_ui.clone() }),
            rules: Box::new(plugin),
            encoding: Arc::new(game),
        }
    }
}

/// What needs a game's types to be read or built.
pub trait AnyRules: Send + Sync {
    /// Reads a position.
    fn position(&self, text: &str) -> Result<AnyPosition>;

    /// The player that a spec names, if the game has one of that kind. `best` may take `cores` threads.
    fn player(
        &self,
        name: &str,
        spec: &mut Spec,
        callback: Option<&Arc<dyn Callback>>,
        cores: usize,
    ) -> Result<Option<AnyPlayer>>;

    /// An exact solver.
    fn solver(&self, settings: &SolverSettings) -> Result<AnySolver>;

    /// So many solvers of one thread, which have `hash` megabytes among them: one table, if it can be shared.
    fn solvers(&self, count: usize, hash: usize) -> Result<Vec<AnySolver>>;

    /// A position's key in a book: the least hash of the texts of its symmetric images. Stored books depend on it.
    fn book_key(&self, position: &AnyPosition) -> Result<u64>;

    /// The size of a complete book of so many moves, if the game can have one.
    fn book_places(&self, plies: u32) -> Option<usize>;

    /// A position's place in a complete book of so many moves, if it has one.
    fn book_place(&self, position: &AnyPosition, plies: u32) -> Option<usize>;

    /// Begins to learn pattern tables or an NNUE, from a checkpoint or from nothing.
    fn learn_evaluation(&self, settings: &Settings, checkpoint: Option<&Path>) -> Result<Box<dyn Learning>>;
}

impl<G: Playable> Plugin<G> {
    /// The game's own solver if it has one, with the endgame tables and a generic solver of `hash` megabytes.
    fn solver_around(&self, game_solver: Option<Box<dyn Solver<G>>>, hash: usize) -> Result<AnySolver> {
        let overhead = if self.interpreted.is_some() { Interpreted::STATE_OVERHEAD } else { 1 };
        let mut exact = ExactSolver::new(&self.game, hash.div_ceil(overhead))?;
        (exact.game_solver, exact.tables, exact.values) =
            (game_solver, self.endgames.clone(), self.values.clone());
        Ok(AnySolver::erase(&self.game, exact))
    }
}

impl<G: Playable> AnyRules for Plugin<G> {
    fn position(&self, text: &str) -> Result<AnyPosition> {
        Position::parse(self.game.clone(), text).map(AnyPosition::erase)
    }

    fn player(
        &self,
        name: &str,
        spec: &mut Spec,
        callback: Option<&Arc<dyn Callback>>,
        mut cores: usize,
    ) -> Result<Option<AnyPlayer>> {
        if self.interpreted.is_some() {
            threads(spec)?;
            cores = 1;
        }
        let parts = BestParts { assemble: self.best, lower_levels_evaluation: self.lower_levels_evaluation };
        let mut builder = PlayerBuilder { game: &self.game, spec, callback, has_model: false };
        let player = match (builder.build(&parts, cores)?, self.network_misfit) {
            (Some(player), Some(misfit)) if builder.has_model => {
                Some(Box::new(NetworkGuard { player, misfit }) as BoxedPlayer<G>)
            }
            (None, _) => (self.own_player)(spec)?,
            (common, _) => common,
        };
        let player = match &self.interpreted {
            Some(interpreted) => player.map(|player| interpreted.holding(player)),
            None => player,
        };
        Ok(player.map(|player| AnyPlayer::erase(&self.game, name, player)))
    }

    fn solver(&self, settings: &SolverSettings) -> Result<AnySolver> {
        self.solver_around((self.solver)(&self.game, settings)?, settings.hash)
    }

    fn solvers(&self, count: usize, hash: usize) -> Result<Vec<AnySolver>> {
        let mut owner = (self.solver)(&self.game, &SolverSettings { threads: 1, hash })?;
        let solver = |_| match owner.as_mut().and_then(|owner| owner.share_table()) {
            None => AnyRules::solver(self, &SolverSettings { threads: 1, hash: hash.div_ceil(count) }),
            sharing => self.solver_around(sharing, 1),
        };
        (0..count).map(solver).collect()
    }

    fn book_key(&self, position: &AnyPosition) -> Result<u64> {
        let hash = |state: &G::State| {
            let word = |bytes: &[u8]| bytes.iter().fold(1, |word: u64, &byte| word << 8 | u64::from(byte));
            let text = (self.book_text)(&self.game, state);
            text.as_bytes().chunks(7).fold(0, |hash, bytes| mix(hash ^ word(bytes)))
        };
        let (state, encoding) = (position.typed::<G>()?.state(), self.game.encoding());
        let images =
            encoding.iter().flat_map(|it| (1..it.symmetries()).map(|symmetry| it.map_state(state, symmetry)));
        Ok(images.map(|image| hash(&image)).fold(hash(state), u64::min))
    }

    fn book_places(&self, plies: u32) -> Option<usize> {
        self.opening_index.as_ref()?.places(plies)
    }

    fn book_place(&self, position: &AnyPosition, plies: u32) -> Option<usize> {
        self.opening_index.as_ref()?.place(position.typed::<G>().ok()?.state(), plies)
    }

    fn learn_evaluation(&self, settings: &Settings, checkpoint: Option<&Path>) -> Result<Box<dyn Learning>> {
        match settings.method {
            Method::Patterns => (self.learn_patterns)(&self.game, self.solver, checkpoint),
            _ => (self.learn_nnue)(&self.game, self.solver, settings, checkpoint),
        }
    }
}

/// A game's [`Encoding`](plyforge_core::Encoding), without its types. In a game that has none, each method fails.
pub trait AnyEncoding: NetworkGames {
    /// What a network has to match.
    fn signature(&self) -> Result<ModelSignature>;

    /// The numbers of inputs and of actions.
    fn shape(&self) -> Result<[usize; 2]>;

    /// The training settings that suit the game, as TOML.
    fn recipe(&self) -> Result<&'static str>;

    /// A position's inputs.
    fn inputs(&self, position: &AnyPosition) -> Result<Inputs>;

    /// The action of each legal move.
    fn actions(&self, position: &AnyPosition) -> Result<Vec<usize>>;

    /// So many games, to be stepped at once.
    fn batch(&self, size: usize, seed: u64) -> Result<Box<dyn AnyBatch>>;
}

impl<G: Playable> AnyEncoding for G {
    fn signature(&self) -> Result<ModelSignature> {
        ModelSignature::of(self)
    }

    fn shape(&self) -> Result<[usize; 2]> {
        encoding(self).map(|encoding| [encoding.inputs(), encoding.actions()])
    }

    fn recipe(&self) -> Result<&'static str> {
        Ok(encoding(self)?.recipe())
    }

    fn inputs(&self, position: &AnyPosition) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        encoding(self)?.encode(position.typed::<G>()?.state(), &mut inputs);
        Ok(inputs)
    }

    fn actions(&self, position: &AnyPosition) -> Result<Vec<usize>> {
        let (encoding, position) = (encoding(self)?, position.typed::<G>()?);
        Ok(position.legal_moves().iter().map(|&mv| encoding.action(position.state(), mv)).collect())
    }

    fn batch(&self, size: usize, seed: u64) -> Result<Box<dyn AnyBatch>> {
        Ok(Box::new(Batch::new(self, size, seed)?))
    }
}
