//! Learning from a teacher's expected payoffs. The learner plays, so it is taught in the positions that it meets.

use plyforge_core::{Payoffs, Result, Seat, Turn, ensure, input_error};
use plyforge_search::net::{NetworkEvaluator, OutcomeProbabilities};
use plyforge_search::{AnyPlayer, AnyPosition, Playable, Request, Unit, Watch};

/// The state after each of a position's moves, unless the game is then over, with what should be predicted of it.
pub(super) fn targets<G: Playable>(
    evaluator: &NetworkEvaluator<G>,
    teacher: &mut AnyPlayer,
    position: &AnyPosition,
    watch: &Watch,
) -> Result<Vec<(G::State, OutcomeProbabilities)>> {
    let (game, state) = (&evaluator.game, position.typed::<G>()?.state());
    ensure!(
        game.seats() == 2 && !game.counts_points() && Unit::of(game) == Unit::Payoff,
        "td takes a teacher only in a game of chance for two, in which every win counts the same"
    );
    let mut request = Request::watched(watch);
    request.all_moves = true;
    let analysis = teacher.choose(position, &request)?;
    let ending = |winner: Seat| evaluator.ending(Payoffs::win(winner, 2));
    let [won, lost] = [game.viewpoint(state), game.viewpoint(state).opponent()].map(ending);
    let mut targets = Vec::new();
    for mv in game.legal_moves(state).into_iter().filter(|_| !watch.is_stopped()) {
        let (name, after) = (game.write_move(state, mv), game.play(state, mv));
        let verdict = analysis.moves.iter().find(|row| row.mv == name).and_then(|row| row.verdict);
        let payoff = verdict.ok_or_else(|| input_error!("the teacher gives no score to learn from"))?.score;
        let chance = (1.0 + payoff.clamp(-1.0, 1.0) as f32) / 2.0;
        if !matches!(game.turn(&after), Turn::Over(_)) {
            targets.push((after, won * chance + lost * (1.0 - chance)));
        }
    }
    Ok(targets)
}
