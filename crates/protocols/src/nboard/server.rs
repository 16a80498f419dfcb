//! Being an NBoard engine. A line that is not understood is ignored, as the protocol asks.

use std::cell::RefCell;
use std::time::Duration;

use plyforge_core::{InputError, Result, Turn};
use plyforge_files::text::Lines;
use plyforge_search::{Analysis, AnyPosition, DepthRow, Request, Verdict};

use super::ggf::Game;
use super::input::{FollowingInput, read_ahead};
use super::{split, write_move};
use crate::host::{Host, Say};
use crate::thinking::FORCED_MOVE_DIVISOR;

/// A move gets this much thought even after a `ping`, since a script sends that without waiting.
const LEAST_THINKING_TIME: Duration = Duration::from_secs(1);

struct Server<'a> {
    host: &'a mut dyn Host,
    /// `None` after a game or a move that could not be read: no answer is better than a wrong one.
    game: Option<Game>,
    depth: Option<u32>,
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    let game = Some(Game { position: host.start(), clocks: [None; 2] });
    let mut server = Server { game, host, depth: None };
    for (line, following) in read_ahead(input) {
        if let Err(error) = server.execute(&line?, &following, say) {
            say(&format!("status error: {error}"));
        }
    }
    Ok(())
}

fn choose(
    host: &mut dyn Host,
    position: &AnyPosition,
    request: &mut Request,
    following: &FollowingInput,
    grace: Duration,
) -> Result<Analysis<String>> {
    following.run_search(grace, |watch| {
        request.watch = watch;
        host.choose(position, request)
    })
}

fn search_line(pv: &[String], verdict: Verdict, depth: u32) -> String {
    let depth = if verdict.exact { "100%".to_owned() } else { depth.to_string() };
    let pv: String = pv.iter().map(|name| write_move(name)).collect();
    format!("search {pv} {:.2} 0 {depth}", verdict.score)
}

impl Server<'_> {
    fn execute(&mut self, line: &str, following: &FollowingInput, say: Say) -> Result<()> {
        let (command, rest) = split(line);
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
                self.game = game.play(rest, None).map(|()| Some(game))?;
            }
            ("go", _) => self.go(following, say)?,
            ("hint", _) => self.hint(rest.parse().unwrap_or(1), following, say)?,
            ("analyze", _) => self.analyse(following, say)?,
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, following: &FollowingInput, say: Say) -> Result<()> {
        let Game { position, clocks } = self.game.as_ref().ok_or_else(no_game)?;
        if let Turn::Over(_) = position.turn() {
            say(&format!("=== PA/{:.2}/0.000", position.final_score()));
            return Ok(());
        }
        let mut request = Request::default();
        (request.depth, request.clock) = (self.depth, clocks[position.viewpoint().index()]);
        request.score_forced_move = true;
        if position.legal_moves().len() == 1 {
            request.time = request.clock.map(|clock| clock.budget() / FORCED_MOVE_DIVISOR);
        }
        let Analysis { best, verdict, nodes, seconds, .. } =
            choose(self.host, position, &mut request, following, LEAST_THINKING_TIME)?;
        let score = verdict.map(|verdict| format!("{:.2}", verdict.score)).unwrap_or_default();
        say(&format!("nodestats {nodes} {seconds:.3}"));
        say(&format!("=== {}/{score}/{seconds:.3}", write_move(&best)));
        Ok(())
    }

    fn hint(&mut self, count: usize, following: &FollowingInput, say: Say) -> Result<()> {
        let position = &self.game.as_ref().ok_or_else(no_game)?.position;
        if let Turn::Over(_) = position.turn() {
            say(&format!("search PA {:.2} 0 100%", position.final_score()));
            say("status");
            return Ok(());
        }
        let say = RefCell::new(say);
        let report = |pv: &[String], verdict, depth| say.borrow_mut()(&search_line(pv, verdict, depth));
        let on_depth = |row: &DepthRow<String>| report(&row.pv, row.verdict, row.depth);
        let mut request = Request::default();
        request.depth = self.depth;
        request.on_depth = Some(&on_depth);
        (request.explain, request.all_moves) = (true, count > 1);
        request.lines = Some(count);
        let analysis = choose(self.host, position, &mut request, following, Duration::ZERO)?;
        report(&analysis.pv, analysis.verdict.unwrap_or(Verdict::estimate(0.0)), analysis.depth);
        for row in analysis.moves.iter().filter(|row| row.mv != analysis.best).take(count.saturating_sub(1)) {
            if let Some(verdict) = row.verdict {
                report(
                    if row.pv.is_empty() { std::slice::from_ref(&row.mv) } else { &row.pv },
                    verdict,
                    analysis.depth,
                );
            }
        }
        say.borrow_mut()("status");
        Ok(())
    }

    /// Scores each position of the game, from the last.
    fn analyse(&mut self, following: &FollowingInput, say: Say) -> Result<()> {
        let mut position = self.game.as_ref().ok_or_else(no_game)?.position.clone();
        let mut request = Request::default();
        (request.depth, request.explain) = (self.depth, true);
        for moves_made in (0..=position.plies()).rev() {
            let score = match position.turn() {
                Turn::Over(_) => position.final_score(),
                _ => {
                    let analysis = choose(self.host, &position, &mut request, following, Duration::ZERO)?;
                    analysis.verdict.map_or(0.0, |verdict| verdict.score)
                }
            };
            if following.ping.is_stopped() {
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
