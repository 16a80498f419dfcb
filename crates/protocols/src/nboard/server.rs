//! Being an NBoard engine. A line that is not understood is ignored, as the protocol asks.

use std::cell::RefCell;
use std::sync::mpsc::channel;

use plyforge_core::text::Lines;
use plyforge_core::{InputError, Turn};
use plyforge_search::{Analysis, DepthRow, Request, Verdict, Watch};

use super::ggf::Game;
use super::write_move;
use crate::host::{Host, Say};

struct Server<'a> {
    host: &'a mut dyn Host,
    /// `None` after a game or a move that could not be read: no answer is better than a wrong one.
    game: Option<Game>,
    depth: Option<u32>,
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<(), InputError> {
    // Lines are read ahead, each with a watch that the next `ping` stops.
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        let mut watch = Watch::default();
        input.into_iter().try_for_each(|line| {
            if line.as_ref().is_ok_and(|line| line.trim_start().starts_with("ping")) {
                std::mem::take(&mut watch).stop();
            }
            sender.send((line, watch.clone()))
        })
    });
    let mut server = Server { game: Some(Game::new(host.start())), host, depth: None };
    for (line, watch) in lines {
        let line = line?;
        if line.trim() == "quit" {
            break;
        }
        if let Err(error) = server.obey(&line, &watch, say) {
            say(&format!("status error: {error}"));
        }
    }
    Ok(())
}

/// The first word, and the rest.
fn split(text: &str) -> (&str, &str) {
    text.trim().split_once(char::is_whitespace).map_or((text.trim(), ""), |(word, rest)| (word, rest.trim()))
}

fn search_line(pv: &[String], verdict: Verdict, depth: u32) -> String {
    let depth = if verdict.exact { "100%".to_owned() } else { depth.to_string() };
    format!(
        "search {} {:.2} 0 {depth}",
        pv.iter().map(|name| write_move(name)).collect::<String>(),
        verdict.score
    )
}

impl Server<'_> {
    fn obey(&mut self, line: &str, watch: &Watch, say: Say) -> Result<(), InputError> {
        let (command, rest) = split(line);
        let mut request = Request::default();
        request.depth = self.depth;
        match (command, split(rest)) {
            ("nboard", _) => say(&format!("set myname {}", self.host.name())),
            ("ping", _) => say(format!("pong {rest}").trim_end()),
            ("learn", _) => say("learned"),
            ("set", ("depth", depth)) => self.depth = depth.parse().ok(),
            ("set", ("game", record)) => {
                self.game = None;
                self.game = Some(Game::read(self.host, record)?);
            }
            ("move", _) => {
                let mut game = self.game.take().ok_or_else(no_game)?;
                self.game = game.play(rest).map(|()| Some(game))?;
            }
            // A move is always thought through, since a script sends its `ping` without waiting for it.
            ("go", _) => self.go(request, say)?,
            ("hint", _) => self.hint(rest.parse().unwrap_or(1), watch, say)?,
            ("analyze", _) => self.analyse(watch, say)?,
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, mut request: Request, say: Say) -> Result<(), InputError> {
        let Game { position, clocks } = self.game.as_ref().ok_or_else(no_game)?;
        if let Turn::Over(_) = position.turn() {
            say("=== PA");
            return Ok(());
        }
        request.clock = clocks[position.viewpoint().index()];
        let Analysis { best, verdict, nodes, seconds, .. } = self.host.choose(position, &request)?;
        say(&format!("nodestats {nodes} {seconds:.3}"));
        say(&format!(
            "=== {}/{:.2}/{seconds:.3}",
            write_move(&best),
            verdict.map_or(0.0, |verdict| verdict.score)
        ));
        Ok(())
    }

    fn hint(&mut self, count: usize, watch: &Watch, say: Say) -> Result<(), InputError> {
        let (position, say) = (&self.game.as_ref().ok_or_else(no_game)?.position, RefCell::new(say));
        let on_depth =
            |row: &DepthRow<String>| say.borrow_mut()(&search_line(&row.pv, row.verdict, row.depth));
        let mut request = Request::default();
        (request.watch, request.depth) = (watch.clone(), self.depth);
        request.on_depth = Some(&on_depth);
        (request.explain, request.every_move) = (true, count > 1);
        let analysis = self.host.choose(position, &request)?;
        say.borrow_mut()(&search_line(
            &analysis.pv,
            analysis.verdict.unwrap_or(Verdict::estimate(0.0)),
            analysis.depth,
        ));
        for row in analysis.moves.iter().filter(|row| row.mv != analysis.best).take(count.saturating_sub(1)) {
            row.verdict.inspect(|&verdict| {
                say.borrow_mut()(&search_line(std::slice::from_ref(&row.mv), verdict, analysis.depth))
            });
        }
        say.borrow_mut()("status");
        Ok(())
    }

    /// Scores each position of the game, from the last.
    fn analyse(&mut self, watch: &Watch, say: Say) -> Result<(), InputError> {
        let (mut position, mut request) =
            (self.game.as_ref().ok_or_else(no_game)?.position.clone(), Request::default());
        (request.watch, request.depth, request.explain) = (watch.clone(), self.depth, true);
        for moves_made in (0..=position.move_names().len()).rev() {
            let score = match position.turn() {
                Turn::Over(_) => position.final_score(),
                _ => self.host.choose(&position, &request)?.verdict.map_or(0.0, |verdict| verdict.score),
            };
            if watch.is_stopped() {
                break;
            }
            say(&format!("analysis {moves_made} {score:.2}"));
            position.undo();
        }
        Ok(())
    }
}

fn no_game() -> InputError {
    InputError::new("there is no game; send set game")
}
