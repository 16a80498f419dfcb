//! Playing a record's moves by a game's rules.

use plyforge_core::{InputError, MOST_MOVES, Notation, Position, Result, Turn, quoted};

use crate::{Annotations, Line, Mark, Node, Place, Record};

/// What annotators write in a variation that is no slip: null moves and results.
const NO_SLIPS: [&str; 12] =
    ["--", "-", "Z0", "0000", "*", "1-0", "0-1", "1/2-1/2", "½-½", "2-0", "0-2", "1-1"];

/// Plays one move, after any forced pass that was left out. It says whether the move went past a draw by rule.
#[inline]
fn play_name<G: Notation>(position: &mut Position<G>, name: &str) -> Result<bool> {
    // The usual cases are settled here without the work of explaining why a move is illegal.
    if position.moves().len() + 1 < MOST_MOVES && matches!(position.turn(), Turn::Seat(_)) {
        let (game, state) = (position.game(), position.state());
        let only = (game.count_moves(state) == 1).then(|| game.legal_moves(state)[0]);
        let left_out = only.filter(|&mv| game.is_pass(mv) && game.write_move(state, mv) != name);
        left_out.into_iter().for_each(|pass| position.play(pass));
        if (left_out.is_none() || matches!(position.turn(), Turn::Seat(_)))
            && let Ok(mv) = position.game().read_move(position.state(), name)
        {
            position.play(mv);
            return Ok(false);
        }
        left_out.into_iter().for_each(|_| _ = position.undo());
    }
    position.play_on(name)
}

/// A word without the `!` and `?` after it, unless they are part of a legal move's name.
#[inline]
fn split_strength<'a, G: Notation>(position: &Position<G>, word: &'a str) -> (&'a str, Option<Mark>) {
    if !matches!(word.as_bytes(), [.., b'!' | b'?']) {
        return (word, None);
    }
    let name = word.trim_end_matches(['!', '?']);
    let is_named = |&mv: &G::Move| position.game().write_move(position.state(), mv) == word;
    if position.moves_past_draws().iter().any(is_named) {
        return (word, None);
    }
    (name, Mark::parse(&word[name.len()..]))
}

/// Plays a record's main line as far as it is legal. If that goes past a draw by rule, as people's games do
/// who leave it unclaimed, it says where.
pub(crate) fn play_main_line<G: Notation>(
    position: &mut Position<G>,
    record: &Record,
) -> Result<Option<String>> {
    let (mut past_draw, mut count) = (None, 0);
    for node in &record.moves.moves {
        let words = position.game().split_moves(&node.text);
        // The few more are for the passes that were left out.
        position.reserve((words.len() + 8).min(MOST_MOVES));
        for word in words {
            let (name, _) = split_strength(position, word);
            if name.is_empty() {
                continue;
            }
            count += 1;
            let place = || match (record.places.get(count - 1), &node.place) {
                (Some(place), _) => place.clone(),
                (_, Place { line, number: Some(number), .. }) => format!("line {line}, move {number}"),
                (_, Place { line, .. }) => match (*line).max(record.line) {
                    0 => format!("move {count}"),
                    line => format!("move {count} (line {line})"),
                },
            };
            if play_name(position, name).map_err(|error| error.at(place()))? {
                past_draw.get_or_insert_with(place);
            }
        }
    }
    Ok(past_draw)
}

/// The tree of a game whose main line has been played, with a node for each legal move, and a warning if a
/// variation has a move that cannot be played.
pub(crate) fn check<G: Notation>(played: &Position<G>, written: Line) -> (Line, Option<String>) {
    if !written.is_annotated() && !written.moves.iter().any(|node| node.text.contains(['!', '?'])) {
        return (Line::of(played.move_names()), None);
    }
    let position = Position::from_state(played.game().clone(), played.states()[0].clone());
    let mut checker = Checker { position, warning: None };
    (checker.line(written, false), checker.warning)
}

struct Checker<G: Notation> {
    position: Position<G>,
    warning: Option<String>,
}

impl<G: Notation> Checker<G> {
    /// Leaves the position as it was. A main line ends at an illegal move, and a variation goes on as mere text.
    fn line(&mut self, written: Line, is_variation: bool) -> Line {
        let plies = self.position.moves().len();
        let mut line =
            Line { before: self.annotations(written.before), moves: Vec::new(), after: written.after };
        let mut nodes = written.moves.into_iter();
        while let Some(mut node) = nodes.next() {
            let length = line.moves.len();
            let played = if node.is_unplayable && is_variation {
                Err(None)
            } else {
                self.play(&node.text, &mut line).map_err(Some)
            };
            let annotations = std::mem::take(&mut node.annotations);
            match played {
                Ok(()) => {
                    let last = if line.moves.is_empty() { None } else { self.position.undo() };
                    line.last_annotations().append(self.annotations(annotations));
                    last.into_iter().for_each(|mv| self.position.play_recorded(mv));
                }
                Err(_) if !is_variation => break,
                Err(error) => {
                    error.into_iter().for_each(|error| self.warn(&node, &error));
                    line.moves.truncate(length);
                    self.undo_to(plies + length);
                    line.moves.push(Node { annotations: self.annotations(annotations), ..unplayable(node) });
                    line.moves.extend(nodes.by_ref().map(unplayable));
                }
            }
        }
        self.undo_to(plies);
        line
    }

    fn undo_to(&mut self, plies: usize) {
        while self.position.moves().len() > plies {
            self.position.undo();
        }
    }

    fn annotations(&mut self, mut annotations: Annotations) -> Annotations {
        for variation in &mut annotations.variations {
            *variation = self.line(std::mem::take(variation), true);
        }
        annotations
    }

    /// Plays the moves of a text, and adds them to the line.
    fn play(&mut self, text: &str, line: &mut Line) -> Result<()> {
        for word in self.position.game().split_moves(text) {
            let (plies, (name, mark)) = (self.position.moves().len(), split_strength(&self.position, word));
            let played = if name.is_empty() { Ok(false) } else { play_name(&mut self.position, name) };
            let new = self.position.states()[plies..].iter().zip(&self.position.moves()[plies..]);
            line.moves.extend(new.map(|(state, &mv)| Node::new(self.position.game().write_move(state, mv))));
            played?;
            line.last_annotations().marks.extend(mark);
        }
        Ok(())
    }

    fn warn(&mut self, node: &Node, error: &InputError) {
        if self.warning.is_none() && !NO_SLIPS.contains(&node.text.as_str()) {
            let cause = error.to_string();
            let cause = cause.split(" (legal: ").next().unwrap_or_default();
            let place =
                if node.place.line > 0 { format!("line {}: ", node.place.line) } else { String::new() };
            self.warning =
                Some(format!("{place}a variation is kept as text from {} on: {cause}", quoted(&node.text)));
        }
    }
}

/// A move and all its variations as they were written.
fn unplayable(node: Node) -> Node {
    let Node { text, mut annotations, place, .. } = node;
    for variation in &mut annotations.variations {
        variation.moves = std::mem::take(&mut variation.moves).into_iter().map(unplayable).collect();
        variation.before =
            unplayable(Node { annotations: std::mem::take(&mut variation.before), ..Node::default() })
                .annotations;
    }
    let text = if place.written.is_empty() { text } else { place.written };
    Node { text, annotations, is_unplayable: true, place: Place::default() }
}

/// A checked tree that begins in `state`, with each move in the notation that `write` gives.
pub fn respelled<G: Notation>(
    game: &G,
    state: &G::State,
    line: &Line,
    write: impl Fn(&G::State, G::Move) -> String,
) -> Result<Line> {
    let mut line = line.clone();
    respell(game, state.clone(), &mut line, &write).map(|()| line)
}

fn respell<G: Notation>(
    game: &G,
    mut state: G::State,
    line: &mut Line,
    write: &impl Fn(&G::State, G::Move) -> String,
) -> Result<()> {
    let each = |state: &G::State, annotations: &mut Annotations| {
        annotations
            .variations
            .iter_mut()
            .try_for_each(|variation| respell(game, state.clone(), variation, write))
    };
    each(&state, &mut line.before)?;
    for node in &mut line.moves {
        each(&state, &mut node.annotations)?;
        if node.is_unplayable {
            break;
        }
        let mv = game.read_move(&state, &node.text)?;
        node.text = write(&state, mv);
        state = game.play(&state, mv);
    }
    Ok(())
}
