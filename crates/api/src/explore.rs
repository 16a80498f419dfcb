//! The opening explorer: the moves that were played in a position and how their games ended, beside the engine's values.

use std::cmp::Reverse;
use std::collections::HashMap;

use plyforge_analysis::names;
use plyforge_core::{InputError, Payoffs, Result, Seat, Turn, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Serialize;

use crate::Context;
use crate::analyse::{AnalyseOptions, analyse};
use crate::collection::{Fault, StoredGame};
use crate::find::{FoundGame, ReadPosition, Targets, Wanted, find};
use crate::position::Subject;
use crate::review::ReviewOptions;

/// Whose games count.
#[derive(Clone, Default)]
pub struct Opponent {
    /// The player. Without one, everybody's games count.
    pub name: Option<String>,
    /// The name of the seat that the player had. The default is the one that is to move in the position.
    pub side: Option<String>,
}

/// How some games ended for the side that is to move in the position.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[allow(missing_docs)]
pub struct Results {
    /// All the games, with or without a result.
    pub games: u64,
    pub wins: u64,
    /// Those in which it shared first place.
    pub draws: u64,
    pub losses: u64,
    /// Its share of first places, in the games that have a result.
    pub score: Option<f64>,
    #[serde(skip)]
    points: f64,
}

impl Results {
    fn of_game(payoffs: Option<Payoffs>, seat: Seat) -> Results {
        let share = payoffs.map(|payoffs| payoffs.share(seat));
        let (wins, losses) = (u64::from(share == Some(1.0)), u64::from(share == Some(0.0)));
        let draws = u64::from(share.is_some()) - wins - losses;
        Results { games: 1, wins, draws, losses, score: share, points: share.unwrap_or(0.0) }
    }

    fn add(&mut self, other: Results) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.points += other.points;
        let decided = self.wins + self.draws + self.losses;
        self.score = (decided > 0).then(|| self.points / decided as f64);
    }
}

/// What the engine makes of a move. The fields are those of `analyse --all-moves`.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct EngineValue {
    pub score: Option<f64>,
    pub exact: bool,
    pub outcome: Option<plyforge_search::Outcome>,
    pub estimate: Option<f64>,
}

/// A move of the position.
#[derive(Clone, Debug, Serialize)]
pub struct ExploredMove {
    /// Its name.
    #[serde(rename = "move")]
    pub mv: String,
    /// What people call it.
    pub label: String,
    /// The moves that lead to an image of the same position, and are counted with it.
    pub alike: Vec<String>,
    /// Its games.
    #[serde(flatten)]
    pub results: Results,
    /// The engine's value, once that has been [asked for](Exploration::with_engine).
    pub engine: Option<EngineValue>,
    /// The opening that it makes.
    pub name: Option<&'static str>,
}

/// What some games say of a position.
#[derive(Clone, Debug, Serialize)]
pub struct Exploration {
    /// The position.
    #[serde(flatten)]
    pub subject: Subject,
    /// The last opening with a name that its moves went through.
    pub name: Option<&'static str>,
    /// The games that reach it, with those that end there.
    #[serde(flatten)]
    pub results: Results,
    /// The engine's move.
    pub best: Option<String>,
    /// Every legal move: the most played first, and then the best.
    pub moves: Vec<ExploredMove>,
    /// The rules of the games that were counted.
    #[serde(skip)]
    pub game: AnyGame,
    /// The position under those.
    #[serde(skip)]
    pub position: AnyPosition,
}

/// The games under one set of rules: all of them, and by the index of the move that was played.
struct Counts {
    rules: AnyGame,
    all: Results,
    by_move: HashMap<usize, Results>,
}

/// Counts the moves that the games make in a position. If the files hold several variants of `game`, that with the
/// most games counts. `on_fault` hears of what cannot be read.
pub fn explore(
    game: &AnyGame,
    games: impl Iterator<Item = Result<StoredGame, Fault>>,
    position: ReadPosition,
    opponent: &Opponent,
    context: &Context,
    on_fault: &mut dyn FnMut(Fault) -> Result<()>,
) -> Result<Exploration> {
    ensure!(
        opponent.side.is_none() || opponent.name.is_some(),
        "a side is that of a player, so give a name too"
    );
    let name = opponent.name.as_deref().map(names::key);
    let side = |rules: &AnyGame, side: &str| {
        let seats = &rules.plugin.seat_names;
        let found = seats.iter().position(|seat| seat.eq_ignore_ascii_case(side));
        found.ok_or_else(|| InputError::unknown("side", side, seats.iter().map(String::as_str)))
    };
    opponent.side.as_deref().map(|it| side(game, it)).transpose()?;

    let mut counts = Vec::<Counts>::new();
    for found in find(game, games, Some(position)) {
        let FoundGame { replayed, visit, .. } = match found {
            Ok(found) => found,
            Err(fault) => {
                on_fault(fault)?;
                continue;
            }
        };
        let index = counts.iter().position(|it| it.rules == replayed.game).unwrap_or_else(|| {
            counts.push(Counts {
                rules: replayed.game.clone(),
                all: Results::default(),
                by_move: HashMap::new(),
            });
            counts.len() - 1
        });
        let seat = opponent.side.as_deref().map_or(Ok(visit.seat.index()), |it| side(&replayed.game, it))?;
        if name.is_none() || replayed.record.player(seat).map(names::key) == name {
            let results = Results::of_game(replayed.payoffs(), visit.seat);
            counts[index].all.add(results);
            visit
                .next
                .into_iter()
                .for_each(|next| counts[index].by_move.entry(next).or_default().add(results));
        }
    }
    counts.sort_by_key(|it| Reverse(it.all.games));
    for other in counts.iter().skip(1).filter(|other| other.all.games > 0) {
        context.warn(&format!("{} games of {} are not counted", other.all.games, other.rules.spec()));
    }
    let none = || Counts { rules: game.clone(), all: Results::default(), by_move: HashMap::new() };
    let counts = counts.into_iter().next().unwrap_or_else(none);
    match Targets::new(position).under(&counts.rules) {
        Ok(wanted) => Ok(Exploration::new(counts, wanted)),
        Err(error) => Err(error.clone()),
    }
}

impl Exploration {
    fn new(
        Counts { rules: game, all, by_move }: Counts,
        Wanted { position, target }: &Wanted,
    ) -> Exploration {
        let key = |position: &AnyPosition| game.plugin.rules.book_key(position).ok();
        let named = game.plugin.named_openings.iter();
        let openings =
            HashMap::<_, _>::from_iter(named.filter_map(|it| Some((key(&game.position(it.1).ok()?)?, it.0))));
        let opening = |position: &AnyPosition| openings.get(&key(position)?).copied();

        let (legal, successors) = (position.legal_moves(), position.successors());
        let firsts = Vec::from_iter((0..legal.len()).map(|index| target.first_alike(index)));
        let results_of = |index: &usize| by_move.get(index).copied().unwrap_or_default();
        let row = |first: usize| {
            let mut alike = Vec::from_iter((0..legal.len()).filter(|&index| firsts[index] == first));
            alike.sort_by_key(|index| Reverse(results_of(index).games));
            let mut results = Results::default();
            alike.iter().map(results_of).for_each(|some| results.add(some));
            let mv = legal[*alike.first()?].clone();
            Some(ExploredMove {
                label: game.plugin.board.label(position, &mv),
                alike: alike[1..].iter().map(|&index| legal[index].clone()).collect(),
                name: opening(&successors[first]),
                engine: None,
                results,
                mv,
            })
        };
        let mut moves = Vec::from_iter((0..legal.len()).filter_map(row));
        moves.sort_by_key(|row| Reverse(row.results.games));
        let name = (0..=position.plies()).rev().find_map(|plies| opening(&position.state_at(plies)));
        let (subject, position) = (Subject::new(position, None), position.clone());
        Exploration { subject, name, results: all, best: None, moves, game, position }
    }

    /// The same with the engine's value of each move, if a player is to move.
    pub fn with_engine(mut self, options: &ReviewOptions, context: &Context) -> Result<Exploration> {
        if !matches!(self.position.turn(), Turn::Seat(_)) {
            return Ok(self);
        }
        let all_moves = AnalyseOptions { all_moves: true, seed: options.seed, ..AnalyseOptions::default() };
        let mut player = options.player(&self.game)?;
        let found = analyse(&self.game, &self.position, &mut player, &all_moves, context, &|_| ())?.result;
        let rank = |row: &ExploredMove| {
            found.moves.iter().position(|it| it.mv == row.mv || row.alike.contains(&it.mv))
        };
        for row in &mut self.moves {
            row.engine = rank(row).map(|rank| &found.moves[rank]).map(|scored| EngineValue {
                score: scored.score.score,
                exact: scored.score.exact,
                outcome: scored.score.outcome,
                estimate: scored.estimate,
            });
        }
        self.moves.sort_by_key(|row| (Reverse(row.results.games), rank(row).unwrap_or(usize::MAX)));
        let is_best = |row: &&ExploredMove| {
            found.best.as_ref().is_some_and(|it| *it == row.mv || row.alike.contains(it))
        };
        self.best = self.moves.iter().find(is_best).map(|row| row.mv.clone());
        Ok(self)
    }
}
