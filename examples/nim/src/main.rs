//! Nim, defined outside plyforge: take any number from one heap; whoever takes the last wins.

use plyforge::{Game, Hints, InputError, Match, Notation, Payoffs, Playable, Position, Request, Seat, Turn};

#[derive(Clone)]
struct Nim;

impl Game for Nim {
    /// The heaps, and who is to move.
    type State = ([u8; 3], Seat);
    /// A heap, and how many to take from it.
    type Move = (usize, u8);

    fn start(&self) -> Self::State {
        ([3, 4, 5], Seat::FIRST)
    }

    fn turn(&self, &(heaps, seat): &Self::State) -> Turn {
        if heaps == [0; 3] { Turn::Over(Payoffs::win(seat.opponent(), 2)) } else { Turn::Seat(seat) }
    }

    fn moves(&self, &(heaps, _): &Self::State, visit: impl FnMut(Self::Move)) {
        (0..3).flat_map(|heap| (1..=heaps[heap]).map(move |take| (heap, take))).for_each(visit);
    }

    fn play(&self, &(mut heaps, seat): &Self::State, (heap, take): Self::Move) -> Self::State {
        heaps[heap] -= take;
        (heaps, seat.opponent())
    }
}

impl Notation for Nim {
    fn write_move(&self, _: &Self::State, (heap, take): Self::Move) -> String {
        format!("{}{take}", ["a", "b", "c"][heap])
    }

    fn write_position(&self, ([a, b, c], seat): &Self::State) -> String {
        format!("{a} {b} {c} {}", seat.index())
    }

    fn read_position(&self, text: &str) -> Result<Self::State, InputError> {
        match text.split_whitespace().map(str::parse).collect::<Result<Vec<u8>, _>>().as_deref() {
            Ok(&[a, b, c, seat @ 0..2]) => Ok(([a, b, c], Seat::new(seat.into()))),
            _ => Err(InputError::new("expected three heaps and a seat, such as 3 4 5 0")),
        }
    }
}

impl Hints for Nim {}
impl Playable for Nim {}

fn main() -> Result<(), InputError> {
    let position = Position::new(Nim);
    for spec in ["minimax:depth=12", "alphabeta:plain=yes,depth=12", "alphabeta", "mcts", "best"] {
        let analysis = plyforge::player(&Nim, spec)?.choose(&position, &Request::default())?;
        println!("{spec}: {}, {} nodes", Nim.write_move(position.state(), analysis.best), analysis.nodes);
    }
    println!("exact value: {:?}", plyforge::solve(&position)?.score());
    let standings = Match::new(Nim).player("best")?.player("random")?.run()?;
    println!("best scores {} against random", standings.players[0].score);
    Ok(())
}

#[cfg(test)]
mod tests;
