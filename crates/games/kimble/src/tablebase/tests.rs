use std::collections::HashMap;

use plyforge_search::Watch;

use super::*;

fn built(die: Die, folder: &tempfile::TempDir) -> WinningChances {
    let game = Kimble { players: 2, die, mine: false };
    let folder = PartFolder { path: Some(folder.path().to_owned()), game: game.spec(), encoding: ENCODING };
    let table = WinningChances::in_folder(game, folder);
    table.build(&Progress::new(&table.parts(2), &Watch::default())).unwrap();
    table
}

/// The first seat's expected payoff in every state that can follow, by the rules alone and with no cleverness.
fn naive_solution(game: &Kimble, start: State) -> Vec<(State, f64)> {
    let (mut states, mut numbers, mut edges) = (vec![start], HashMap::from([(start, 0)]), Vec::new());
    while let Some(&state) = states.get(edges.len()) {
        let moves =
            if let Turn::Over(_) = game.turn(&state) { Default::default() } else { game.legal_moves(&state) };
        edges.push(Vec::from_iter(moves.into_iter().map(|mv| {
            let child = game.play(&state, mv);
            let number = *numbers.entry(child).or_insert(states.len());
            states.extend((number == states.len()).then_some(child));
            (number, game.probability(&state, mv))
        })));
    }
    let (mut values, mut change) = (vec![0.0; states.len()], 1.0);
    while change > 1e-7 {
        change = 0.0;
        for (number, state) in states.iter().enumerate().rev() {
            let children = edges[number].iter().map(|&(child, chance)| (values[child], chance));
            let value = match game.turn(state) {
                Turn::Over(payoffs) => payoffs[Seat::FIRST],
                Turn::Chance => children.map(|(value, chance)| value * chance).sum(),
                Turn::Seat(Seat::FIRST) => children.map(|it| it.0).fold(-1.0, f64::max),
                Turn::Seat(_) => children.map(|it| it.0).fold(1.0, f64::min),
            };
            change = f64::max(change, (value - std::mem::replace(&mut values[number], value)).abs());
        }
    }
    states.into_iter().zip(values).collect()
}

#[test]
fn smaller_kimbles_agree_with_a_naive_solver_within_the_stated_error() {
    for (die, position) in [(Die::Fair, "30,32/30,31,32 red"), (Die::PopOMatic, "31,32/29,31,32 red")] {
        let folder = tempfile::tempdir().unwrap();
        let table = built(die, &folder);
        let stated = |goals| table.file(goals).map(|file| file.notes.error);
        let error = Goals::all().into_iter().filter_map(stated).fold(0.0, f64::max);
        assert!(error < 5e-4, "{error}");
        let solution = naive_solution(&table.game, table.game.read_position(position).unwrap());
        assert!(solution.len() > 100_000);
        for (state, value) in solution {
            let ours = table.payoff(&state).unwrap() * if state.seat == Seat::FIRST { 1.0 } else { -1.0 };
            assert!(
                (ours - value).abs() <= 2.0 * error,
                "{}: {ours}, {value}",
                table.game.write_position(&state)
            );
        }
        assert_eq!(table.payoff(&table.game.start()), None);
    }
}

#[test]
fn a_check_passes_a_table_and_finds_a_part_with_other_values() {
    let (folder, watch) = (tempfile::tempdir().unwrap(), Watch::default());
    let table = built(Die::Fair, &folder);
    let parts = table.parts(1);
    let checked = table.check(&Progress::new(&parts, &watch)).unwrap();
    assert!(checked.positions > 10_000 && checked.wrong == 0, "{checked:?}");

    let mut writer = table.folder.create(&parts[3].name).unwrap();
    writer.write(&vec![128; parts[3].bytes as usize]).unwrap();
    writer.finish(1e-4).unwrap();
    let reopened = WinningChances::in_folder(table.game, table.folder.clone());
    assert!(reopened.check(&Progress::new(&parts, &watch)).unwrap().wrong > 100);
}
