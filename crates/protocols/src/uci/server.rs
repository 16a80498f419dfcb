//! Being a UCI engine. Words that are not understood are ignored, as the protocol asks.

use plyforge_core::{InputError, Seat};
use plyforge_files::text::Lines;
use plyforge_search::{AnyPosition, Outcome, Verdict};

use super::between;
use crate::host::{AUTHOR, Host, Say};
use crate::settings;
use crate::thinking::{Inbox, Interruption, Order, Progress, Wording, seconds};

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

/// A line's words, from its command on.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| !COMMANDS.contains(word)).collect()
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<(), InputError> {
    // After a position that could not be read there is none: no answer is better than a wrong one.
    let (mut inbox, mut position, declared) =
        (Inbox::new(input), Some(host.start()), settings::declare(host));
    while let Some(line) = inbox.next().transpose()? {
        let words = words(&line);
        let mut done = Ok(());
        match words.first().copied().unwrap_or_default() {
            "uci" => {
                say(&format!("id name {} {}", host.name(), env!("CARGO_PKG_VERSION")));
                say(&format!("id author {AUTHOR}"));
                for (setting, value) in &declared {
                    say(&format!(
                        "option name {} type spin default {value} min 1 max {}",
                        setting.name, setting.most
                    ));
                }
                say("option name Ponder type check default false");
                say("uciok");
            }
            "isready" => say("readyok"),
            "ucinewgame" => host.new_game(None),
            "setoption" => match between(&words, "name", "value") {
                name if name.eq_ignore_ascii_case("ponder") => {}
                name => done = settings::set(host, &name, &between(&words, "value", "")),
            },
            "position" => {
                position = None;
                done = read_position(host, &words).map(|read| position = Some(read));
            }
            "go" => {
                let wording = Wording { interruption, progress: &info, game_over };
                let line =
                    position.as_ref().ok_or(InputError::new("there is no position")).and_then(|position| {
                        inbox.think(host, position, &read_order(position, &words), &wording, say)
                    });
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

fn interruption(line: &str) -> Interruption {
    match words(line).first().copied().unwrap_or_default() {
        "go" => Interruption::Go,
        "stop" => Interruption::Stop,
        "quit" => Interruption::Quit,
        "ponderhit" => Interruption::PonderHit,
        "isready" => Interruption::Ping("readyok"),
        _ => Interruption::Other,
    }
}

fn read_position(host: &dyn Host, words: &[&str]) -> Result<AnyPosition, InputError> {
    let mut position = match words.get(1) {
        Some(&"startpos") => host.start(),
        Some(&"fen") if words.get(2).is_some_and(|ranks| ranks.contains('/')) => {
            host.position(&between(words, "fen", "moves"))?
        }
        _ => return Err(InputError::new("position needs startpos, or fen and a FEN")),
    };
    between(words, "moves", "").split_whitespace().try_for_each(|name| position.play_on(name).map(drop))?;
    Ok(position)
}

fn read_order(position: &AnyPosition, words: &[&str]) -> Order {
    let value = |name: &str| words.iter().skip_while(|&&word| word != name).nth(1).copied();
    let (time, count) = (|name| seconds(value(name)?, 1e-3), |name| value(name)?.parse::<u32>().ok());
    let [left, increment] =
        if position.viewpoint() == Seat::FIRST { ["wtime", "winc"] } else { ["btime", "binc"] };
    let mut only = position.moves_past_draws();
    let listed = between(words, "searchmoves", "");
    only.retain(|name| listed.split(' ').any(|wanted| wanted == name));
    Order {
        depth: count("depth").or(count("mate").map(|moves| moves.saturating_mul(2).saturating_add(2))),
        nodes: value("nodes").and_then(|nodes| nodes.parse().ok()),
        time: time("movetime"),
        left: time(left),
        increment: time(increment).unwrap_or_default(),
        moves_to_go: count("movestogo").filter(|&moves| moves > 0),
        is_infinite: words.contains(&"infinite"),
        ponders: words.contains(&"ponder"),
        only,
    }
}

fn game_over(is_lost: bool) -> String {
    format!("info depth 0 score {} 0", if is_lost { "mate" } else { "cp" })
}

/// The centipawns that stand for a win whose length is not known. They are beyond any estimate.
const PROVEN_WIN: i32 = 20_000;

fn info(&Progress { depth, verdict, nodes, seconds, pv }: &Progress) -> String {
    let score = match verdict {
        Some(Verdict { outcome: Some(Outcome::Win), plies: Some(plies), .. }) => {
            format!("mate {}", plies.div_ceil(2))
        }
        Some(Verdict { outcome: Some(Outcome::Loss), plies: Some(plies), .. }) => {
            format!("mate -{}", plies / 2)
        }
        Some(Verdict { outcome: Some(Outcome::Win), .. }) => format!("cp {PROVEN_WIN}"),
        Some(Verdict { outcome: Some(Outcome::Loss), .. }) => format!("cp -{PROVEN_WIN}"),
        verdict => format!("cp {}", verdict.map_or(0, |verdict| (100.0 * verdict.score).round() as i32)),
    };
    let score = if verdict.is_some() { format!(" score {score}") } else { String::new() };
    let (speed, time) = ((nodes as f64 / seconds.max(1e-6)) as u64, (1000.0 * seconds) as u64);
    format!("info depth {}{score} nodes {nodes} nps {speed} time {time} pv {}", depth.max(1), pv.join(" "))
}
