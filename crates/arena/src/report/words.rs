//! What the standings mean, in sentences.

use itertools::{Itertools, chain};

use crate::Standings;
use crate::ratings::{Difference, Test, only_repeats};

/// There is a warning if a smaller share of the games than this is distinct.
const ENOUGH_DISTINCT: f64 = 0.8;

/// A sentence for each run of neighbours in the ranking that are too close to call.
pub fn too_close(pairs: &[(String, String)]) -> Vec<String> {
    let sentence = |run: &[(String, String)]| match run {
        [(a, b)] => format!("{a} and {b} cannot be told apart by these games."),
        _ => {
            let names = chain!([&run[0].0], run.iter().map(|pair| &pair.1)).join("; ");
            format!("Neighbours among these cannot be told apart by these games: {names}.")
        }
    };
    pairs.chunk_by(|a, b| a.1 == b.0).map(sentence).collect()
}

/// The totals, the difference between two players, the sequential test, and what is too close to call.
pub fn conclusions(standings: &Standings) -> Vec<String> {
    let Standings { games, distinct_games, mean_length, seconds, seed, players, .. } = standings;
    let about = if standings.distinct_games_exact { "" } else { "about " };
    let mut lines = vec![format!(
        "{games} games, {about}{distinct_games} distinct, of {mean_length:.1} turns on average; {seconds:.2} s; seed {seed}."
    )];
    let (wins, draws) = (standings.adjudicated_wins, standings.adjudicated_draws);
    if wins + draws > 0 {
        lines.push(format!("Adjudication ended {} of them: {wins} won and {draws} drawn.", wins + draws));
    }
    if let (Some(Difference { difference, low, high, pairs }), [first, second]) =
        (standings.elo, &players[..])
    {
        let (first, second) = (&first.name, &second.name);
        let count: u64 = pairs.iter().sum();
        lines.push(format!("{first} is {difference:+.1} Elo against {second} (95%: {low:+.1} to {high:+.1}), from {count} pairs of games."));
    }
    if let Some(Test { elo0, elo1, llr, lower, upper, accepted }) = standings.sprt {
        let name = &players[0].name;
        let verdict = match accepted {
            Some("H1") => format!("H1 is accepted: {name} is nearer {elo1:+} Elo than {elo0:+}, or above"),
            Some(_) => format!("H0 is accepted: {name} is nearer {elo0:+} Elo than {elo1:+}, or below"),
            None if only_repeats(*games, *distinct_games) => "no verdict, as the games only repeat".into(),
            None => "not decided yet".to_owned(),
        };
        lines.push(format!("Sequential test: {verdict} (LLR {llr:.2}, bounds {lower:.2} and {upper:.2})."));
    }
    lines.extend(too_close(&standings.too_close));
    if !standings.skipped.is_empty() {
        lines.push(format!("Did not start, and played no games: {}.", standings.skipped.join("; ")));
    }
    lines
}

/// Why the standings may mislead.
pub fn warnings(standings: &Standings) -> Vec<String> {
    let Standings { games, distinct_games, .. } = *standings;
    let repeats = ((distinct_games as f64) < ENOUGH_DISTINCT * games as f64).then(|| {
        format!("only {distinct_games} of the {games} games differ, and a repeat adds nothing to the ratings; more openings or --random-plies vary them")
    });
    let idle = standings.players.iter().filter(|player| player.games == 0 && games > 0);
    let idle = idle.map(|player| format!("{} has no games, so its rating means nothing", player.name));
    chain!(repeats, idle).collect()
}
