//! Being a UCI engine. Words that are not understood are ignored, as the protocol asks.

use plyforge_core::{InputError, Result, Seat, bail, input_error};
use plyforge_files::text::Lines;
use plyforge_search::{AnyPosition, Outcome, Verdict};

use super::between;
use crate::host::{AUTHOR, Host, Say, VERSION};
use crate::settings::{self, Setting};
use crate::thinking::{Dialect, Inbox, Progress, SearchLimits, seconds};

const COMMANDS: [&str; 11] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

/// No position has this many moves.
const MOST_LINES: usize = 256;

const DIALECT: Dialect = Dialect {
    command: |line| words(line).first().copied().unwrap_or_default(),
    ponder_hit: "ponderhit",
    ping: ("isready", "readyok"),
    progress: &info,
    game_over: |is_lost| format!("info depth 0 score {} 0", if is_lost { "mate" } else { "cp" }),
};

/// A line's words, from its command on.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| !COMMANDS.contains(word)).collect()
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    let mut inbox = Inbox::new(input);
    // After a position that could not be read there is none: no answer is better than a wrong one.
    let mut position = Some(host.start());
    let mut lines = 1;
    let declared = settings::declare(host);
    while let Some(line) = inbox.next().transpose()? {
        let words = words(&line);
        let mut done = Ok(());
        match words.first().copied().unwrap_or_default() {
            "uci" => {
                say(&format!("id name {} {VERSION}", host.name()));
                say(&format!("id author {AUTHOR}"));
                for (Setting { name, most, .. }, value) in &declared {
                    say(&format!("option name {name} type spin default {value} min 1 max {most}"));
                }
                say(&format!("option name MultiPV type spin default 1 min 1 max {MOST_LINES}"));
                say("option name Ponder type check default false");
                say("uciok");
            }
            "isready" => say("readyok"),
            "ucinewgame" => host.new_game(None),
            "setoption" => match between(&words, "name", "value") {
                name if name.eq_ignore_ascii_case("ponder") => {}
                name if name.eq_ignore_ascii_case("multipv") => match between(&words, "value", "").parse() {
                    Ok(number @ 1..=MOST_LINES) => lines = number,
                    _ => done = Err(input_error!("MultiPV must be a whole number from 1 to {MOST_LINES}")),
                },
                name => done = settings::set(host, &name, &between(&words, "value", "")),
            },
            "position" => {
                position = None;
                if let Some(warning) = host.position_warning(&between(&words, "fen", "moves")) {
                    say(&format!("info string warning: {warning}"));
                }
                done = read_position(host, &words).map(|read| position = Some(read));
            }
            "go" => {
                let line = match &position {
                    Some(position) => {
                        inbox.think(host, position, &read_limits(position, &words, lines), &DIALECT, say)
                    }
                    None => Err(InputError::new("there is no position")),
                };
                match line.as_deref() {
                    Ok([best, reply, ..]) => say(&format!("bestmove {best} ponder {reply}")),
                    Ok([best]) => say(&format!("bestmove {best}")),
                    none => {
                        none.err().inspect(|error| say(&format!("info string error: {error}")));
                        say("bestmove 0000");
                    }
                }
            }
            "quit" => break,
            _ => {}
        }
        if let Err(error) = done {
            say(&format!("info string error: {error}"));
        }
    }
    Ok(())
}

fn read_position(host: &dyn Host, words: &[&str]) -> Result<AnyPosition> {
    let mut position = match words.get(1) {
        Some(&"startpos") => host.start(),
        Some(&"fen") if words.get(2).is_some_and(|ranks| ranks.contains('/')) => {
            host.position(&between(words, "fen", "moves"))?
        }
        _ => bail!("position needs startpos, or fen and a FEN"),
    };
    between(words, "moves", "").split_whitespace().try_for_each(|name| position.play_on(name).map(drop))?;
    Ok(position)
}

fn read_limits(position: &AnyPosition, words: &[&str], lines: usize) -> SearchLimits {
    let value = |name: &str| words.iter().skip_while(|&&word| word != name).nth(1).copied();
    let time = |name| seconds(value(name)?, 1e-3);
    let count = |name| value(name)?.parse::<u32>().ok();
    let [left, increment] =
        if position.viewpoint() == Seat::FIRST { ["wtime", "winc"] } else { ["btime", "binc"] };
    let mut only = position.moves_past_draws();
    let listed = between(words, "searchmoves", "");
    only.retain(|name| listed.split(' ').any(|wanted| wanted == name));
    SearchLimits {
        depth: count("depth").or(count("mate").map(|moves| moves.saturating_mul(2))),
        seeks_mate: count("mate").is_some(),
        nodes: value("nodes").and_then(|nodes| nodes.parse().ok()),
        time: time("movetime"),
        left: time(left),
        increment: time(increment).unwrap_or_default(),
        moves_to_go: count("movestogo").filter(|&moves| moves > 0),
        is_infinite: words.contains(&"infinite"),
        ponders: words.contains(&"ponder"),
        only,
        lines: (lines > 1).then_some(lines),
    }
}

/// The centipawns that stand for a win whose length is not known. They are beyond any estimate.
const PROVEN_WIN: i32 = 20_000;

fn info(&Progress { depth, verdict, nodes, seconds, pv, place }: &Progress) -> String {
    let score = verdict.map(|Verdict { score, outcome, plies, .. }| match (outcome, plies) {
        (Some(Outcome::Win), Some(plies)) => format!(" score mate {}", plies.div_ceil(2)),
        (Some(Outcome::Loss), Some(plies)) => format!(" score mate -{}", plies / 2),
        (Some(Outcome::Win), None) => format!(" score cp {PROVEN_WIN}"),
        (Some(Outcome::Loss), None) => format!(" score cp -{PROVEN_WIN}"),
        _ => format!(" score cp {}", (100.0 * score).round() as i32),
    });
    let score = score.unwrap_or_default();
    let (speed, time) = ((nodes as f64 / seconds.max(1e-6)) as u64, (1000.0 * seconds) as u64);
    let place = place.map(|place| format!(" multipv {place}")).unwrap_or_default();
    format!(
        "info depth {}{place}{score} nodes {nodes} nps {speed} time {time} pv {}",
        depth.max(1),
        pv.join(" ")
    )
}
