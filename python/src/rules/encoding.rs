//! A game that is written in Python, as a network sees it.

use plyforge_core::{Encoding, Game, Inputs, Payoffs};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList};

use super::game::{Layout, PythonGame};
use super::interpreter::with_python;
use super::state::{Move, State, cached};
use crate::finalization::call_or_park;

/// A network's value head tells no more endings apart.
const MOST_OUTCOMES: usize = 8;

impl PythonGame {
    fn layout(&self) -> &Layout {
        let lay_out = |py: Python| {
            let layout = call_or_park(&self.adapter.bind(py).getattr("network_layout")?, &[])?;
            Ok(Layout {
                inputs: layout.getattr("inputs")?.extract()?,
                actions: layout.getattr("actions")?.extract()?,
                version: layout.getattr("version")?.extract()?,
                listed: layout.getattr("listed")?.extract::<Vec<Move>>()?.into_iter().zip(0..).collect(),
            })
        };
        cached(&self.layout, || with_python(lay_out))
    }

    /// The ways in which a game can end, as a search values them.
    fn all_outcomes(&self) -> Vec<Payoffs> {
        let seats = self.seats();
        if let Some(largest) = self.largest_payoff {
            let points = (-largest as i32..=largest as i32).take(MOST_OUTCOMES + 1).map(f64::from);
            return points.map(|points| Payoffs::new(&[points, -points])).collect();
        }
        // Each is the set of the seats that come first. With four seats, there is room only for the ties of partners.
        let is_kept =
            |firsts: &u32| seats < 4 || firsts.count_ones() == 1 || [0b0101, 0b1010, 0b1111].contains(firsts);
        let payoffs = |firsts: u32| Vec::from_iter((0..seats).map(|seat| f64::from(firsts >> seat & 1)));
        (1..1 << seats).filter(is_kept).map(|firsts| self.aim(Payoffs::new(&payoffs(firsts)))).collect()
    }

    /// A game for points may have more results than a network can tell apart.
    pub fn can_be_learned(&self) -> bool {
        self.largest_payoff.is_none_or(|largest| self.seats() == 2 && 2.0 * largest < MOST_OUTCOMES as f64)
    }

    /// Sets the inputs from a list of numbers of the right length, unless the answer is anything else.
    fn set_usual_inputs(&self, answer: &Bound<PyAny>, length: usize, inputs: &mut Inputs) -> Option<()> {
        let numbers = answer.cast::<PyList>().ok().filter(|numbers| numbers.len() == length)?;
        for (index, number) in numbers.iter().enumerate() {
            let is_number = number.is_instance_of::<PyFloat>() || number.is_instance_of::<PyInt>();
            let value = is_number.then(|| number.extract::<f32>())?.ok().filter(|value| value.is_finite())?;
            inputs.set(index, value);
        }
        Some(())
    }
}

impl Encoding for PythonGame {
    fn version(&self) -> u32 {
        self.layout().version
    }

    fn inputs(&self) -> usize {
        self.layout().inputs
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        let (seat, length, before) = (self.viewpoint(state).index(), self.inputs(), inputs.0.len());
        with_python(|py| {
            if let Some(encode) = &self.encode {
                let answer =
                    self.ask_rules(encode, &[state.value.bind(py).clone(), seat.into_bound_py_any(py)?])?;
                if self.set_usual_inputs(&answer, length, inputs).is_some() {
                    return Ok(());
                }
                inputs.0.truncate(before);
            }
            let given: Vec<(usize, f32)> = self.ask_adapter(py, "inputs", (&state.value, seat))?.extract()?;
            given.into_iter().for_each(|(index, value)| inputs.set(index, value));
            Ok(())
        });
    }

    fn actions(&self) -> usize {
        self.layout().actions
    }

    /// The moves that have no action of their own take the spare ones, in their order.
    fn action(&self, state: &State, mv: Move) -> usize {
        let Layout { listed, actions, .. } = self.layout();
        listed.get(&mv).copied().unwrap_or_else(|| {
            let earlier = self.legal(state).moves.iter().take_while(|&&other| other != mv);
            let action = listed.len() + earlier.filter(|other| !listed.contains_key(other)).count();
            if action >= *actions {
                with_python(|py| self.ask_adapter(py, "refuse_unlisted_move", (&state.value, mv)).map(drop));
            }
            action
        })
    }

    fn outcomes(&self) -> Option<Vec<Payoffs>> {
        Some(self.all_outcomes())
    }

    fn recipe(&self) -> &'static str {
        if self.has_chance || self.seats() > 2 {
            include_str!("recipe-with-chance.toml")
        } else {
            include_str!("recipe.toml")
        }
    }
}
