//! Playing any game by pointing at its board.

use std::sync::Arc;

use plyforge_core::{Game, InputError, Position, Result, Seat, Tint, bail, input_error, quoted};
use plyforge_search::{AnyPosition, Playable};

use super::scene::{Scene, Token, Way};

/// How a game is played by pointing. A game without one gets a grid of its [view](plyforge_core::Notation::view).
pub trait BoardUi<G: Game>: Send + Sync {
    /// The board, with a move made as far as `picks`, which begin one of its [`ways`](Self::ways).
    fn scene(&self, state: &G::State, picks: &[usize]) -> Scene;

    /// Every way to make each of the legal `moves`. No way begins another, and a roll or a pass has none.
    /// By default, a move's name gives its way.
    fn ways(&self, _state: &G::State, _moves: &[G::Move]) -> Option<Vec<Vec<Way>>> {
        None
    }

    /// The text of the position with these pieces, which may be an impossible one.
    fn arrange(&self, tokens: &[Token], mover: Seat) -> String;

    /// What people call a legal move, if that is not its name.
    fn label(&self, _state: &G::State, _name: &str) -> Option<String> {
        None
    }

    /// A sentence on the rule that leaves the mover only these `moves`, if a beginner could miss it.
    fn obligation(&self, _moves: &[G::Move]) -> Option<&'static str> {
        None
    }

    /// The rights that the pieces do not show, such as castling, each with whether it stands.
    fn rights(&self, _state: &G::State) -> Vec<(&'static str, bool)> {
        Vec::new()
    }

    /// The text that [`arrange`](Self::arrange) has given, without these [`rights`](Self::rights).
    fn revoke(&self, text: String, _rights: &[String]) -> String {
        text
    }

    /// A state that has been arranged, with what it keeps of the one that it was made from, such as a match's score.
    fn carry_over(&self, arranged: G::State, _earlier: &G::State) -> G::State {
        arranged
    }
}

/// A position, with a move entered in part.
#[derive(Clone, Debug, Default)]
pub struct PartialMove {
    /// The board as it looks by now, if the game has one.
    pub scene: Option<Scene>,
    /// The shortest way to make each legal move, which is empty if it cannot be pointed at.
    pub paths: Vec<Way>,
    /// The spots that may be picked next.
    pub next: Vec<usize>,
    /// The indices of the legal moves that the picks make. There are several where a choice is left, as in a promotion.
    pub made: Vec<usize>,
    /// For each legal move that the picks can still become, the fewest spots that complete it.
    pub rests: Vec<Option<Way>>,
    /// See [`BoardUi::obligation`].
    pub obligation: Option<&'static str>,
    /// See [`BoardUi::rights`].
    pub rights: Vec<(&'static str, bool)>,
}

/// A game's board, without the game's types.
pub trait AnyBoard: Send + Sync {
    /// The position after these spots have been picked.
    fn pick(&self, position: &AnyPosition, picks: &[usize]) -> Result<PartialMove>;

    /// The position that has these pieces and this seat to move, and lacks some `rights` that the pieces allow. It
    /// keeps what else the `earlier` position has.
    fn arrange(
        &self,
        tokens: &[Token],
        mover: Seat,
        rights: &[String],
        earlier: &AnyPosition,
    ) -> Result<AnyPosition>;

    /// What people call a legal move.
    fn label(&self, position: &AnyPosition, name: &str) -> String;
}

pub(crate) struct Board<G> {
    pub game: G,
    pub ui: Option<Arc<dyn BoardUi<G>>>,
}

impl<G: Playable> AnyBoard for Board<G> {
    fn pick(&self, position: &AnyPosition, picks: &[usize]) -> Result<PartialMove> {
        let (Board { game, ui }, position) = (self, position.typed::<G>()?);
        let (state, moves) = (position.state(), position.legal_moves());
        let scene = |picks| ui.as_ref().map(|ui| ui.scene(state, picks)).or_else(|| plain_scene(game, state));
        let ways = ui.as_ref().and_then(|ui| ui.ways(state, &moves)).unwrap_or_else(|| {
            let board = scene(&[]).unwrap_or_default();
            moves.iter().map(|&mv| Vec::from_iter(board.way_of(&game.write_move(state, mv)))).collect()
        });
        let entry =
            follow(&ways, picks).ok_or_else(|| InputError::new("no legal move begins with those picks"))?;
        let obligation = ui.as_ref().and_then(|ui| ui.obligation(&moves));
        let rights = ui.as_ref().map(|ui| ui.rights(state)).unwrap_or_default();
        Ok(PartialMove { scene: scene(picks), obligation, rights, ..entry })
    }

    fn arrange(
        &self,
        tokens: &[Token],
        mover: Seat,
        rights: &[String],
        earlier: &AnyPosition,
    ) -> Result<AnyPosition> {
        let no_ui = || input_error!("a position of {} has to be typed", quoted(&self.game.spec()));
        let ui = self.ui.as_ref().ok_or_else(no_ui)?;
        let scene = ui.scene(&self.game.start(), &[]);
        let fits = |token: &&Token| {
            scene.spots.get(token.spot).is_some_and(|spot| !spot.name.is_empty())
                && scene.kinds.contains(&token.kind.as_str())
        };
        if let Some(token) = tokens.iter().find(|token| !fits(token)) {
            bail!("no {} can stand on spot {}", quoted(&token.kind), token.spot);
        }
        let arranged = Position::parse(self.game.clone(), &ui.revoke(ui.arrange(tokens, mover), rights))?;
        let state = ui.carry_over(arranged.state().clone(), earlier.typed::<G>()?.state());
        Ok(AnyPosition::erase(Position::from_state(self.game.clone(), state)))
    }

    fn label(&self, position: &AnyPosition, name: &str) -> String {
        let label = || self.ui.as_ref()?.label(position.typed::<G>().ok()?.state(), name);
        label().unwrap_or_else(|| name.to_owned())
    }
}

/// For a game without a `BoardUi` of its own: its view, with each piece as its letter.
fn plain_scene<G: Playable>(game: &G, state: &G::State) -> Option<Scene> {
    let view = game.view(state)?;
    let mut tints = vec![Tint::White; game.seats()];
    view.squares.iter().flatten().flatten().for_each(|piece| tints[piece.seat.index()] = piece.tint);
    Some(Scene { tints, ..Scene::of_view("grid", &view, |piece| piece.letter.to_string()) })
}

/// Where the picks lead, unless they begin no way.
fn follow(ways: &[Vec<Way>], picks: &[usize]) -> Option<PartialMove> {
    let mut entry = PartialMove::default();
    for (index, ways) in ways.iter().enumerate() {
        entry.paths.push(ways.iter().min_by_key(|way| way.len()).cloned().unwrap_or_default());
        entry.made.extend(ways.iter().any(|way| way == picks).then_some(index));
        let rests = ways.iter().filter_map(|way| way.strip_prefix(picks));
        entry.rests.push(rests.min_by_key(|rest| rest.len()).map(Way::from));
        entry.next.extend(ways.iter().filter_map(|way| way.strip_prefix(picks)?.first()));
    }
    entry.next.sort_unstable();
    entry.next.dedup();
    (picks.is_empty() || !entry.next.is_empty() || !entry.made.is_empty()).then_some(entry)
}
