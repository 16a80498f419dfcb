//! Proofs of wins, losses and draws inside the Monte Carlo tree (Winands, Björnsson and Saito,
//! "Monte-Carlo Tree Search Solver", 2008).

use plyforge_core::{Game, MAX_SEATS, Payoffs, Seat, Turn};

use super::node::{Node, Proof};
use crate::{Meter, Stopped};

/// The payoffs of a win that could not be bettered, the only kind that proves a move best.
#[inline]
pub(super) fn full_win(winner: Seat, seats: usize, largest_payoff: f64) -> Payoffs {
    let mut payoffs = [-largest_payoff; MAX_SEATS];
    payoffs[winner.index()] = largest_payoff;
    Payoffs::new(&payoffs[..seats])
}

fn of_ending(payoffs: &Payoffs, largest_payoff: f64) -> Proof {
    let values = payoffs.as_slice();
    match values.iter().position(|&payoff| payoff == largest_payoff) {
        Some(winner)
            if payoffs.winner().is_some() && (values.len() > 2 || values[1 - winner] == -largest_payoff) =>
        {
            Proof::win(Seat::new(winner), 0)
        }
        _ if values.iter().all(|&payoff| payoff == 0.0) => Proof::DRAW,
        _ => Proof::NONE,
    }
}

/// Proves the children that end the game, and says whether there were any.
#[inline]
pub(super) fn mark_endings<G: Game>(
    game: &G,
    state: &G::State,
    largest_payoff: f64,
    children: &mut [Node<G::Move>],
) -> bool {
    let mut any = false;
    for child in children {
        if let Turn::Over(payoffs) = game.turn(&game.play(state, child.mv)) {
            child.proof = of_ending(&payoffs, largest_payoff);
            any = true;
        }
    }
    any
}

/// What the children prove about their parent, where `mover` chooses (`None` is chance). One
/// winning move is a win; anything else needs every move proven.
pub(super) fn from_children<M>(mover: Option<Seat>, children: &[Node<M>]) -> Proof {
    let wins = || children.iter().filter_map(|child| child.proof.winner());
    if let Some((seat, plies)) = wins().filter(|&(winner, _)| Some(winner) == mover).min_by_key(|win| win.1) {
        return Proof::win(seat, plies + 1);
    }
    if children.iter().any(|child| child.proof == Proof::NONE) {
        return Proof::NONE;
    }
    let draws = children.iter().filter(|child| child.proof == Proof::DRAW).count();
    if draws == children.len() || draws > 0 && mover.is_some() {
        return Proof::DRAW;
    }
    match wins().max_by_key(|win| win.1) {
        Some((seat, plies)) if draws == 0 && wins().all(|win| win.0 == seat) => Proof::win(seat, plies + 1),
        _ => Proof::NONE,
    }
}

/// A move that wins in fewer than `plies` moves, and in how few. The first proof that the tree
/// finds need not be the shortest, so what is left of the budget goes to a search for that.
pub(super) fn faster_win<G: Game>(
    game: &G,
    state: &G::State,
    largest_payoff: f64,
    plies: u32,
    meter: &mut Meter,
) -> Option<(G::Move, u32)> {
    let goal = (game.viewpoint(state), largest_payoff);
    for within in 1..plies {
        for mv in game.legal_moves(state) {
            if wins_within(game, &game.play(state, mv), goal, within - 1, meter).ok()? {
                return Some((mv, within));
            }
        }
    }
    None
}

fn wins_within<G: Game>(
    game: &G,
    state: &G::State,
    goal: (Seat, f64),
    plies: u32,
    meter: &mut Meter,
) -> Result<bool, Stopped> {
    meter.tick()?;
    let heros_turn = match game.turn(state) {
        Turn::Over(payoffs) => return Ok(of_ending(&payoffs, goal.1) == Proof::win(goal.0, 0)),
        _ if plies == 0 => return Ok(false),
        turn => turn == Turn::Seat(goal.0),
    };
    for mv in game.legal_moves(state) {
        if wins_within(game, &game.play(state, mv), goal, plies - 1, meter)? == heros_turn {
            return Ok(heros_turn);
        }
    }
    Ok(!heros_turn)
}
