//! A move as somebody wrote it, and the moves that it can mean. Signs count for nothing, since
//! records have `x` on quiet moves and `-` on captures.

use smallvec::SmallVec;

use crate::route::Route;
use crate::state::{Move, State};
use crate::variant::Variant;
use crate::{route, squares};

const SIGNS: [char; 3] = ['-', 'x', ':'];

pub(crate) struct Written {
    /// A square or, as in `cd4`, a whole column.
    pub from: u64,
    /// The other squares, at least one.
    pub rest: Route,
}

impl Written {
    /// Reads `32-28`, `3228`, `4x27x38`, `c3:e5`, `c3d4` or `cd4`, or says what is wrong.
    pub fn read(variant: &Variant, text: &str) -> Result<Written, String> {
        let text = squares::plain(text);
        let mut names = SmallVec::<[&str; 4]>::new();
        for part in text.trim_end_matches(['!', '?', '*']).split(SIGNS) {
            let halves = (part.len() == 4 && part.bytes().all(|digit| digit.is_ascii_digit())).then_some(2);
            let letters =
                part.char_indices().skip(1).filter(|(_, letter)| letter.is_alphabetic()).map(|found| found.0);
            let mut start = 0;
            for end in halves.into_iter().chain(letters).chain([part.len()]) {
                names.push(&part[start..end]);
                start = end;
            }
        }
        let is_like_square = |name: &&str| name.ends_with(|digit: char| digit.is_ascii_digit());
        if names.len() < 2 || !names[1..].iter().all(is_like_square) {
            let example = if variant.is_algebraic { "c3-d4" } else { "32-28" };
            return Err(format!("a move is its first and last squares, as in {example}"));
        }
        let from = match names[0].parse().ok().and_then(squares::column) {
            Some(column) if column < variant.board.size => variant.board.columns[column],
            _ => squares::read(variant, names[0])?,
        };
        let rest = names[1..].iter().map(|name| squares::read(variant, name)).collect::<Result<_, _>>()?;
        Ok(Written { from, rest })
    }

    /// Those of `moves` that it can mean: the ones with just this route or, if there are none, with
    /// a route through these squares or, as Hub writes them, with these ends and captured pieces.
    pub fn meanings(&self, variant: &Variant, state: &State, moves: &[Move]) -> SmallVec<[Move; 2]> {
        let having = |fits: &dyn Fn(Move) -> bool| -> SmallVec<[Move; 2]> {
            moves.iter().copied().filter(|&mv| mv.from() & self.from != 0 && fits(mv)).collect()
        };
        let ends_there = |mv: Move| self.rest.last() == Some(&mv.to());
        let routed = |wanted: route::Filter| {
            having(&|mv| ends_there(mv) && route::find(variant, state, mv, wanted).is_some())
        };
        let mut found = routed(&|route| route[1..] == self.rest[..]);
        if found.is_empty() {
            found = routed(&|route| self.is_along(route));
        }
        if found.is_empty() && self.rest.len() > 1 {
            let taken = self.rest[1..].iter().fold(0, |all, square| all | square);
            found = having(&|mv| (mv.to(), mv.captured()) == (self.rest[0], taken));
        }
        found
    }

    /// Whether the route has these squares in this order.
    pub fn is_along(&self, route: &[u64]) -> bool {
        let mut landings = route[1..].iter();
        self.rest.iter().all(|square| landings.any(|landing| landing == square))
    }
}
