//! Nim, defined outside plyforge: take any number from one heap; whoever takes the last wins.

use std::process::ExitCode;

use plyforge::{
    About, BoardView, Encoding, Game, Hints, InputError, Inputs, Match, Notation, Payoffs, Piece, Playable,
    Plugin, Position, Request, Seat, Tint, Turn,
};

/// No heap is larger.
const MOST: usize = 7;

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
            Ok(&[a, b, c, seat @ 0..2]) if usize::from(a.max(b).max(c)) <= MOST => {
                Ok(([a, b, c], Seat::new(seat.into())))
            }
            _ => Err(InputError::new("expected three heaps of up to 7 and a seat, such as 3 4 5 0")),
        }
    }

    fn spec(&self) -> String {
        "nim".to_owned()
    }

    /// A column for each heap. On the page, a click on the square `a2` makes the move of that name.
    fn view(&self, (heaps, _): &Self::State) -> Option<BoardView> {
        let stone = Piece::new(Seat::FIRST, 'o', Tint::Red);
        Some(BoardView::grid(MOST, 3, |row, heap| (row < heaps[heap].into()).then_some(stone)))
    }
}

impl Hints for Nim {}

impl Playable for Nim {
    fn encoding(&self) -> Option<&dyn Encoding<Nim>> {
        Some(self)
    }
}

/// For training: an input for each size of each heap, and an action for each move.
impl Encoding for Nim {
    fn inputs(&self) -> usize {
        3 * (MOST + 1)
    }

    fn encode(&self, (heaps, _): &<Nim as Game>::State, inputs: &mut Inputs) {
        (0..3).for_each(|heap| inputs.set(3 * usize::from(heaps[heap]) + heap, 1.0));
    }

    fn actions(&self) -> usize {
        3 * MOST
    }

    fn action(&self, _: &<Nim as Game>::State, (heap, take): (usize, u8)) -> usize {
        3 * usize::from(take - 1) + heap
    }
}

/// With arguments, this program is the `plyforge` command with one more game. Without any, it uses the library.
fn main() -> Result<ExitCode, InputError> {
    if std::env::args_os().len() > 1 {
        let about = About {
            title: "Nim",
            position: "three heaps and a seat: 3 4 5 0; a move is a2",
            ..About::named("nim")
        };
        plyforge::register(about, |_| Ok(Plugin::new(Nim).into()))?;
        return Ok(plyforge::run_command());
    }
    let position = Position::new(Nim);
    for spec in ["minimax:depth=12", "alphabeta:plain=yes,depth=12", "alphabeta", "mcts", "best"] {
        let analysis = plyforge::player(&Nim, spec)?.choose(&position, &Request::default())?;
        println!("{spec}: {}, {} nodes", Nim.write_move(position.state(), analysis.best), analysis.nodes);
    }
    println!("exact value: {:?}", plyforge::solve(&position)?.score());
    let standings = Match::new(Nim).player("best")?.player("random")?.run()?;
    println!("best scores {} against random", standings.players[0].score);
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests;
