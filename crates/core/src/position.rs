//! A state together with the moves that led to it.

use crate::{Game, Moves, Notation, Payoffs, Result, Rng, Turn, ensure, input_error, quoted, write_line};

/// No game that is read from text is longer.
pub const MOST_MOVES: usize = 20_000;

/// A game in progress: its rules, the state it began in and the moves since.
///
/// ```
/// # use plyforge_core::{Position, Turn, toys::Ring};
/// let mut position = Position::new(Ring);
/// position.play_text("step step")?;
/// assert_eq!(position.move_names(), ["step", "step"]);
/// assert!(matches!(position.turn(), Turn::Seat(_)));
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Debug)]
pub struct Position<G: Game> {
    game: G,
    /// One more than there are moves.
    states: Vec<G::State>,
    moves: Vec<G::Move>,
}

/// A copy is mostly made to be played in, so it has room for another move.
impl<G: Game> Clone for Position<G> {
    fn clone(&self) -> Position<G> {
        fn roomy<T: Clone>(items: &[T]) -> Vec<T> {
            let mut copy = Vec::with_capacity(items.len() + 1);
            copy.extend_from_slice(items);
            copy
        }
        Position { game: self.game.clone(), states: roomy(&self.states), moves: roomy(&self.moves) }
    }
}

impl<G: Game> Position<G> {
    /// The start of a game.
    pub fn new(game: G) -> Position<G> {
        let start = game.start();
        Position::from_state(game, start)
    }

    /// A game that begins in this state.
    pub fn from_state(game: G, state: G::State) -> Position<G> {
        Position { game, states: vec![state], moves: Vec::new() }
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The present state.
    pub fn state(&self) -> &G::State {
        &self.states[self.moves.len()]
    }

    /// Every state so far, from the first to the present one.
    pub fn states(&self) -> &[G::State] {
        &self.states
    }

    /// The moves so far.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// What happens next. Unlike [`Game::turn`], this sees draws by repetition.
    pub fn turn(&self) -> Turn {
        match self.game.repetition_limit() {
            Some(limit) if self.occurrences(self.state()) >= limit => {
                Turn::Over(Payoffs::draw(self.game.seats()))
            }
            _ => self.game.turn(self.state()),
        }
    }

    /// The states that can occur again, up to the present one.
    #[doc(hidden)]
    pub fn recent_states(&self) -> &[G::State] {
        &self.states[self.moves.len().saturating_sub(self.game.reversible_moves(self.state()))..]
    }

    /// Whether one more occurrence of this state would draw the game.
    #[doc(hidden)]
    pub fn would_draw(&self, state: &G::State) -> bool {
        self.game.repetition_limit().is_some_and(|limit| self.occurrences(state) + 1 >= limit)
    }

    fn occurrences(&self, state: &G::State) -> usize {
        self.recent_states().iter().filter(|recent| self.game.is_same_position(recent, state)).count()
    }

    /// The legal moves: none if the game is over.
    pub fn legal_moves(&self) -> Moves<G::Move> {
        match self.turn() {
            Turn::Over(_) => Moves::new(),
            _ => self.game.legal_moves(self.state()),
        }
    }

    /// The moves that there would be but for draws by rule, which people may leave unclaimed.
    #[doc(hidden)]
    pub fn moves_past_draws(&self) -> Moves<G::Move> {
        match self.game.turn(self.state()) {
            Turn::Over(_) if !self.game.can_play_on(self.state()) => Moves::new(),
            _ => self.game.legal_moves(self.state()),
        }
    }

    /// Plays a move, which must be one of the legal ones.
    #[inline]
    pub fn play(&mut self, mv: G::Move) {
        debug_assert!(self.moves_past_draws().contains(&mv), "{mv:?} is not legal");
        self.play_recorded(mv);
    }

    /// Plays a move of a record, which may be one that [`Notation::read_irregular_move`] gave.
    #[doc(hidden)]
    #[inline]
    pub fn play_recorded(&mut self, mv: G::Move) {
        self.states.push(self.game.play(self.state(), mv));
        self.moves.push(mv);
    }

    /// Makes room for so many more moves.
    #[doc(hidden)]
    #[inline]
    pub fn reserve(&mut self, moves: usize) {
        self.states.reserve(moves);
        self.moves.reserve(moves);
    }

    /// Plays chance's moves for as long as it has the turn, and gives the turn that follows.
    #[doc(hidden)]
    #[inline]
    pub fn play_rolls(&mut self, rng: &mut Rng) -> Turn {
        loop {
            match self.turn() {
                Turn::Chance => self.play(self.game.roll(self.state(), rng)),
                turn => return turn,
            }
        }
    }

    /// Plays up to `plies` random moves, none of which ends the game.
    #[doc(hidden)]
    pub fn play_randomly(&mut self, plies: usize, rng: &mut Rng) {
        for _ in 0..plies {
            let mut moves = self.legal_moves();
            moves.retain(|&mut mv| {
                !matches!(self.game.turn(&self.game.play(self.state(), mv)), Turn::Over(_))
            });
            if moves.is_empty() {
                return;
            }
            self.play(moves[rng.below(moves.len())]);
        }
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<G::Move> {
        let mv = self.moves.pop()?;
        self.states.pop();
        Some(mv)
    }
}

impl<G: Notation> Position<G> {
    /// Reads a position, given as a state or, where the game allows it, as moves from the start.
    pub fn parse(game: G, text: &str) -> Result<Position<G>> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if game.is_move_list(text) {
            let mut position = Position::new(game);
            position.play_text(text)?;
            return Ok(position);
        }
        let state = game.read_position(text)?;
        Ok(Position::from_state(game, state))
    }

    /// Plays a list of moves, in which forced passes may be left out. On an error none is played.
    pub fn play_text(&mut self, text: &str) -> Result<()> {
        let before = self.moves.len();
        let words = self.game.split_moves(text);
        for (index, word) in words.iter().enumerate() {
            if let Err(error) = self.play_word(word) {
                self.moves.truncate(before);
                self.states.truncate(before + 1);
                return Err(if words.len() > 1 { error.at(format!("move {}", index + 1)) } else { error });
            }
        }
        Ok(())
    }

    /// Plays one move of a record, even past a draw by rule, and says whether it went past one.
    #[doc(hidden)]
    pub fn play_on(&mut self, word: &str) -> Result<bool> {
        if matches!(self.turn(), Turn::Over(_)) && !self.moves_past_draws().is_empty() {
            self.check_length()?;
            self.play(self.game.read_move(self.state(), word)?);
            return Ok(true);
        }
        match self.game.read_irregular_move(self.state(), self.moves.last().copied(), word) {
            Some(mv) => self.check_length().map(|()| self.play_recorded(mv))?,
            None => self.play_word(word)?,
        }
        Ok(false)
    }

    fn check_length(&self) -> Result<()> {
        match self.moves.len() < MOST_MOVES {
            true => Ok(()),
            false => Err(input_error!("a game has at most {MOST_MOVES} moves")),
        }
    }

    fn play_word(&mut self, word: &str) -> Result<()> {
        self.check_length()?;
        let mut passes = 0;
        loop {
            let legal = self.legal_moves();
            ensure!(!legal.is_empty(), "{} cannot be played: the game is over", quoted(word));
            match self.game.read_move(self.state(), word) {
                Ok(mv) => {
                    self.play(mv);
                    return Ok(());
                }
                Err(_) if self.game.is_pass(legal[0]) && passes < self.game.seats() => self.play(legal[0]),
                Err(error) => {
                    let is_left_out =
                        |&mv: &G::Move| self.game.read_move(&self.game.play(self.state(), mv), word).is_ok();
                    self.play(self.game.implied_move(self.state()).filter(is_left_out).ok_or(error)?);
                }
            }
            passes += 1;
        }
    }

    /// The names of the moves so far.
    pub fn move_names(&self) -> Vec<String> {
        write_line(&self.game, &self.states[0], &self.moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::Ring;

    #[test]
    fn the_third_occurrence_of_a_state_is_a_draw() {
        let mut position = Position::new(Ring);
        position.play_text("wait wait wait").unwrap();
        assert!(matches!(position.turn(), Turn::Seat(_)));
        position.play_text("wait").unwrap();
        assert_eq!(position.turn(), Turn::Over(Payoffs::draw(2)));
    }

    #[test]
    fn a_list_with_a_bad_move_plays_none_and_says_which() {
        let mut position = Position::new(Ring);
        let error = position.play_text("step, jump").unwrap_err().to_string();
        assert!(error.starts_with("move 2: 'jump' is not a legal move"), "{error}");
        assert!(position.moves().is_empty());
    }
}
