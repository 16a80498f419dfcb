//! Strategies that are a list of priorities. Each narrows the moves that the one before left, if any
//! move meets it; one of those that remain is chosen at random.

use arrayvec::ArrayVec;
use plyforge_core::{Game, InputError, Position, Result, Rng, Spec, bail};
use plyforge_search::{Analysis, Player, Request, chooser};

use crate::rules::{TRACK, rotate};
use crate::{Kimble, Move, State};

/// The strategy that takes any list, and the named ones with theirs. `random` is every game's.
pub(crate) const PLAYERS: &[(&str, &str)] = &[
    ("priorities", "order= any of capture, rescue, enter, enter2, safe, far, lead and random, joined by +"),
    ("capture", "capture+random"),
    ("runner", "lead"),
    ("release", "enter+random"),
    ("defensive", "capture+far"),
    ("rescue", "capture+rescue+far"),
    ("cautious", "capture+safe+far"),
    ("guarded", "capture+rescue+safe+far"),
    ("guarded2", "capture+rescue+enter2+safe+far"),
    ("card", "capture+safe+enter2+lead"),
];

#[derive(Clone, Copy)]
enum Priority {
    Capture,
    Rescue,
    Enter,
    Enter2,
    Safe,
    Far,
    Lead,
    Random,
}

const NAMES: [(&str, Priority); 8] = [
    ("capture", Priority::Capture),
    ("rescue", Priority::Rescue),
    ("enter", Priority::Enter),
    ("enter2", Priority::Enter2),
    ("safe", Priority::Safe),
    ("far", Priority::Far),
    ("lead", Priority::Lead),
    ("random", Priority::Random),
];

pub(crate) struct Priorities {
    order: Vec<Priority>,
    rng: Rng,
}

impl Priorities {
    /// The strategy that a spec names, if it names one.
    pub(crate) fn read(spec: &mut Spec) -> Result<Option<Priorities>> {
        let order = match PLAYERS.iter().position(|known| known.0 == spec.name()) {
            None => return Ok(None),
            Some(0) if let Some(order) = spec.text("order") => order,
            Some(0) => bail!("priorities needs an order, such as order=capture+safe+far"),
            Some(preset) => PLAYERS[preset].1.to_owned(),
        };
        let priority = |name: &str| {
            let found = NAMES.iter().find(|known| known.0.eq_ignore_ascii_case(name.trim()));
            let unknown = || InputError::unknown("priority", name, NAMES.map(|known| known.0));
            found.map(|known| known.1).ok_or_else(unknown)
        };
        let order = order.split('+').map(priority).collect::<Result<_, _>>()?;
        Ok(Some(Priorities { order, rng: Rng::new(0) }))
    }

    fn pick(&mut self, game: &Kimble, state: &State) -> Move {
        let mut moves = ArrayVec::<Move, 4>::new();
        game.moves(state, |mv| moves.push(mv));
        if let [only] = moves[..] {
            return only;
        }
        let opponents = game.opponents(state, state.seat.index());
        let threatened = (1..=6).fold(0, |squares, steps| squares | rotate(opponents, steps));
        for &priority in &self.order {
            let merits: ArrayVec<u64, 4> =
                moves.iter().map(|&mv| merit(priority, game, state, mv, threatened, &mut self.rng)).collect();
            let (best, mut merits) = (merits.iter().copied().max(), merits.into_iter());
            moves.retain(|_| merits.next() == best);
            if let [only] = moves[..] {
                return only;
            }
        }
        moves[self.rng.below(moves.len())]
    }
}

/// How well a move meets a priority: 0 if it does not. A piece that steps on a mine lands in its base.
fn merit(priority: Priority, game: &Kimble, state: &State, mv: Move, threatened: u32, rng: &mut Rng) -> u64 {
    let landing = mv.destination(state.face);
    let victim = || game.occupant(state, landing).map(|(_, square)| square);
    let survives = !(game.mine && victim() == Some(0));
    let is_safe = survives && threatened >> landing & 1 == 0;
    let from = if let Move::From(square) = mv { Some(square) } else { None };
    let on_track = || (state.pieces[state.seat.index()] & TRACK).count_ones();
    match priority {
        Priority::Capture => u64::from(survives) * victim().map_or(0, |square| u64::from(square) + 1),
        Priority::Rescue => u64::from(is_safe && from.is_some_and(|square| threatened >> square & 1 == 1)),
        Priority::Enter => u64::from(from.is_none()),
        Priority::Enter2 => u64::from(from.is_none() && is_safe && on_track() < 2),
        Priority::Safe => u64::from(is_safe),
        Priority::Far => u64::from(survives) * (u64::from(landing) + 1),
        Priority::Lead => from.map_or(0, |square| u64::from(square) + 1),
        Priority::Random => rng.bits(),
    }
}

impl Player<Kimble> for Priorities {
    fn choose(&mut self, position: &Position<Kimble>, _: &Request) -> Result<Analysis<Move>> {
        chooser(position)?;
        Ok(Analysis::of(self.pick(position.game(), position.state())))
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Notation;

    use super::*;
    use crate::tests::USUAL;

    #[test]
    fn each_priority_narrows_the_moves_if_any_meets_it() {
        for (order, position, expected) in [
            ("capture+far", "2,9,20/4,25/-/- red rolled=2", "2-4"),
            ("capture+far", "2,9,20/-/-/- red rolled=2", "20-22"),
            ("rescue+far", "3,20/22/-/- red rolled=5", "3-8"),
            ("rescue+far", "3,20/22/-/- red rolled=4", "20-24"),
            ("safe+far", "3,20/12/-/- red rolled=4", "3-7"),
            ("enter+far", "3,20/-/-/- red rolled=6", "enter"),
            ("enter2+far", "3,20/-/-/- red rolled=6", "20-26"),
            ("enter2+far", "3,30/-/-/- red rolled=6", "enter"),
            ("enter2+lead", "3,30/20/-/- red rolled=6", "3-9"),
        ] {
            let mut player =
                Priorities::read(&mut Spec::parse(&format!("priorities:order={order}")).unwrap())
                    .unwrap()
                    .unwrap();
            let state = USUAL.read_position(position).unwrap();
            assert_eq!(USUAL.write_move(&state, player.pick(&USUAL, &state)), expected, "{order} {position}");
        }
    }
}
