//! Being a Hub engine. Commands and arguments that are not understood are ignored, as the protocol asks.

use plyforge_core::{InputError, Position, Result};
use plyforge_files::text::Lines;
use plyforge_search::{AnyPosition, Outcome, Verdict};

use super::{Message, draughts, write_moves};
use crate::host::{AUTHOR, Host, Say, VERSION};
use crate::settings;
use crate::thinking::{Dialect, Inbox, Progress, SearchLimits, seconds};

const VARIANTS: &str = "normal brazilian english russian pool";
/// A win, in men. Each move that it takes costs a hundredth.
const WIN: f64 = 100.0;

struct Server<'a> {
    host: &'a mut dyn Host,
    inbox: Inbox,
    /// `None` after one that could not be read: no answer is better than a wrong one.
    position: Option<AnyPosition>,
    limits: SearchLimits,
    /// Whether a search has used the limits. Until then, `level` adds to them.
    is_used: bool,
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    settings::declare(host);
    let position = Some(host.start());
    let mut server =
        Server { host, inbox: Inbox::new(input), position, limits: SearchLimits::default(), is_used: false };
    while let Some(line) = server.inbox.next().transpose()? {
        let message = Message::read(&line);
        if message.command == "quit" {
            break;
        }
        if let Err(error) = server.execute(&message, say) {
            say(&format!("error message=\"{}\"", error.to_string().replace('"', "'")));
            if message.command == "go" {
                say("done");
            }
        }
    }
    Ok(())
}

impl Server<'_> {
    fn execute(&mut self, message: &Message, say: Say) -> Result<()> {
        match message.command {
            "hub" => self.introduce(say),
            "init" => say("ready"),
            "ping" => say("pong"),
            "new-game" => self.host.new_game(None),
            "set-param" => {
                self.set(message.get("name").unwrap_or_default(), message.get("value").unwrap_or_default())?
            }
            "pos" => {
                self.position = None;
                self.position = Some(self.read_position(message)?);
            }
            "level" => self.read_level(message),
            "go" => self.go(message, say)?,
            _ => {}
        }
        Ok(())
    }

    fn introduce(&mut self, say: Say) {
        say(&format!("id name={} version={VERSION} author=\"{AUTHOR}\"", self.host.name()));
        let variant = draughts(&self.host.start()).game().hub_variant();
        say(&format!("param name=variant value={variant} type=enum values=\"{VARIANTS}\""));
        for (setting, value) in settings::declare(self.host) {
            say(&format!("param name={} value={value} type=int min=1 max={}", setting.key, setting.most));
        }
        say("wait");
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name != "variant" {
            return settings::set(self.host, name, value);
        }
        let variant = VARIANTS.split(' ').find(|known| *known == value);
        let variant = variant.ok_or_else(|| InputError::unknown("variant", value, VARIANTS.split(' ')))?;
        self.host.switch(&format!("draughts:rules={}", variant.replace("normal", "international")))?;
        self.position = Some(self.host.start());
        Ok(())
    }

    fn read_position(&self, message: &Message) -> Result<AnyPosition> {
        let mut position = draughts(&self.host.start()).clone();
        if let Some(text) = message.get("pos") {
            position =
                Position::from_state(position.game().clone(), position.game().read_hub_position(text)?);
        }
        for name in message.get("moves").unwrap_or_default().split_whitespace() {
            position.play_on(name)?;
        }
        Ok(AnyPosition::erase(position))
    }

    fn read_level(&mut self, message: &Message) {
        if std::mem::take(&mut self.is_used) {
            self.limits = SearchLimits::default();
        }
        let limits = &mut self.limits;
        let time = |name| seconds(message.get(name)?, 1.0);
        let count = |name| message.get(name)?.parse::<u32>().ok().filter(|&count| count > 0);
        limits.depth = count("depth").or(limits.depth);
        limits.nodes = message.get("nodes").and_then(|nodes| nodes.parse().ok()).or(limits.nodes);
        limits.time = time("move-time").or(limits.time);
        limits.is_infinite = message.get("infinite").is_some();
        if let Some(left) = time("time") {
            limits.increment = time("inc").unwrap_or_default();
            (limits.left, limits.moves_to_go) = (Some(left + limits.increment), count("moves"));
        }
    }

    fn go(&mut self, message: &Message, say: Say) -> Result<()> {
        let position = self.position.as_ref().ok_or(InputError::new("there is no position"))?;
        let limits = SearchLimits { ponders: message.get("ponder").is_some(), ..self.limits.clone() };
        self.is_used = true;
        let dialect = Dialect {
            command: |line| Message::read(line).command,
            ponder_hit: "ponder-hit",
            ping: ("ping", "pong"),
            progress: &|progress| info(position, progress),
            game_over: |is_lost| format!("info depth=0 score={:.2}", if is_lost { -WIN } else { 0.0 }),
        };
        let line = translate(position, &self.inbox.think(self.host, position, &limits, &dialect, say)?);
        let pairs = ["move", "ponder"].iter().zip(line).map(|(name, mv)| format!(" {name}={mv}"));
        say(&format!("done{}", pairs.collect::<String>()));
        Ok(())
    }
}

/// A line of moves as the protocol writes them.
fn translate(position: &AnyPosition, line: &[String]) -> Vec<String> {
    let mut ahead = draughts(position).clone();
    let _ = line.iter().try_for_each(|name| ahead.play_on(name).map(drop));
    write_moves(&ahead, draughts(position).moves().len())
}

fn info(position: &AnyPosition, &Progress { depth, verdict, nodes, seconds, pv, .. }: &Progress) -> String {
    let score = verdict.map_or(0.0, |Verdict { score, outcome, plies, .. }| match outcome {
        Some(Outcome::Win | Outcome::Loss) => (WIN - f64::from(plies.unwrap_or(0)) / 100.0).copysign(score),
        _ => score,
    });
    let score = if verdict.is_some() { format!(" score={score:.2}") } else { String::new() };
    let speed = nodes as f64 / seconds.max(1e-6) / 1e6;
    let pv = translate(position, pv).join(" ");
    format!("info depth={depth}{score} nodes={nodes} time={seconds:.3} nps={speed:.1} pv=\"{pv}\"")
}

#[cfg(test)]
mod tests {
    use plyforge_core::Spec;
    use plyforge_core::simd::Level;
    use plyforge_draughts::Draughts;
    use plyforge_search::{Analysis, Request};

    use super::*;
    use crate::thinking::BACKLOG;

    /// It has every option, and plays the first legal move.
    struct FirstMove;

    impl Host for FirstMove {
        fn name(&self) -> String {
            "first".to_owned()
        }

        fn switch(&mut self, _: &str) -> Result<(), InputError> {
            Ok(())
        }

        fn option(&self, _: &'static str) -> Option<String> {
            None
        }

        fn set_option(&mut self, _: &'static str, _: &str) -> Result<(), InputError> {
            Ok(())
        }

        fn start(&self) -> AnyPosition {
            let game = Draughts::from_spec(&mut Spec::parse("draughts").unwrap(), Level::chosen().unwrap());
            AnyPosition::erase(Position::new(game.unwrap()))
        }

        fn position(&self, _: &str) -> Result<AnyPosition, InputError> {
            Ok(self.start())
        }

        fn new_game(&mut self, _: Option<u64>) {}

        fn choose(&mut self, position: &AnyPosition, _: &Request) -> Result<Analysis<String>, InputError> {
            Ok(Analysis::of(position.legal_moves().remove(0)))
        }
    }

    fn talk(input: impl Into<String>) -> Vec<String> {
        let (input, mut said) =
            (Lines::new(std::io::Cursor::new(input.into()), "test", None).unwrap(), Vec::new());
        serve(&mut FirstMove, input, &mut |line| said.push(line.to_owned())).unwrap();
        said.retain(|line| !line.starts_with("info"));
        said
    }

    #[test]
    fn the_engine_names_its_author() {
        assert_eq!(Message::read(&talk("hub\r\n")[0]).get("author"), Some(AUTHOR));
    }

    #[test]
    fn a_setting_keeps_to_the_range_that_was_declared() {
        let set = |value| talk(format!("set-param name=hash value={value}"));
        assert!(set("65536").is_empty());
        for value in ["0", "65537", "4000000000", "-1", "é", ""] {
            assert_eq!(set(value), ["error message=\"hash must be a whole number from 1 to 65536\""]);
        }
    }

    #[test]
    fn a_script_longer_than_the_backlog_is_answered_in_full() {
        let said = talk("level infinite\ngo analyze\nping\nstop\n".repeat(3 * BACKLOG));
        assert_eq!(said.len(), 6 * BACKLOG);
        assert!(
            said.chunks(2).all(|pair| pair[0] == "pong" && pair[1].starts_with("done move=")),
            "{said:?}"
        );
    }

    #[test]
    fn pings_never_fill_the_backlog() {
        let said = talk(format!("go ponder\n{}stop\n", "ping\n".repeat(3 * BACKLOG)));
        assert_eq!(said.iter().position(|line| line != "pong"), Some(3 * BACKLOG));
    }

    #[test]
    fn a_flood_ends_an_open_ended_search_instead_of_filling_the_memory() {
        let said = talk(format!("go ponder\n{}ping\n", "noise\n".repeat(BACKLOG)));
        assert!(said[0].starts_with("done move=") && said[1] == "pong", "{said:?}");
    }
}
