//! The four methods. Each is called directly, and an answer of the usual kind is read here. The adapter reads any other
//! answer, and says what is wrong with it if something is.

use std::collections::HashMap;
use std::ops::Deref;
use std::slice;
use std::sync::{Arc, OnceLock};

use plyforge_core::{Game, Hints, MAX_SEATS, MOST_MOVES, Payoffs, Score, Seat, Turn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyIterator, PyList, PyRange, PyTuple};

use super::interpreter::with_python;
use super::key::key_of;
use super::state::{LegalMoves, Move, State, cached};
use crate::finalization::call_or_park;

/// A game that lasts this long never ends. It leaves room for a playout after the longest game that can be read.
const ENDLESS: u32 = 2 * MOST_MOVES as u32;
/// The most moves of chance that are followed to see whose roll it is.
const LONGEST_ROLL: usize = 8;

/// One of the author's methods.
pub struct Method {
    name: &'static str,
    function: Py<PyAny>,
}

/// The adapter's `Layout`.
pub struct Layout {
    pub inputs: usize,
    pub actions: usize,
    pub version: u32,
    /// The action of each move that has its own.
    pub listed: HashMap<Move, usize>,
}

/// What the adapter has found out about the rules. `plyforge._adapter` explains the fields.
pub struct Description {
    pub adapter: Py<PyAny>,
    pub spec: String,
    pub seat_names: Vec<String>,
    pub largest_payoff: Option<f64>,
    pub has_board: bool,
    pub labels_columns_by_moves: bool,
    pub has_chance: bool,
    pub encode: Option<Method>,
    pub layout: OnceLock<Layout>,
    start: OnceLock<State>,
    turn: Method,
    moves: Method,
    play: Method,
    evaluate: Option<Method>,
    moves_left: Option<Method>,
    move_list: Py<PyList>,
    move_indices: Py<PyDict>,
    /// The moves that were seen when the game was opened. Only their indices are the same in every run.
    surveyed_moves: usize,
    repetition_limit: Option<usize>,
    has_mutable_states: bool,
    sorts_moves: bool,
    evaluation_scale: f64,
    opening_plies: u32,
}

/// A game whose rules are written in Python.
#[derive(Clone)]
pub struct PythonGame(Arc<Description>);

impl Deref for PythonGame {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.0
    }
}

impl PythonGame {
    pub fn new(adapter: &Bound<PyAny>, spec: String) -> PyResult<PythonGame> {
        let rules = adapter.getattr("rules")?;
        let method = |name| rules.getattr(name).map(|function| Method { name, function: function.unbind() });
        let optional = |name| method(name).ok().filter(|it| it.function.bind(rules.py()).is_callable());
        let move_list: Bound<PyList> = adapter.getattr("moves")?.cast_into()?;
        let game = PythonGame(Arc::new(Description {
            adapter: adapter.clone().unbind(),
            spec,
            seat_names: adapter.getattr("seats")?.extract()?,
            largest_payoff: adapter.getattr("largest_payoff")?.extract()?,
            has_board: optional("board").is_some(),
            labels_columns_by_moves: adapter.getattr("labels_columns_by_moves")?.extract()?,
            has_chance: adapter.getattr("has_chance")?.extract()?,
            encode: optional("encode"),
            layout: OnceLock::new(),
            start: OnceLock::new(),
            turn: method("turn")?,
            moves: method("moves")?,
            play: method("play")?,
            evaluate: optional("evaluate"),
            moves_left: optional("moves_left"),
            surveyed_moves: move_list.len(),
            move_list: move_list.unbind(),
            move_indices: adapter.getattr("indices")?.cast_into()?.unbind(),
            repetition_limit: adapter.getattr("repetition_limit")?.extract()?,
            has_mutable_states: adapter.getattr("has_mutable_states")?.extract()?,
            sorts_moves: adapter.getattr("sorts_moves")?.extract()?,
            evaluation_scale: adapter.getattr("evaluation_scale")?.extract()?,
            opening_plies: adapter.getattr("opening_plies")?.extract()?,
        }));
        let start = game.state(adapter.getattr("start")?, 0)?;
        game.start.get_or_init(|| start);
        Ok(game)
    }

    /// Calls one of the adapter's methods.
    pub fn ask_adapter<'py>(
        &self,
        py: Python<'py>,
        method: &str,
        arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
    ) -> PyResult<Bound<'py, PyAny>> {
        call_or_park(&self.adapter.bind(py).getattr(method)?, &Vec::from_iter(arguments.into_pyobject(py)?))
    }

    /// Calls one of the author's methods. An exception becomes the error that names the position and the line.
    #[inline]
    pub fn ask_rules<'py>(
        &self,
        method: &Method,
        arguments: &[Bound<'py, PyAny>],
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = arguments[0].py();
        call_or_park(method.function.bind(py), arguments).or_else(|exception| {
            self.ask_adapter(py, "raise_failure", (method.name, arguments, exception.into_value(py)))
        })
    }

    /// The state of a value that the rules have made after so many moves.
    pub fn state(&self, value: Bound<PyAny>, plies: u32) -> PyResult<State> {
        let py = value.py();
        let turn = match self.usual_turn(&self.ask_rules(&self.turn, slice::from_ref(&value))?) {
            Some(turn) => turn,
            None => match self.ask_adapter(py, "turn", (&value,))? {
                turn if turn.is_none() => Turn::Chance,
                turn if turn.is_instance_of::<PyInt>() => Turn::Seat(Seat::new(turn.extract()?)),
                turn => Turn::Over(Payoffs::new(&turn.extract::<Vec<f64>>()?)),
            },
        };
        Ok(State::new(value.unbind(), turn, plies))
    }

    fn usual_turn(&self, answer: &Bound<PyAny>) -> Option<Turn> {
        if answer.is_instance_of::<PyInt>() {
            let seat = answer.extract::<usize>().ok().filter(|&seat| seat < self.seats())?;
            return Some(Turn::Seat(Seat::new(seat)));
        }
        let (given, mut payoffs) = (answer.cast::<PyTuple>().ok()?, [0.0; MAX_SEATS]);
        if given.len() != self.seats() || self.largest_payoff.is_some() {
            return None;
        }
        for (payoff, item) in payoffs.iter_mut().zip(given.iter_borrowed()) {
            *payoff = item.extract::<f64>().ok().filter(|payoff| payoff.is_finite())?;
        }
        Some(Turn::Over(Payoffs::new(&payoffs[..self.seats()])))
    }

    /// The legal moves of a state that is not over.
    pub fn legal<'a>(&self, state: &'a State) -> &'a LegalMoves {
        let list = |py: Python| {
            let is_chance = state.turn == Turn::Chance;
            if !is_chance
                && !self.sorts_moves
                && let Some(moves) =
                    self.usual_moves(self.ask_rules(&self.moves, slice::from_ref(state.value.bind(py)))?)
            {
                return Ok(LegalMoves { moves, probabilities: None });
            }
            let (moves, probabilities) =
                self.ask_adapter(py, "legal_moves", (&state.value, is_chance))?.extract()?;
            Ok(LegalMoves { moves, probabilities })
        };
        cached(&state.legal, || with_python(list))
    }

    /// The indices of a list's moves, if it has some, and they are distinct and have all been seen before.
    fn usual_moves(&self, mut answer: Bound<PyAny>) -> Option<Vec<Move>> {
        let py = answer.py();
        if !answer.is_exact_instance_of::<PyList>() {
            let is_ordered = answer.is_instance_of::<PyTuple>()
                || answer.is_instance_of::<PyRange>()
                || answer.is_instance_of::<PyIterator>();
            answer = is_ordered
                .then(|| call_or_park(py.get_type::<PyList>().as_any(), slice::from_ref(&answer)))?
                .ok()?;
        }
        let (given, indices) = (answer.cast::<PyList>().ok()?, self.move_indices.bind(py));
        let mut moves: Vec<Move> = Vec::with_capacity(given.len());
        // Only a move whose bit is set already can be a repeat.
        let mut seen = [0u64; 16];
        for mv in given.iter() {
            let index: Move = indices.get_item(&mv).ok()??.extract().ok()?;
            if !have_same_types(&mv, &self.move_list.bind(py).get_item(index as usize).ok()?) {
                return None;
            }
            let (word, bit) = (&mut seen[index as usize / 64 % 16], 1 << (index % 64));
            if *word & bit != 0 && moves.contains(&index) {
                return None;
            }
            *word |= bit;
            moves.push(index);
        }
        (!moves.is_empty()).then_some(moves)
    }

    pub fn has_evaluation(&self) -> bool {
        self.evaluate.is_some()
    }

    /// The author's `evaluate`.
    pub fn evaluate(&self, state: &State, seat: Seat) -> f64 {
        let Some(evaluate) = &self.evaluate else { return 0.0 };
        with_python(|py| {
            let answer = self
                .ask_rules(evaluate, &[state.value.bind(py).clone(), seat.index().into_bound_py_any(py)?])?;
            let is_number = answer.is_instance_of::<PyInt>() || answer.is_instance_of::<PyFloat>();
            let value = match is_number.then(|| answer.extract::<f64>()) {
                Some(Ok(value)) if !value.is_nan() => value,
                _ => {
                    self.ask_adapter(py, "number", (evaluate.name, &state.value, seat.index()))?.extract()?
                }
            };
            Ok(value.clamp(-Score::LARGEST_ESTIMATE, Score::LARGEST_ESTIMATE))
        })
    }

    /// The seat that moves once chance has, which is taken to be the one that rolls.
    fn roller(&self, state: &State) -> Seat {
        let mut state = state.clone();
        for _ in 0..LONGEST_ROLL {
            match state.turn {
                Turn::Seat(seat) => return seat,
                Turn::Over(_) => break,
                Turn::Chance => {
                    let rolls = &self.legal(&state).moves;
                    state = self.play(&state, rolls[rolls.len() - 1]);
                }
            }
        }
        Seat::FIRST
    }
}

/// Whether two equal moves are the same one, which 1 and `True` are not.
fn have_same_types(one: &Bound<PyAny>, other: &Bound<PyAny>) -> bool {
    if one.is(other) {
        return true;
    }
    if one.get_type_ptr() != other.get_type_ptr() {
        return false;
    }
    let (Ok(one), Ok(other)) = (one.cast::<PyTuple>(), other.cast::<PyTuple>()) else { return true };
    one.iter_borrowed().zip(other.iter_borrowed()).all(|(one, other)| have_same_types(&one, &other))
}

impl Game for PythonGame {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.start.get().expect("a game is made with its start").clone()
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        state.turn
    }

    #[inline]
    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        self.legal(state).moves.iter().copied().for_each(visit);
    }

    /// Nearly every state is asked whose turn it is, so that is done with the same hold of the GIL.
    fn play(&self, state: &State, mv: Move) -> State {
        with_python(|py| {
            if state.plies >= ENDLESS {
                self.ask_adapter(py, "refuse_endless_game", (&state.value, state.plies))?;
            }
            let (value, made) = (state.value.bind(py), self.move_list.bind(py).get_item(mv as usize)?);
            let key = self.has_mutable_states.then(|| state.key());
            let next = self.ask_rules(&self.play, &[value.clone(), made])?;
            if key.is_some() && key != Some(key_of(value)?) {
                self.ask_adapter(py, "refuse_changed_state", (value, mv))?;
            }
            if next.is_none() {
                self.ask_adapter(py, "refuse_no_state", (value, mv))?;
            }
            self.state(next, state.plies + 1)
        })
    }

    fn seats(&self) -> usize {
        self.seat_names.len()
    }

    fn has_chance(&self, _: &State) -> bool {
        self.has_chance
    }

    fn probability(&self, state: &State, mv: Move) -> f64 {
        let LegalMoves { moves, probabilities } = self.legal(state);
        match probabilities {
            Some(all) => moves.iter().position(|&legal| legal == mv).map_or(0.0, |index| all[index]),
            None => 1.0 / moves.len() as f64,
        }
    }

    fn largest_payoff(&self, _: &State) -> f64 {
        self.largest_payoff.unwrap_or(1.0)
    }

    /// Unless payoffs are points, only first place counts. It is worth less if it is shared, and nothing if by all.
    fn aim(&self, payoffs: Payoffs) -> Payoffs {
        if self.largest_payoff.is_some() {
            return payoffs;
        }
        let (seats, is_first) = (self.seats(), |seat: usize| payoffs.share(Seat::new(seat)) > 0.0);
        let beaten = (0..seats).filter(|&seat| !is_first(seat)).count();
        let worth = |seat| if is_first(seat) { beaten as f64 / (seats - 1) as f64 } else { -1.0 };
        Payoffs::new(&std::array::from_fn::<_, MAX_SEATS, _>(worth)[..seats])
    }

    fn repetition_limit(&self) -> Option<usize> {
        self.repetition_limit
    }

    fn viewpoint(&self, state: &State) -> Seat {
        match state.turn {
            Turn::Seat(seat) => seat,
            Turn::Chance => *cached(&state.roller, || self.roller(state)),
            Turn::Over(_) => Seat::FIRST,
        }
    }

    fn count_moves(&self, state: &State) -> usize {
        self.legal(state).moves.len()
    }
}

impl Hints for PythonGame {
    fn key(&self, state: &State) -> u64 {
        state.key()
    }

    fn move_slot(&self, _: &State, mv: Move) -> usize {
        (mv as usize).min(self.surveyed_moves)
    }

    fn final_score(&self, state: &State, seat: Seat, ply: u32) -> Score {
        let Turn::Over(payoffs) = state.turn else { return Score::ZERO };
        let worth = self.aim(payoffs)[seat];
        Score::decided(if self.largest_payoff.is_some() { worth as i32 } else { worth.trunc() as i32 }, ply)
    }

    fn margin_can_grow(&self) -> bool {
        self.largest_payoff.is_some()
    }

    fn evaluation_scale(&self) -> Option<f64> {
        Some(self.evaluation_scale)
    }

    fn counts_points(&self) -> bool {
        self.largest_payoff.is_some() && self.seats() == 2
    }

    fn moves_left(&self, state: &State) -> Option<u32> {
        let method = self.moves_left.as_ref()?;
        if matches!(state.turn, Turn::Over(_)) {
            return Some(0);
        }
        let left: f64 =
            with_python(|py| self.ask_adapter(py, "number", (method.name, &state.value))?.extract());
        Some(left as u32)
    }

    fn opening_plies(&self) -> u32 {
        self.opening_plies
    }
}
