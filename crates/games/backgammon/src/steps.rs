//! A play as text, in GNU Backgammon's notation: `bar/22 13/7*/5`, `6/off(2)`.

use std::cmp::Reverse;

use plyforge_core::{Result, bail, quoted};

use crate::board::{BAR, OFF, POINTS, mirrored};
use crate::plays::{IllegalPlay, Play};
use crate::state::{Move, State};

/// What the name of an illegal play begins with.
pub(crate) const ILLEGAL: &str = "illegal:";
const PASSES: [&str; 3] = ["pass", "cannot move", "can't move"];

fn point_name(point: u8) -> String {
    match point {
        BAR => "bar".to_owned(),
        OFF => "off".to_owned(),
        _ => point.to_string(),
    }
}

/// A checker's steps are joined, and stop only where it hits.
pub(crate) fn write(state: &State, play: Play) -> String {
    let (mut steps, mut paths): (Vec<_>, Vec<Vec<u8>>) = (play.steps().collect(), Vec::new());
    steps.sort_unstable_by_key(|&step| Reverse(step));
    for (from, to) in steps {
        match paths.iter_mut().find(|path| path.last() == Some(&from)) {
            Some(path) => path.push(to),
            None => paths.push(vec![from, to]),
        }
    }
    let mut unmarked = play.hits(mirrored(state.other.with(1)));
    let ends = paths.iter().fold(0, |ends, path| ends | 1 << path[path.len() - 1]);
    for path in &mut paths {
        let (first, last) = (path[0], path[path.len() - 1]);
        path.retain(|&point| point == first || point == last || (unmarked & !ends) >> point & 1 == 1);
    }
    paths.sort_by_key(|path| Reverse((path[0], path[path.len() - 1], path.len())));
    let mut landing = |&point: &u8| {
        let is_hit = unmarked >> point & 1 == 1;
        unmarked &= !(1 << point);
        format!("/{}{}", point_name(point), if is_hit { "*" } else { "" })
    };
    let words = paths.chunk_by(|a, b| a == b).map(|same| {
        let count = if same.len() > 1 { format!("({})", same.len()) } else { String::new() };
        point_name(same[0][0]) + &same[0][1..].iter().map(&mut landing).collect::<String>() + &count
    });
    Some(words.collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty()).unwrap_or(PASSES[0].to_owned())
}

/// What a written play says.
#[derive(Default)]
struct Written {
    /// How each point's count changes.
    change: [i32; 26],
    landings: u32,
    stars: u32,
    steps: Vec<[u8; 2]>,
}

impl Written {
    /// Whether it leaves the mover's checkers where the play does.
    fn moves_like(&self, state: &State, play: Play) -> bool {
        let own = play.moved(state.own);
        (0..=BAR).map(|point| i32::from(own[point]) - i32::from(state.own[point])).eq(self.change)
    }
}

fn read_point(name: &str) -> Option<u8> {
    match name {
        "bar" | "b" => Some(BAR),
        "off" | "o" => Some(OFF),
        _ => name.parse().ok().filter(|&point| point <= BAR),
    }
}

fn parse(text: &str) -> Option<Written> {
    let mut written = Written::default();
    let steps = if PASSES.contains(&text) { "" } else { text };
    for word in steps.split_whitespace() {
        let (path, count) = word.split_once('(').unwrap_or((word, "1)"));
        let count = count.trim_end_matches('*').strip_suffix(')')?;
        let count = count.parse::<i32>().ok().filter(|count| (1..=4).contains(count))?;
        let (first, rest) = path.split_once(['/', '-'])?;
        let mut from = read_point(first)?;
        for name in rest.split(['/', '-']) {
            let to = read_point(name.trim_end_matches('*')).filter(|&to| to < from)?;
            written.change[usize::from(from)] -= count;
            written.change[usize::from(to)] += count;
            written.landings |= 1 << to;
            written.stars |= u32::from(name.ends_with('*')) << to;
            written.steps.extend(std::iter::repeat_n([from, to], count as usize));
            from = to;
        }
    }
    Some(written)
}

/// The legal play that a text means, whatever the order of its steps. A `*` may be left out.
pub(crate) fn read(state: &State, [high, low]: [u8; 2], text: &str) -> Result<Move> {
    let written = match parse(&text.trim().to_lowercase()) {
        Some(written) if !text.trim().is_empty() => written,
        _ => bail!("{} is not a play such as 8/5 6/5, bar/20* or 6/off(2)", quoted(text)),
    };
    let blots = mirrored(state.other.with(1)) & POINTS;
    let legal = state.with_plays([high, low], |plays| plays.to_vec());
    let meant = written.stars | written.landings & blots;
    let fits = |play: &Play| written.moves_like(state, *play) && meant & !play.hits(blots) == 0;
    let fitting = Vec::from_iter(legal.iter().copied().filter(fits));
    let names =
        |plays: &[Play]| Vec::from_iter(plays.iter().take(12).map(|&play| write(state, play))).join(", ");
    let more = if legal.len() > 12 { ", ..." } else { "" };
    match (fitting.iter().find(|play| play.hits(blots) == written.landings & blots), &fitting[..]) {
        (Some(&play), _) | (None, &[play]) => Ok(Move::Play(play)),
        (None, []) => {
            bail!("{} is not a legal play of {high}{low} (legal: {}{more})", quoted(text), names(&legal))
        }
        (None, _) => bail!("{} hits on its way; say where: {}", quoted(text), names(&fitting)),
    }
}

pub(crate) fn write_illegal(play: IllegalPlay) -> String {
    let steps =
        Vec::from_iter(play.steps().map(|(from, to)| format!("{}/{}", point_name(from), point_name(to))));
    ILLEGAL.to_owned() + &if steps.is_empty() { PASSES[0].to_owned() } else { steps.join(" ") }
}

/// The steps of a text, if they can be made on the board and no legal play moves the checkers so.
pub(crate) fn read_illegal(state: &State, text: &str) -> Option<IllegalPlay> {
    let mut written = parse(&text.trim().to_lowercase()).filter(|_| !text.trim().is_empty())?;
    written.steps.sort_unstable_by_key(|&step| Reverse(step));
    let mut play = IllegalPlay::default();
    play.0.get_mut(..written.steps.len())?.copy_from_slice(&written.steps);
    let is_legal =
        state.with_plays(state.dice?, |plays| plays.iter().any(|&it| written.moves_like(state, it)));
    (!is_legal && play.apply(state.own, state.other).is_some()).then_some(play)
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Notation, Position};

    use plyforge_core::InputError;

    use super::*;
    use crate::rules::PLAIN;

    fn meaning(moves: &str, play: &str) -> Result<String, InputError> {
        let mut position = Position::new(PLAIN);
        position.play_text(moves).unwrap();
        PLAIN.read_move(position.state(), play).map(|mv| PLAIN.write_move(position.state(), mv))
    }

    #[test]
    fn a_play_is_read_in_any_order_and_detail_and_written_in_one() {
        for (roll, play, written) in [
            ("31", "6/5 8/5", "8/5 6/5"),
            ("65", "24/18 18/13", "24/13"),
            ("65, 24/13, 33", "8-5 6/3(2) 8/5", "8/5(2) 6/3(2)"),
        ] {
            assert_eq!(meaning(roll, play).unwrap(), written);
        }
    }

    #[test]
    fn a_hit_on_the_way_is_made_only_if_it_is_written_or_forced() {
        assert_eq!(meaning("21, 24/21, 42", "8/2").unwrap(), "8/2");
        assert_eq!(meaning("21, 24/21, 42", "8/4 4/2").unwrap(), "8/4*/2");
        assert!(meaning("21, 24/21, 42", "8/2*").is_err());
        assert!(meaning("43, 24/20 24/21, 21", "6/3").unwrap_err().to_string().contains("6/4*/3, 6/5*/3"));
    }
}
