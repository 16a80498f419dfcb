//! Searching while listening, for the protocols in which a search can be stopped, pinged, or told
//! that the move that it pondered on was played.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use plyforge_core::{InputError, Turn};
use plyforge_files::text::Lines;
use plyforge_search::{Analysis, AnyPosition, DepthRow, GameClock, Request, Verdict, Watch};

use crate::host::{Host, Say};

/// The time of a search that goes on until it is stopped.
const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// A search goes on for this long after the input has ended, so that a script gets its answer.
pub(crate) const LAST_WORDS: Duration = Duration::from_secs(10);

/// No more lines than this are read before their turn.
pub(crate) const BACKLOG: usize = 64;

/// On a game's clock, a forced move gets one part in so many of a move's time, to find its score.
pub(crate) const FORCED_MOVE_DIVISOR: u32 = 16;

/// What another program allows a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// What is left on the clock, its increment, and the moves until it is filled up.
    pub left: Option<Duration>,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
    pub is_infinite: bool,
    pub ponders: bool,
    /// The moves to choose among, unless it is all of them.
    pub only: Vec<String>,
}

impl Order {
    fn budget(&self, is_forced: bool) -> Option<Duration> {
        let from_clock = self.left.map(|left| match self.moves_to_go {
            Some(moves) => (left / moves.saturating_add(1) + self.increment).min(left / 5 * 4),
            None => GameClock::new(left, self.increment).budget(),
        });
        let from_clock = from_clock.map(|time| if is_forced { time / FORCED_MOVE_DIVISOR } else { time });
        self.time.into_iter().chain(from_clock).min().map(|time| time.min(FOR_EVER))
    }
}

/// A number of seconds, or none for what is no number. Less than nothing is nothing.
pub(crate) fn seconds(text: &str, unit: f64) -> Option<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| !number.is_nan())?;
    Some(Duration::from_secs_f64((number * unit).clamp(0.0, FOR_EVER.as_secs_f64())))
}

/// What a line means while a search runs.
pub(crate) enum Interruption {
    Stop,
    Quit,
    PonderHit,
    /// It is answered with this at once.
    Ping(&'static str),
    /// It begins another search, once this one has ended.
    Go,
    /// It waits for the search to end.
    Other,
}

/// How far a search has come.
pub(crate) struct Progress<'a> {
    pub depth: u32,
    pub verdict: Option<Verdict>,
    pub nodes: u64,
    pub seconds: f64,
    pub pv: &'a [String],
}

/// One protocol's words for a search.
pub(crate) struct Wording<'a> {
    pub interruption: fn(&str) -> Interruption,
    pub progress: &'a dyn Fn(&Progress) -> String,
    /// The score of a position without a move, given whether it is lost or drawn.
    pub game_over: fn(is_lost: bool) -> String,
}

enum Event {
    /// `None` is the end of the input.
    Line(Option<Result<String, InputError>>),
    Depth(DepthRow<String>),
    /// There is no analysis of a position without a move.
    Done(Result<Option<Analysis<String>>, InputError>),
}

/// The other program's lines.
pub(crate) struct Inbox {
    sender: Sender<Event>,
    events: Receiver<Event>,
    /// One for each line that has been read and not yet dealt with. The reader waits for room here.
    tickets: Receiver<()>,
    /// Those that came during a search, and had to wait.
    waiting: VecDeque<Option<Result<String, InputError>>>,
}

impl Iterator for Inbox {
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.waiting.pop_front().or_else(|| {
            self.events.iter().find_map(|event| if let Event::Line(line) = event { Some(line) } else { None })
        })?;
        let _ = self.tickets.try_recv();
        line
    }
}

impl Inbox {
    pub fn new(input: Lines) -> Inbox {
        let ((sender, events), (room, tickets)) = (channel(), sync_channel(BACKLOG));
        let lines = sender.clone();
        std::thread::spawn(move || {
            input.map(Some).chain([None]).try_for_each(|line| {
                room.send(()).ok()?;
                lines.send(Event::Line(line)).ok()
            })
        });
        Inbox { sender, events, tickets, waiting: VecDeque::new() }
    }

    /// Searches and reports, and gives the line that it expects, which begins with its move. The other
    /// program may play on past a draw by rule, so the line is empty only if there is no move at all.
    pub fn think(
        &mut self,
        host: &mut dyn Host,
        position: &AnyPosition,
        order: &Order,
        wording: &Wording,
        say: Say,
    ) -> Result<Vec<String>, InputError> {
        let is_over = |position: &AnyPosition| matches!(position.turn(), Turn::Over(_));
        let afresh =
            is_over(position).then(|| host.position(&without_counts(&position.text()))).transpose()?;
        let (position, watch, sender) =
            (afresh.as_ref().unwrap_or(position), Watch::default(), self.sender.clone());
        let moves = position.moves_past_draws();
        let budget = order.budget(moves.len() == 1);
        if moves.is_empty() {
            say(&(wording.game_over)(position.final_score() < 0.0));
        }
        let search = || {
            let on_depth = |row: &DepthRow<String>| {
                if order.only.is_empty() || row.pv.first().is_some_and(|mv| order.only.contains(mv)) {
                    let _ = sender.send(Event::Depth(row.clone()));
                }
            };
            let mut request = Request::default();
            (request.watch, request.depth, request.nodes) = (watch.clone(), order.depth, order.nodes);
            request.time = if order.is_infinite || order.ponders { Some(FOR_EVER) } else { budget };
            request.explain = order.is_infinite;
            request.score_forced_move = true;
            request.root_moves = &order.only;
            // A player that searches the other moves too has to say which of these is best.
            request.all_moves = !order.only.is_empty();
            request.on_depth = Some(&on_depth);
            let found = match order.only.first().or(moves.first()) {
                None => Ok(None),
                Some(any) if is_over(position) => Ok(Some(dead_draw(any))),
                Some(_) => host.choose(position, &request).map(|found| Some(restricted(found, &order.only))),
            };
            let _ = sender.send(Event::Done(found));
        };
        let analysis = std::thread::scope(|scope| {
            scope.spawn(search);
            self.listen(order, budget, &watch, wording, say)
        })?;
        let Some(Analysis { best, verdict, depth, nodes, seconds, pv, .. }) = analysis else {
            return Ok(Vec::new());
        };
        let pv = if pv.first() == Some(&best) { pv } else { vec![best] };
        say(&(wording.progress)(&Progress { depth, verdict, nodes, seconds, pv: &pv }));
        Ok(pv)
    }

    /// Waits for the answer, which an open-ended search keeps until it is told to stop.
    fn listen(
        &mut self,
        order: &Order,
        budget: Option<Duration>,
        watch: &Watch,
        wording: &Wording,
        say: Say,
    ) -> Result<Option<Analysis<String>>, InputError> {
        let (started, mut is_open, mut deadline, mut answer) =
            (Instant::now(), order.is_infinite || order.ponders, None, None);
        // A script may have sent this search's `stop`, or its last line, during an earlier search.
        let (mut early, mut has_next) = (std::mem::take(&mut self.waiting), false);
        loop {
            if let Some(answer) = answer.take_if(|_| !is_open || watch.is_stopped()) {
                self.waiting.append(&mut early);
                return answer;
            }
            // Nothing that could stop the search can come after the input's end, or while the backlog is full.
            if self.waiting.len() == BACKLOG || matches!(self.waiting.back(), Some(None | Some(Err(_)))) {
                let last_words = if is_open { Duration::ZERO } else { LAST_WORDS };
                deadline = deadline.or((!watch.is_stopped()).then(|| Instant::now() + last_words));
            }
            let patience = deadline
                .map_or(FOR_EVER, |deadline: Instant| deadline.saturating_duration_since(Instant::now()));
            match early.pop_front().map(Event::Line).or_else(|| self.events.recv_timeout(patience).ok()) {
                None => {
                    deadline = None;
                    watch.stop();
                }
                Some(Event::Done(found)) => answer = Some(found),
                Some(Event::Depth(DepthRow { depth, verdict, pv, .. })) => {
                    let (verdict, nodes, seconds) =
                        (Some(verdict), watch.nodes(), started.elapsed().as_secs_f64());
                    say(&(wording.progress)(&Progress { depth, verdict, nodes, seconds, pv: &pv }));
                }
                Some(Event::Line(Some(Ok(line)))) => {
                    // Behind a search that waits, a line is meant for that one.
                    let is_ours = !watch.is_stopped() && (is_open || !has_next);
                    match (wording.interruption)(&line) {
                        Interruption::Ping(reply) if is_ours => say(reply),
                        Interruption::Stop if is_ours => watch.stop(),
                        Interruption::PonderHit if is_ours && order.ponders => {
                            let is_limited =
                                order.depth.is_some() || order.nodes.is_some() || order.is_infinite;
                            let budget = budget.or((!is_limited).then_some(Duration::from_secs(1)));
                            (is_open, deadline) =
                                (order.is_infinite, budget.map(|time| Instant::now() + time.mul_f64(0.9)));
                        }
                        kind => {
                            has_next |= matches!(kind, Interruption::Go);
                            if is_ours && matches!(kind, Interruption::Quit) {
                                watch.stop();
                            }
                            self.waiting.push_back(Some(Ok(line)));
                            continue;
                        }
                    }
                    let _ = self.tickets.try_recv();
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
