//! A board for the page, which knows no rules: where things stand, and what to point at to make a move.

use plyforge_core::{BoardView, Piece, Seat, Tint};
use serde::{Serialize, Serializer};
use serde_json::json;

/// The spots that are picked, in order, to make a move.
pub type Way = Vec<usize>;

/// A place for pieces. Its position is in squares, from the top left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spot {
    /// What it is called. One without a name is only scenery.
    pub name: String,
    /// Its centre or, where pieces are stacked, that of the first.
    pub at: [f64; 2],
    /// How it is drawn, such as `dark` or `point`.
    pub kind: &'static str,
    /// The number that is printed on it, if any.
    pub label: String,
    /// The colour of the side that it belongs to.
    pub tint: Option<Tint>,
}

/// A piece on a spot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Token {
    /// The spot's index.
    pub spot: usize,
    /// Whose it is.
    pub seat: Seat,
    /// What it is, such as `disc` or `king`.
    pub kind: String,
}

/// Everything that is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// Which of the page's drawings suits it. One that the page does not know is drawn as `grid`.
    pub look: &'static str,
    /// Its width and height, in squares.
    pub size: [f64; 2],
    /// The same in every position of a game, but for their labels, and for a doubling cube and its buttons.
    pub spots: Vec<Spot>,
    /// The pieces.
    pub tokens: Vec<Token>,
    /// The kinds of piece that a position can be set up with.
    pub kinds: &'static [&'static str],
    /// Each seat's colour.
    pub tints: Vec<Tint>,
    /// The labels of a grid's columns.
    pub columns: Vec<String>,
    /// The labels of its rows.
    pub rows: Vec<String>,
    /// The seat at the bottom, if the seats have sides of the board.
    pub near: Option<Seat>,
    /// Each die's face, and whether it has been played.
    pub dice: Vec<(u8, bool)>,
    /// A few words on how each seat stands, such as `12 discs`.
    pub tallies: Vec<String>,
    /// The spots to draw the eye to: a winning line, or a king in check.
    pub alerts: Vec<usize>,
}

impl Scene {
    /// A grid whose spots are the view's squares, row by row.
    pub fn of_view(look: &'static str, view: &BoardView, kind: impl Fn(Piece) -> String) -> Scene {
        let mut scene = Scene {
            look,
            size: [view.columns.len() as f64, view.rows.len() as f64],
            columns: view.columns.clone(),
            rows: view.rows.clone(),
            ..Scene::default()
        };
        for (row, squares) in view.squares.iter().enumerate() {
            for (column, piece) in squares.iter().enumerate() {
                let spot = scene.spots.len();
                scene.tokens.extend(piece.map(|piece| Token { spot, seat: piece.seat, kind: kind(piece) }));
                scene.spots.push(Spot {
                    name: view.square_name(row, column),
                    at: [column as f64 + 0.5, row as f64 + 0.5],
                    kind: ["light", "dark"][(row + column) % 2],
                    ..Spot::default()
                });
            }
        }
        scene
    }

    /// The way to make a move that is named after a spot, or whose name begins with those of two.
    pub fn way_of(&self, name: &str) -> Option<Way> {
        let named = || self.spots.iter().map(|spot| &spot.name[..]).enumerate().filter(|it| !it.1.is_empty());
        named().find(|spot| spot.1 == name).map(|spot| vec![spot.0]).or_else(|| {
            named().find_map(|(from, first)| {
                let rest = name.strip_prefix(first)?.trim_start_matches(['-', 'x']);
                let to = named().filter(|spot| rest.starts_with(spot.1)).max_by_key(|spot| spot.1.len());
                to.map(|to| vec![from, to.0])
            })
        })
    }

    /// How many pieces a seat has on the board.
    pub fn count(&self, seat: Seat) -> usize {
        self.tokens.iter().filter(|token| token.seat == seat).count()
    }

    /// Tallies each of two seats' pieces, under their name in the singular.
    pub fn tally_pieces(&mut self, noun: &str) {
        let tally = |count: usize| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        self.tallies = [Seat::FIRST, Seat::SECOND].map(|seat| tally(self.count(seat))).into();
    }

    /// Alerts to every straight line of so many pieces of one seat, on a grid.
    pub fn alert_to_lines(&mut self, length: i32) {
        let [columns, rows] = self.size.map(|side| side as i32);
        for (token, (across, down)) in
            self.tokens.iter().flat_map(|token| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|way| (token, way)))
        {
            let own = |step: i32| {
                let (column, row) =
                    (token.spot as i32 % columns + step * across, token.spot as i32 / columns + step * down);
                let spot = ((0..columns).contains(&column) && (0..rows).contains(&row))
                    .then(|| (row * columns + column) as usize)?;
                (Token::owner(&self.tokens, spot) == Some(token.seat)).then_some(spot)
            };
            self.alerts.extend((0..length).map(own).collect::<Option<Vec<_>>>().unwrap_or_default());
        }
    }
}

/// The form that the page and Python's drawing read.
impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spot = |Spot { name, at: [x, y], kind, label, tint }: &Spot| json!({ "name": name, "x": x, "y": y, "kind": kind, "label": label, "colour": tint });
        let die = |(face, played): &(u8, bool)| json!({ "face": face, "played": played });
        let scene = json!({
            "look": self.look,
            "width": self.size[0],
            "height": self.size[1],
            "spots": Vec::from_iter(self.spots.iter().map(spot)),
            "pieces": self.tokens,
            "kinds": self.kinds,
            "colours": self.tints,
            "columns": self.columns,
            "rows": self.rows,
            "near": self.near,
            "dice": Vec::from_iter(self.dice.iter().map(die)),
            "tallies": self.tallies,
            "alerts": self.alerts,
        });
        scene.serialize(serializer)
    }
}

impl Token {
    /// Whose piece is on a spot.
    pub fn owner(tokens: &[Token], spot: usize) -> Option<Seat> {
        tokens.iter().find(|token| token.spot == spot).map(|token| token.seat)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diagonal(rows: usize) -> Scene {
        let piece = |row, column| (row == column).then_some(Piece::new(Seat::FIRST, 'X', Tint::Red));
        Scene::of_view("grid", &BoardView::grid(rows, 3, piece), |piece| piece.letter.to_string())
    }

    #[test]
    fn a_move_is_made_on_the_spots_that_its_name_has() {
        let ways = ["b1", "a1-c1", "a1b10q", "pass"].map(|name| diagonal(10).way_of(name));
        assert_eq!(ways, [Some(vec![1]), Some(vec![0, 2]), Some(vec![0, 28]), None]);
    }

    #[test]
    fn only_a_whole_line_is_an_alert() {
        let [mut three, mut two] = [3, 2].map(diagonal);
        [&mut three, &mut two].into_iter().for_each(|scene| scene.alert_to_lines(3));
        assert_eq!((three.alerts, two.alerts), (vec![0, 4, 8], vec![]));
    }
}
