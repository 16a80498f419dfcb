//! Each target's check, on its sound inputs after a few seeded injuries, and on what cargo-fuzz has found.

use std::path::Path;

use plyforge_fuzz::TARGETS;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const SPLINTERS: &[&str] = &[
    "",
    "0",
    "1",
    "9",
    "-1",
    "4294967296",
    "1e999",
    "nan",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "\"",
    "\\",
    ",",
    ";",
    ":",
    "=",
    "/",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ".",
    "*",
    "x",
    "K",
    "é",
    "İ",
    "…",
    "\u{feff}",
];

/// Where it strikes, how much it cuts out, and what it puts there: a splinter, a byte, or a copy of another part.
fn injury() -> impl Strategy<Value = (Index, usize, Result<Vec<u8>, Index>)> {
    let splinter = select(SPLINTERS).prop_map(|text| Ok(text.as_bytes().to_vec()));
    let filling = prop_oneof![3 => splinter, 1 => any::<u8>().prop_map(|byte| Ok(vec![byte])), 1 => any::<Index>().prop_map(Err)];
    (any::<Index>(), prop_oneof![3 => 0..2usize, 1 => 0..40usize], filling)
}

fn survives(name: &str, cases: u32) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let found =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("found").join(name).read_dir().into_iter().flatten();
    let found = found.map(|file| std::fs::read(file.unwrap().path()).unwrap());
    (target.seeds)().into_iter().chain(found).for_each(|input| (target.check)(&input));

    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let inputs = (select((target.seeds)()), prop::collection::vec(injury(), 1..4));
    let result = TestRunner::new(config).run(&inputs, |(mut input, injuries)| {
        for (place, cut, filling) in injuries {
            let copy = |from: Index| input[from.index(input.len())..].iter().copied().take(20).collect();
            let (at, filling) = (1 + place.index(input.len()), filling.unwrap_or_else(copy));
            input.splice(at..input.len().min(at + cut), filling);
        }
        let survived = std::panic::catch_unwind(|| (target.check)(&input)).is_ok();
        prop_assert!(survived, "{}", input.escape_ascii());
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(input, _)) = &result {
        panic!("{name} mistreats {input}");
    }
    assert!(result.is_ok());
}

#[test]
fn damaged_positions_are_refused_or_sound() {
    survives("positions", 20_000);
}

#[test]
fn damaged_specs_are_refused_or_sound() {
    survives("specs", 5_000);
}

#[test]
fn damaged_records_are_refused_or_sound() {
    survives("records", 10_000);
}

#[test]
fn damaged_talk_ends_in_every_protocol() {
    survives("protocols", 600);
}

#[test]
fn damaged_weights_are_refused_or_sound() {
    survives("weights", 3_000);
}

#[test]
fn damaged_books_are_refused_or_sound() {
    survives("books", 2_000);
}
