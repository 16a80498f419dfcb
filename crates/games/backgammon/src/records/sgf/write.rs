//! Writing SGF.

use std::fmt::Write;

use plyforge_core::Seat;
use plyforge_records::{Comment, Record, Writer};

use super::syntax::{COLOURS, TAGS, escaped, letter};
use crate::board::BAR;
use crate::records::played::{PlayedGame, Step, games, is_held, name, score_before, scoring};
use crate::stakes::{Cube, Scoring};
use crate::state::{Move, State};

pub(super) fn writer() -> Writer {
    // The number of the next game in its match.
    let mut number = 0;
    Box::new(move |record| {
        let write = |(game, index): (&PlayedGame, usize)| {
            let stakes = game.first.stakes;
            number = if stakes.scoring.length().is_some() && stakes.score == [0, 0] { 1 } else { number + 1 };
            let comments = if index == 0 { &record.moves.before.comments[..] } else { &[] };
            let node = |index: usize| step(&game.steps[index], game.steps.get(index + 1));
            let nodes = String::from_iter((0..game.steps.len()).map(node));
            format!(
                "(;{}{}{}{nodes})\n",
                root(record, game, number - 1, index == 0),
                comment("GC", comments),
                setup(game)
            )
        };
        Ok(games(record)?.iter().zip(0..).map(write).collect())
    })
}

pub(super) fn left_out(record: &Record) -> Vec<String> {
    let is_money = matches!(scoring(record), Ok(Scoring::Money { .. }));
    let is_rule = |tag: &str| is_money && ["Jacoby", "Beaver"].contains(&tag);
    let mut parts = record
        .beyond_moves_and(|tag| is_held(tag) || is_rule(tag) || TAGS.iter().any(|known| known.1 == tag));
    parts.retain(|part| !["comments", "clocks"].contains(&part.as_str()));
    parts
}

fn comment<'a>(property: &str, comments: impl IntoIterator<Item = &'a Comment>) -> String {
    let text = Vec::from_iter(comments.into_iter().map(Comment::text)).join(" ");
    if text.is_empty() { text } else { format!("{property}[{}]", escaped(&text)) }
}

fn root(record: &Record, game: &PlayedGame, number: u32, is_first: bool) -> String {
    let stakes = game.first.stakes;
    let ([white, black], length) =
        (score_before(record, stakes).unwrap_or_default(), stakes.scoring.length());
    let generator = record
        .tag(Record::GENERATOR)
        .filter(|_| is_first)
        .map(|name| format!("AP[{}]", escaped(name)))
        .unwrap_or_default();
    let mut text = format!("FF[4]GM[6]CA[UTF-8]{generator}");
    let _ = write!(text, "MI[length:{}][game:{number}][ws:{white}][bs:{black}]", length.unwrap_or(0));
    let names = [Seat::FIRST, Seat::SECOND].map(|seat| Some(name(record, seat)));
    for ((property, _), value) in
        TAGS.iter().zip(names.into_iter().chain(TAGS[2..].iter().map(|it| record.tag(it.1))))
    {
        text.extend(value.map(|value| format!("{property}[{}]", escaped(value))));
    }
    let rules = [
        ("NoCube", stakes.scoring == Scoring::Cubeless || stakes.limit == 0),
        ("Crawford", length.is_some()),
        ("CrawfordGame", stakes.is_crawford),
        ("Jacoby", stakes.scoring.has_jacoby()),
        ("Beavers", stakes.scoring.has_beavers()),
    ];
    let rules = Vec::from_iter(rules.into_iter().filter(|rule| rule.1).map(|rule| rule.0)).join(":");
    text.extend((!rules.is_empty()).then(|| format!("RU[{rules}]")));
    let resigned = if game.is_resigned { "R" } else { "" };
    text.extend(
        game.result.map(|(winner, points)| format!("RE[{}+{points}{resigned}]", COLOURS[winner.index()])),
    );
    text
}

fn board(state: &State) -> String {
    let checkers = |seat: Seat| {
        let stack =
            |point| format!("[{}]", letter(seat, point)).repeat(state.sides()[seat.index()][point].into());
        let stacks = String::from_iter((1..=BAR).map(stack));
        if stacks.is_empty() { stacks } else { format!("A{}{stacks}", COLOURS[seat.index()]) }
    };
    format!(
        "\n;PL[{}]AE[a:y]{}{}",
        COLOURS[state.seat.index()],
        checkers(Seat::FIRST),
        checkers(Seat::SECOND)
    )
}

fn setup(game: &PlayedGame) -> String {
    let (first, cube) = (&game.first, game.first.stakes.cube);
    let dice = first.dice.map(|[high, low]| format!("DI[{high}{low}]")).unwrap_or_default();
    let owner = cube.owner.map(|owner| format!("\n;CP[{}]", COLOURS[owner.index()].to_lowercase()));
    let value = (cube != Cube::default()).then(|| format!("\n;CV[{}]", cube.value()));
    [owner, value, (!game.is_from_the_start()).then(|| board(first) + &dice)].into_iter().flatten().collect()
}

fn step(Step { seat, state, mv, comments }: &Step, next: Option<&Step>) -> String {
    let ([high, low], colour) = (state.dice.unwrap_or_default(), COLOURS[seat.index()]);
    let turn = |steps: &mut dyn Iterator<Item = (u8, u8)>| {
        let letters =
            String::from_iter(steps.flat_map(|(from, to)| [letter(*seat, from), letter(*seat, to)]));
        format!("{colour}[{high}{low}{letters}]")
    };
    // A beaver is a redouble that the first doubler takes, and a raccoon one more. GNU Backgammon needs the last take.
    let node = match *mv {
        Some(Move::Play(play)) => turn(&mut play.steps()),
        Some(Move::Illegal(play)) => turn(&mut play.steps()),
        Some(Move::Take) => format!("{colour}[take]"),
        Some(Move::Drop) => format!("{colour}[drop]"),
        Some(Move::Beaver | Move::Raccoon) if next.is_none_or(|next| next.mv != Some(Move::Drop)) => {
            format!("{colour}[double]\n;{}[take]", COLOURS[seat.opponent().index()])
        }
        Some(_) => format!("{colour}[double]"),
        None => format!("PL[{colour}]DI[{high}{low}]"),
    };
    format!("\n;{node}{}", comment("C", comments.iter().copied()))
}
