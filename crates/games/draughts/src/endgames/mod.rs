//! Endgame tables: the result of every position of up to four pieces, and the moves that it takes.
//! They are built when first wanted, and kept in the user's cache.

mod index;
mod retrograde;

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use etcetera::BaseStrategy;
use plyforge_core::Notation;
use plyforge_eval::{Array, Contents, Purpose, read_file};
use plyforge_files::{Draft, remove_abandoned_drafts};
use plyforge_search::solve::{Endgames, Ending};

use self::index::{GROUPS, Index, MOST_PIECES};
use self::retrograde::Tables;
use crate::variant::VARIANTS;
use crate::{Draughts, State, draws};

const KIND: &str = "endgame table";

/// For each rule set: whether its tables have been requested, and the tables.
static TABLES: [(Once, OnceLock<Tables>); VARIANTS.len()] =
    [const { (Once::new(), OnceLock::new()) }; VARIANTS.len()];

fn cache() -> Option<PathBuf> {
    let named = std::env::var_os("PLYFORGE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("plyforge")))
}

impl Draughts {
    fn purpose(&self) -> Purpose {
        Purpose { game: self.spec(), encoding: 1 }
    }

    fn read_tables(&self, path: &Path) -> Option<Tables> {
        let mut contents = Contents::read(&read_file(path).ok()?, KIND).ok()?;
        self.purpose().check(&contents.notes).ok()?;
        let index = Index::new(&self.variant().board);
        let group = |group: usize| match contents.tensors.remove(&group.to_string())?.1 {
            Array::Bytes(entries) if entries.len() == index.size(group) => Some(entries),
            _ => None,
        };
        Some(Tables { groups: (0..GROUPS.len()).map(group).collect::<Option<_>>()?, index })
    }

    /// A file that is damaged is built again, and a cache that cannot be written only costs time.
    fn load_or_build(&self, cache: Option<&Path>) -> Tables {
        let Some(cache) = cache else { return Tables::build(self.variant()) };
        let path = cache.join(format!("draughts-{}-{MOST_PIECES}.safetensors", self.variant().name));
        self.read_tables(&path).unwrap_or_else(|| {
            let tables = Tables::build(self.variant());
            let tensor = |(group, entries): (usize, &Vec<u8>)| {
                (group.to_string(), (vec![entries.len()], Array::Bytes(entries.clone())))
            };
            let tensors = tables.groups.iter().enumerate().map(tensor).collect();
            let contents = Contents { notes: self.purpose().notes(), tensors };
            remove_abandoned_drafts(&path);
            let _ = std::fs::create_dir_all(cache).and_then(|()| Draft::replace(&path, contents.write(KIND)));
            tables
        })
    }
}

impl Endgames for Draughts {
    fn scope(&self) -> String {
        format!("up to {MOST_PIECES} pieces")
    }

    #[inline]
    fn distance(&self, state: &State) -> u32 {
        (state.own | state.other).count_ones().saturating_sub(MOST_PIECES as u32)
    }

    fn is_ready(&self) -> bool {
        let ((asked, tables), game) = (&TABLES[self.index], self.clone());
        asked.call_once(|| {
            let fetch = move || _ = tables.set(game.load_or_build(cache().as_deref()));
            if std::thread::Builder::new().spawn(fetch.clone()).is_err() {
                fetch();
            }
        });
        tables.get().is_some()
    }

    fn probe(&self, state: &State) -> Option<Ending> {
        let mut rest = state.own | state.other;
        (0..MOST_PIECES).for_each(|_| rest &= rest.wrapping_sub(1));
        if rest == 0 { Some(TABLES[self.index].1.get()?.probe(self.variant(), state)) } else { None }
    }

    fn shortest_count(&self) -> u32 {
        draws::shortest_count(self.variant()).into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use plyforge_core::simd::Level;
    use plyforge_core::{Game, Position, Rng, Turn};
    use plyforge_search::Clock;
    use plyforge_search::solve::{ExactSolver, Goal};

    use super::*;
    use crate::board::each;
    use crate::state::Side;

    fn ready(index: usize) -> Draughts {
        let game = Draughts { index, simd: Level::chosen().unwrap() };
        game.is_ready();
        TABLES[index].1.wait();
        game
    }

    fn random_state(game: &Draughts, counts: [usize; 2], rng: &mut Rng) -> State {
        let board = &game.variant().board;
        let mut squares = Vec::from_iter(each(board.squares));
        rng.shuffle(&mut squares);
        let [white, black]: [u64; 2] =
            [squares[..counts[0]].iter().sum(), squares[4..][..counts[1]].iter().sum()];
        let crowned = white & Side::White.far_row(board, 0) | black & Side::Black.far_row(board, 0);
        let side = [Side::White, Side::Black][rng.below(2)];
        State::new(game.variant(), [white, black], crowned | (white | black) & rng.bits(), side)
    }

    #[test]
    fn each_entry_follows_from_those_after_its_moves() {
        let mut rng = Rng::new(1);
        for (game, counts) in
            (0..VARIANTS.len()).flat_map(|index| GROUPS.map(|counts| (ready(index), counts)))
        {
            for state in std::iter::repeat_with(|| random_state(&game, counts, &mut rng)).take(20_000) {
                let merit = |&mv| match game.probe(&game.play(&state, mv)).unwrap() {
                    Ending::Loss(plies) => (1000 - plies, Ending::Win(plies + 1)),
                    Ending::Draw => (500, Ending::Draw),
                    Ending::Win(plies) => (plies, Ending::Loss(plies + 1)),
                };
                let best = game.legal_moves(&state).iter().map(merit).max_by_key(|it| it.0);
                assert_eq!(
                    game.probe(&state),
                    Some(best.map_or(Ending::Loss(0), |it| it.1)),
                    "{}",
                    game.write_position(&state)
                );
            }
        }
    }

    /// Minimax under the whole rules, without the tables.
    fn brute_force(game: &Draughts, state: &State, known: &mut HashMap<State, i32>) -> i32 {
        if let Turn::Over(payoffs) = game.turn(state) {
            return payoffs[game.viewpoint(state)] as i32;
        }
        known.get(state).copied().unwrap_or_else(|| {
            let values = game
                .legal_moves(state)
                .into_iter()
                .map(|mv| -brute_force(game, &game.play(state, mv), known));
            let value = values.max().unwrap();
            *known.entry(*state).or_insert(value)
        })
    }

    #[test]
    fn a_win_that_a_count_forestalls_is_solved_as_a_draw() {
        let (game, mut rng, mut known, mut forestalled) = (ready(2), Rng::new(2), HashMap::new(), 0);
        let mut solver = ExactSolver::new(&game, 1).unwrap();
        solver.tables = Some(std::sync::Arc::new(game.clone()));
        for index in 0..12_000 {
            let mut state = random_state(&game, [2, 1], &mut rng);
            for _ in 0..6 + index % 4 {
                state.countdown = state.countdown.tick(game.variant(), true);
            }
            let solved = solver
                .solve(&Position::from_state(game.clone(), state), Goal::Score, &Clock::unlimited())
                .unwrap();
            assert_eq!(solved.score(), Some(brute_force(&game, &state, &mut known).into()), "{state:?}");
            forestalled +=
                usize::from(solved.score() == Some(0.0) && game.probe(&state) != Some(Ending::Draw));
        }
        assert!(forestalled > 0);
    }

    #[test]
    fn a_damaged_file_in_the_cache_is_built_again() {
        let (game, cache) = (ready(1), tempfile::tempdir().unwrap());
        let path = cache.path().join("draughts-english-4.safetensors");
        std::fs::write(&path, "not tables").unwrap();
        assert!(game.load_or_build(Some(cache.path())).groups == TABLES[1].1.wait().groups);
        assert!(game.read_tables(&path).is_some() && ready(2).read_tables(&path).is_none());
    }
}
