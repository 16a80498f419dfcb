//! Searching while listening, for the protocols in which a search can be stopped, pinged, or told
//! that the move that it pondered on was played.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use plyforge_core::{Result, Turn};
use plyforge_files::text::Lines;
use plyforge_search::{Analysis, AnyPosition, DepthRow, GameClock, MoveRow, Request, Verdict, Watch};

use crate::host::{Host, Say};

/// The time of a search that goes on until it is stopped.
const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// A search goes on for this long after the input has ended, so that a script gets its answer.
pub(crate) const GRACE_AFTER_INPUT: Duration = Duration::from_secs(10);

/// At most this many lines are read ahead.
pub(crate) const BACKLOG: usize = 64;

/// On a game's clock, a forced move is searched only for its score, and its time is divided by this.
pub(crate) const FORCED_MOVE_DIVISOR: u32 = 16;

/// So much of a game's clock is kept for the time that moves take to reach the other program.
const MOVE_OVERHEAD: Duration = Duration::from_millis(20);

/// What another program allows a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchLimits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// What is left on the clock, its increment, and the moves until it is filled up.
    pub left: Option<Duration>,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
    pub is_infinite: bool,
    /// Whether a win within the depth has to be found.
    pub seeks_mate: bool,
    pub ponders: bool,
    /// The moves to choose among, unless it is all of them.
    pub only: Vec<String>,
    /// The number of best lines to report, if it is more than one.
    pub lines: Option<usize>,
}

impl SearchLimits {
    /// The clock, if it alone limits the time. The player then shares it out itself.
    fn game_clock(&self) -> Option<GameClock> {
        let is_alone = self.time.is_none() && self.moves_to_go.is_none();
        let left = self.left.filter(|_| is_alone)?;
        Some(GameClock::new(left.saturating_sub(MOVE_OVERHEAD), self.increment))
    }

    fn budget(&self, is_forced: bool) -> Option<Duration> {
        let from_clock = self.left.map(|left| match self.moves_to_go {
            Some(moves) => (left / moves.saturating_add(1) + self.increment).min(left / 5 * 4),
            None => GameClock::new(left, self.increment).budget(),
        });
        let from_clock = from_clock.map(|time| if is_forced { time / FORCED_MOVE_DIVISOR } else { time });
        self.time.into_iter().chain(from_clock).min().map(|time| time.min(FOR_EVER))
    }
}

/// Reads a number of `unit`s, each of so many seconds. A negative time counts as zero.
pub(crate) fn seconds(text: &str, unit: f64) -> Option<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| !number.is_nan())?;
    Some(Duration::from_secs_f64((number * unit).clamp(0.0, FOR_EVER.as_secs_f64())))
}

/// How far a search has come.
pub(crate) struct Progress<'a> {
    pub depth: u32,
    pub verdict: Option<Verdict>,
    pub nodes: u64,
    pub seconds: f64,
    pub pv: &'a [String],
    /// The line's place from 1, if several are reported.
    pub place: Option<usize>,
}

impl Progress<'_> {
    /// Reports this line, and then the best of the other `moves` if more lines are wanted.
    fn report(self, moves: &[MoveRow<String>], limits: &SearchLimits, dialect: &Dialect, say: Say) {
        say(&(dialect.progress)(&Progress { place: limits.lines.and(Some(1)), ..self }));
        let is_wanted = |row: &&MoveRow<String>| {
            self.pv.first() != Some(&row.mv) && (limits.only.is_empty() || limits.only.contains(&row.mv))
        };
        for (row, place) in moves.iter().filter(is_wanted).zip(2..=limits.lines.unwrap_or(1)) {
            let pv = if row.pv.is_empty() { std::slice::from_ref(&row.mv) } else { &row.pv };
            say(&(dialect.progress)(&Progress { verdict: row.verdict, pv, place: Some(place), ..self }));
        }
    }
}

/// One protocol's words for a search.
pub(crate) struct Dialect<'a> {
    /// Finds the command in a line. The commands `go`, `stop` and `quit` are the same in each protocol.
    pub command: fn(&str) -> &str,
    pub ponder_hit: &'static str,
    /// The command that is answered at once, and its answer.
    pub ping: (&'static str, &'static str),
    pub progress: &'a dyn Fn(&Progress) -> String,
    /// The score of a position without a move, given whether it is lost or drawn.
    pub game_over: fn(is_lost: bool) -> String,
}

enum Event {
    /// `None` is the end of the input.
    Line(Option<Result<String>>),
    Depth(DepthRow<String>),
    /// There is no analysis of a position without a move.
    Done(Result<Option<Analysis<String>>>),
}

/// The other program's lines.
pub(crate) struct Inbox {
    sender: Sender<Event>,
    events: Receiver<Event>,
    /// One for each line that has been read and not yet dealt with. The reader waits for room here.
    permits: Receiver<()>,
    /// Those that came during a search, and had to wait.
    waiting: VecDeque<Option<Result<String>>>,
}

impl Iterator for Inbox {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.waiting.pop_front().or_else(|| {
            self.events.iter().find_map(|event| if let Event::Line(line) = event { Some(line) } else { None })
        })?;
        let _ = self.permits.try_recv();
        line
    }
}

impl Inbox {
    pub fn new(input: Lines) -> Inbox {
        let (sender, events) = channel();
        let (room, permits) = sync_channel(BACKLOG);
        let lines = sender.clone();
        std::thread::spawn(move || {
            input.map(Some).chain([None]).try_for_each(|line| {
                room.send(()).ok()?;
                lines.send(Event::Line(line)).ok()
            })
        });
        Inbox { sender, events, permits, waiting: VecDeque::new() }
    }

    /// Searches and reports, and gives the line that it expects, which begins with its move. The other
    /// program may play on past a draw by rule, so the line is empty only if there is no move at all.
    pub fn think(
        &mut self,
        host: &mut dyn Host,
        position: &AnyPosition,
        limits: &SearchLimits,
        dialect: &Dialect,
        say: Say,
    ) -> Result<Vec<String>> {
        let is_over = |position: &AnyPosition| matches!(position.turn(), Turn::Over(_));
        let afresh =
            is_over(position).then(|| host.position(&without_counts(&position.text()))).transpose()?;
        let position = afresh.as_ref().unwrap_or(position);
        let watch = Watch::default();
        let sender = self.sender.clone();
        let moves = position.moves_past_draws();
        let budget = limits.budget(moves.len() == 1);
        if moves.is_empty() {
            say(&(dialect.game_over)(position.final_score() < 0.0));
        }
        let search = || {
            let on_depth = |row: &DepthRow<String>| {
                if limits.only.is_empty() || row.pv.first().is_some_and(|mv| limits.only.contains(mv)) {
                    let _ = sender.send(Event::Depth(row.clone()));
                }
            };
            let mut request = Request::default();
            (request.watch, request.depth, request.nodes) = (watch.clone(), limits.depth, limits.nodes);
            match limits.game_clock() {
                _ if limits.is_infinite || limits.ponders => request.time = Some(FOR_EVER),
                Some(clock) if moves.len() > 1 => request.clock = Some(clock),
                _ => request.time = budget,
            }
            request.explain = limits.is_infinite;
            request.exhaustive = limits.seeks_mate;
            request.score_forced_move = true;
            request.root_moves = &limits.only;
            // A player that searches the other moves too has to say which of these is best.
            request.all_moves = !limits.only.is_empty() || limits.lines.is_some();
            request.lines = limits.lines;
            request.on_depth = Some(&on_depth);
            let found = match limits.only.first().or(moves.first()) {
                None => Ok(None),
                Some(any) if is_over(position) => Ok(Some(dead_draw(any))),
                Some(_) => host.choose(position, &request).map(|found| Some(restricted(found, &limits.only))),
            };
            let _ = sender.send(Event::Done(found));
        };
        let analysis = std::thread::scope(|scope| {
            scope.spawn(search);
            self.listen(limits, budget, &watch, dialect, say)
        })?;
        let Some(Analysis { best, verdict, depth, nodes, seconds, pv, moves, .. }) = analysis else {
            return Ok(Vec::new());
        };
        let pv = if pv.first() == Some(&best) { pv } else { vec![best] };
        Progress { depth, verdict, nodes, seconds, pv: &pv, place: None }
            .report(&moves, limits, dialect, say);
        Ok(pv)
    }

    /// Waits for the answer, which an open-ended search keeps until it is told to stop.
    fn listen(
        &mut self,
        limits: &SearchLimits,
        budget: Option<Duration>,
        watch: &Watch,
        dialect: &Dialect,
        say: Say,
    ) -> Result<Option<Analysis<String>>> {
        let started = Instant::now();
        let mut is_open = limits.is_infinite || limits.ponders;
        let (mut deadline, mut answer) = (None, None);
        // A script may have sent this search's `stop`, or its last line, during an earlier search.
        let mut early = std::mem::take(&mut self.waiting);
        let mut has_next = false;
        loop {
            if let Some(answer) = answer.take_if(|_| !is_open || watch.is_stopped()) {
                self.waiting.append(&mut early);
                return answer;
            }
            // Nothing that could stop the search can come after the input's end, or while the backlog is full.
            if self.waiting.len() == BACKLOG || matches!(self.waiting.back(), Some(None | Some(Err(_)))) {
                let grace = if is_open { Duration::ZERO } else { GRACE_AFTER_INPUT };
                deadline = deadline.or((!watch.is_stopped()).then(|| Instant::now() + grace));
            }
            let timeout = deadline
                .map_or(FOR_EVER, |deadline: Instant| deadline.saturating_duration_since(Instant::now()));
            match early.pop_front().map(Event::Line).or_else(|| self.events.recv_timeout(timeout).ok()) {
                None => {
                    deadline = None;
                    watch.stop();
                }
                Some(Event::Done(found)) => answer = Some(found),
                Some(Event::Depth(DepthRow { depth, verdict, pv, moves, .. })) => {
                    let (nodes, seconds) = (watch.nodes(), started.elapsed().as_secs_f64());
                    let progress =
                        Progress { depth, verdict: Some(verdict), nodes, seconds, pv: &pv, place: None };
                    progress.report(&moves, limits, dialect, say);
                }
                Some(Event::Line(Some(Ok(line)))) => {
                    // Behind a search that waits, a line is meant for that one.
                    let is_ours = !watch.is_stopped() && (is_open || !has_next);
                    match (dialect.command)(&line) {
                        command if command == dialect.ping.0 && is_ours => say(dialect.ping.1),
                        "stop" if is_ours => watch.stop(),
                        command if command == dialect.ponder_hit && is_ours && limits.ponders => {
                            let is_limited =
                                limits.depth.is_some() || limits.nodes.is_some() || limits.is_infinite;
                            let budget = budget.or((!is_limited).then_some(Duration::from_secs(1)));
                            is_open = limits.is_infinite;
                            deadline = budget.map(|time| Instant::now() + time.mul_f64(0.9));
                        }
                        // Any other line waits for the search to end.
                        command => {
                            has_next |= command == "go";
                            if is_ours && command == "quit" {
                                watch.stop();
                            }
                            self.waiting.push_back(Some(Ok(line)));
                            continue;
                        }
                    }
                    let _ = self.permits.try_recv();
                }
                Some(Event::Line(end)) => self.waiting.push_back(end),
            }
        }
    }
}

/// A position's text without the two counts that end a chess FEN.
fn without_counts(text: &str) -> String {
    text.split(' ').take(4).collect::<Vec<_>>().join(" ")
}

/// Any move, in a position that neither side can win.
fn dead_draw(any: &str) -> Analysis<String> {
    let mut analysis = Analysis::of(any.to_owned());
    analysis.verdict = Some(Verdict::solved(0.0));
    analysis
}

/// The analysis, with the best of these moves as its own if there are any.
fn restricted(analysis: Analysis<String>, only: &[String]) -> Analysis<String> {
    if only.is_empty() || only.contains(&analysis.best) {
        return analysis;
    }
    let row = analysis.moves.iter().find(|row| only.contains(&row.mv));
    let mut chosen = Analysis::of(row.map_or(&only[0], |row| &row.mv).clone());
    (chosen.verdict, chosen.depth) = (row.and_then(|row| row.verdict), analysis.depth);
    (chosen.nodes, chosen.seconds) = (analysis.nodes, analysis.seconds);
    chosen
}
