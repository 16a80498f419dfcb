use std::collections::HashMap;
use std::sync::Arc;

use plyforge_core::simd::Level;
use plyforge_core::{Game, Position, Rng, Turn};
use plyforge_search::solve::{ExactSolver, Goal};
use plyforge_search::{Clock, Watch};

use super::*;
use crate::board::each;
use crate::state::Side;

const ENGLISH: usize = 1;

fn ready(index: usize) -> (Draughts, EndgameTables) {
    let game = Draughts { index, simd: Level::chosen().unwrap() };
    let tables = EndgameTables::new(&game);
    tables.is_ready();
    tables.small.1.wait();
    (game, tables)
}

fn moved_to(tables: EndgameTables, folder: &tempfile::TempDir) -> EndgameTables {
    EndgameTables { folder: PartFolder { path: Some(folder.path().to_owned()), ..tables.folder }, ..tables }
}

/// A position with these numbers of pieces, of which those in `kings` are kings.
fn random_state(game: &Draughts, counts: [usize; 2], kings: u64, rng: &mut Rng) -> State {
    let board = &game.variant().board;
    let mut squares = Vec::from_iter(each(board.squares));
    rng.shuffle(&mut squares);
    let mut pieces: [u64; 2] = [squares[..counts[0]].iter().sum(), squares[5..][..counts[1]].iter().sum()];
    rng.shuffle(&mut pieces);
    let crowned = pieces[0] & Side::White.far_row(board, 0) | pieces[1] & Side::Black.far_row(board, 0);
    let side = [Side::White, Side::Black][rng.below(2)];
    State::new(game.variant(), pieces, crowned | (pieces[0] | pieces[1]) & kings, side)
}

fn assert_follows_from_moves(game: &Draughts, tables: &EndgameTables, state: &State) {
    let merit = |&mv| match tables.probe(&game.play(state, mv)).unwrap() {
        Ending::Loss(plies) => (1000 - plies, Ending::Win(plies + 1)),
        Ending::Draw => (500, Ending::Draw),
        Ending::Win(plies) => (plies, Ending::Loss(plies + 1)),
    };
    let best = game.legal_moves(state).iter().map(merit).max_by_key(|it| it.0);
    assert_eq!(
        tables.probe(state),
        Some(best.map_or(Ending::Loss(0), |it| it.1)),
        "{}",
        game.write_position(state)
    );
}

#[test]
fn each_entry_follows_from_those_after_its_moves() {
    let mut rng = Rng::new(1);
    for (game, tables) in (0..VARIANTS.len()).map(ready) {
        for counts in [[1, 1], [2, 1], [2, 2], [3, 1]].repeat(20_000) {
            assert_follows_from_moves(&game, &tables, &random_state(&game, counts, rng.bits(), &mut rng));
        }
    }
}

#[test]
fn five_kings_are_read_from_their_file_and_three_beat_two_in_english() {
    let (folder, watch, mut rng) = (tempfile::tempdir().unwrap(), Watch::default(), Rng::new(3));
    let (game, tables) = ready(ENGLISH);
    let tables = moved_to(tables, &folder);
    let mut parts = tables.parts(5);
    parts.retain(|part| part.pieces < 5 || part.name == "KKK-KK");
    tables.build(&Progress::new(&parts, &watch)).unwrap();
    let positions = parts.iter().map(|part| part.positions).sum();
    assert_eq!(tables.check(&Progress::new(&parts, &watch)).unwrap(), Checked { positions, wrong: 0 });

    assert_eq!(tables.pieces(), 4, "a table that lacks parts is not used");
    tables.pieces.store(5, Relaxed);
    (0..20_000)
        .for_each(|_| assert_follows_from_moves(&game, &tables, &random_state(&game, [3, 2], !0, &mut rng)));
    let mut solver = ExactSolver::new(&game, 1).unwrap();
    solver.tables = Some(Arc::new(tables));
    let mut solve =
        |fen| solver.solve(&Position::parse(game.clone(), fen).unwrap(), Goal::Score, &Clock::unlimited());
    assert_eq!(solve("W:WK1,K2,K3:BK31,K32").unwrap().score(), Some(1.0));
    assert!(solve("W:WK1,K2,30:BK31,K32").unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_check_finds_a_part_with_other_entries() {
    let (folder, watch) = (tempfile::tempdir().unwrap(), Watch::default());
    let tables = moved_to(ready(ENGLISH).1, &folder);
    let parts = tables.parts(3);
    tables.build(&Progress::new(&parts, &watch)).unwrap();
    let places = Index::new(&tables.variant.board).places(Material([0, 0, 2, 1]));
    packed::write(|| std::iter::repeat_n(Some(lookup::DRAW), places), tables.folder.create("KK-K").unwrap())
        .unwrap();
    assert!(tables.check(&Progress::new(&parts, &watch)).unwrap().wrong > 100);
}

/// Minimax under the whole rules, without the tables.
fn brute_force(game: &Draughts, state: &State, known: &mut HashMap<State, i32>) -> i32 {
    if let Turn::Over(payoffs) = game.turn(state) {
        return payoffs[game.viewpoint(state)] as i32;
    }
    known.get(state).copied().unwrap_or_else(|| {
        let values =
            game.legal_moves(state).into_iter().map(|mv| -brute_force(game, &game.play(state, mv), known));
        let value = values.max().unwrap();
        *known.entry(*state).or_insert(value)
    })
}

#[test]
fn a_win_that_a_count_forestalls_is_solved_as_a_draw() {
    let ((game, tables), mut rng, mut known, mut forestalled) = (ready(2), Rng::new(2), HashMap::new(), 0);
    let mut solver = ExactSolver::new(&game, 1).unwrap();
    solver.tables = Some(Arc::new(EndgameTables::new(&game)));
    for index in 0..12_000 {
        let mut state = random_state(&game, [2, 1], rng.bits(), &mut rng);
        for _ in 0..6 + index % 4 {
            state.countdown = state.countdown.tick(game.variant(), true);
        }
        let solved = solver
            .solve(&Position::from_state(game.clone(), state), Goal::Score, &Clock::unlimited())
            .unwrap();
        assert_eq!(solved.score(), Some(brute_force(&game, &state, &mut known).into()), "{state:?}");
        forestalled += usize::from(solved.score() == Some(0.0) && tables.probe(&state) != Some(Ending::Draw));
    }
    assert!(forestalled > 0);
}

#[test]
fn a_damaged_file_in_the_cache_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let tables = moved_to(ready(ENGLISH).1, &folder);
    let load = || build::load_or_build(tables.variant, &tables.folder, 3);
    let (_, path) = (load(), folder.path().join("KM-K.table"));
    let whole = std::fs::read(&path).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    for wrong in [damaged, std::fs::read(folder.path().join("KM-M.table")).unwrap(), b"not a table".to_vec()]
    {
        std::fs::write(&path, wrong).unwrap();
        load();
        assert!(std::fs::read(&path).unwrap() == whole);
    }
}
