//! Playing any game by pointing at its board.

use plyforge_core::scene::{Scene, Token, Way};
use plyforge_core::{InputError, Position, Seat, Tint, quoted};
use plyforge_search::Playable;

use crate::{AnyGame, AnyPosition};

/// A position, with a move entered in part.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The board as it looks by now, if the game has one.
    pub scene: Option<Scene>,
    /// The shortest way to make each legal move, which is empty if it cannot be pointed at.
    pub paths: Vec<Way>,
    /// The spots that may be picked next.
    pub next: Vec<usize>,
    /// The indices of the legal moves that the picks make. There are several where a choice is left, as in a promotion.
    pub made: Vec<usize>,
}

/// What is asked of a game's [`BoardUi`](plyforge_core::scene::BoardUi), without its types.
pub(crate) trait ErasedBoardUi {
    fn entry(&self, position: &AnyPosition, picks: &[usize]) -> Option<Entry>;
    fn arrange(&self, tokens: &[Token], mover: Seat) -> Option<String>;
    fn label(&self, position: &AnyPosition, name: &str) -> Option<String>;
}

impl<G: Playable> ErasedBoardUi for G {
    fn entry(&self, position: &AnyPosition, picks: &[usize]) -> Option<Entry> {
        let position: &Position<G> = position.typed()?;
        let (state, moves) = (position.state(), position.legal_moves());
        let scene = |picks| {
            self.board_ui().map(|board_ui| board_ui.scene(state, picks)).or_else(|| plain_scene(self, state))
        };
        let ways = self.board_ui().and_then(|board_ui| board_ui.ways(state, &moves)).unwrap_or_else(|| {
            let board = scene(&[]).unwrap_or_default();
            moves.iter().map(|&mv| Vec::from_iter(board.way_of(&self.write_move(state, mv)))).collect()
        });
        let entry = follow(&ways, picks)?;
        Some(Entry { scene: scene(picks), ..entry })
    }

    fn arrange(&self, tokens: &[Token], mover: Seat) -> Option<String> {
        self.board_ui().map(|board_ui| board_ui.arrange(tokens, mover))
    }

    fn label(&self, position: &AnyPosition, name: &str) -> Option<String> {
        self.board_ui()?.label(position.typed::<G>()?.state(), name)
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
fn follow(ways: &[Vec<Way>], picks: &[usize]) -> Option<Entry> {
    let mut entry = Entry::default();
    for (index, ways) in ways.iter().enumerate() {
        entry.paths.push(ways.iter().min_by_key(|way| way.len()).cloned().unwrap_or_default());
        entry.made.extend(ways.iter().any(|way| way == picks).then_some(index));
        entry.next.extend(ways.iter().filter_map(|way| way.strip_prefix(picks)?.first()));
    }
    entry.next.sort_unstable();
    entry.next.dedup();
    (picks.is_empty() || !entry.next.is_empty() || !entry.made.is_empty()).then_some(entry)
}

/// The position after these spots have been picked.
pub fn entry(game: &AnyGame, position: &AnyPosition, picks: &[usize]) -> Result<Entry, InputError> {
    game.rules
        .board_ui()
        .entry(position, picks)
        .ok_or_else(|| InputError::new("no legal move begins with those picks"))
}

/// What people call a legal move.
pub fn label(game: &AnyGame, position: &AnyPosition, name: &str) -> String {
    game.rules.board_ui().label(position, name).unwrap_or_else(|| name.to_owned())
}

/// The position that has these pieces and this seat to move.
pub fn arrange(game: &AnyGame, tokens: &[Token], mover: Seat) -> Result<AnyPosition, InputError> {
    let no_board_ui = || InputError::new(format!("a position of {} has to be typed", quoted(game.spec())));
    let scene = entry(game, &game.start(), &[])?.scene.ok_or_else(no_board_ui)?;
    let fits = |token: &&Token| {
        scene.spots.get(token.spot).is_some_and(|spot| !spot.name.is_empty())
            && scene.kinds.contains(&token.kind.as_str())
    };
    if let Some(token) = tokens.iter().find(|token| !fits(token)) {
        return Err(InputError::new(format!("no {} can stand on spot {}", quoted(&token.kind), token.spot)));
    }
    game.position(&game.rules.board_ui().arrange(tokens, mover).ok_or_else(no_board_ui)?)
}
