//! Proofs of wins, losses and draws inside the Monte Carlo tree (Winands, Björnsson and Saito,
//! "Monte-Carlo Tree Search Solver", 2008).

use plyforge_core::{Game, MAX_SEATS, Payoffs, Position, Seat, Turn};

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

/// The line of a win in fewer than `plies` moves. The first proof that the tree finds need not be
/// the shortest, so what is left of the budget goes to a search for that.
pub(super) fn faster_win<G: Game>(
    position: &Position<G>,
    largest_payoff: f64,
    plies: u32,
    meter: &mut Meter,
) -> Option<Vec<G::Move>> {
    let goal = (position.game().viewpoint(position.state()), largest_payoff);
    for within in 1..plies {
        if let Some(mut line) = win_within(position, position.state(), goal, within, meter).ok()? {
            line.reverse();
            return Some(line);
        }
    }
    None
}

/// The line of a forced win, last move first, in which the other side holds out longest.
fn win_within<G: Game>(
    root: &Position<G>,
    state: &G::State,
    goal: (Seat, f64),
    plies: u32,
    meter: &mut Meter,
) -> Result<Option<Vec<G::Move>>, Stopped> {
    meter.tick()?;
    let game = root.game();
    let heros_turn = match game.turn(state) {
        Turn::Over(payoffs) => {
            return Ok((of_ending(&payoffs, goal.1) == Proof::win(goal.0, 0)).then(Vec::new));
        }
        _ if plies == 0 => return Ok(None),
        turn => turn == Turn::Seat(goal.0),
    };
    let mut longest: Option<Vec<G::Move>> = None;
    for mv in game.legal_moves(state) {
        let child = game.play(state, mv);
        let win =
            if root.would_draw(&child) { None } else { win_within(root, &child, goal, plies - 1, meter)? };
        match win {
            Some(mut line) => {
                line.push(mv);
                if heros_turn {
                    return Ok(Some(line));
                }
                if longest.as_ref().is_none_or(|longest| longest.len() < line.len()) {
                    longest = Some(line);
                }
            }
            None if heros_turn => {}
            None => return Ok(None),
        }
    }
    Ok(longest)
}
