//! One game of a match.

use std::time::Instant;

use plyforge_core::{Hints, InputError, MAX_SEATS, Payoffs, Position, Rng, Seat, Turn};
use plyforge_search::{Player, Request};

/// Who sits where. In each game of a round, every player moves on by one seat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seating {
    pub shift: usize,
    pub seats: usize,
}

impl Seating {
    pub(crate) fn seat_of(self, player: usize) -> Seat {
        Seat::new((player + self.shift) % self.seats)
    }

    fn player_in(self, seat: Seat) -> usize {
        (seat.index() + self.seats - self.shift) % self.seats
    }
}

/// A game that was played to its end.
pub(crate) struct Finished<G: Hints> {
    pub position: Position<G>,
    pub seating: Seating,
    pub payoffs: Payoffs,
    /// By player, not by seat.
    pub think_seconds: [f64; MAX_SEATS],
}

/// Plays on from `position`. A game that the request's watch stops is no game, and gives `None`.
pub(crate) fn play<G: Hints>(
    mut position: Position<G>,
    players: &mut [Box<dyn Player<G>>],
    seating: Seating,
    mut rng: Rng,
    request: &Request,
) -> Result<Option<Finished<G>>, InputError> {
    players.iter_mut().for_each(|player| player.new_game(rng.bits()));
    let (mut think_seconds, mut since) = ([0.0; MAX_SEATS], Instant::now());
    while !request.watch.is_stopped() {
        let mv = match position.turn() {
            Turn::Over(payoffs) => return Ok(Some(Finished { position, seating, payoffs, think_seconds })),
            Turn::Chance => position.game().roll(position.state(), &mut rng),
            Turn::Seat(seat) => {
                let player = seating.player_in(seat);
                let mv = players[player].choose(&position, request)?.best;
                let now = Instant::now();
                think_seconds[player] += (now - std::mem::replace(&mut since, now)).as_secs_f64();
                if !position.legal_moves().contains(&mv) {
                    return Err(InputError::new(format!(
                        "player {} chose the illegal move {mv:?}",
                        player + 1
                    )));
                }
                mv
            }
        };
        position.play(mv);
    }
    Ok(None)
}
