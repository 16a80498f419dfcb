//! What the standings mean, in sentences.

use crate::Standings;
use crate::ratings::{Difference, Test, only_repeats};

/// Repeats below this share of different games are worth a warning.
const ENOUGH_DISTINCT: f64 = 0.8;

/// A sentence for each run of neighbours in the ranking that are too close to call.
pub fn too_close(pairs: &[(String, String)]) -> Vec<String> {
    let sentence = |run: &[(String, String)]| match run {
        [(a, b)] => format!("{a} and {b} cannot be told apart by these games."),
        _ => {
            let names: Vec<&str> =
                [&run[0].0].into_iter().chain(run.iter().map(|pair| &pair.1)).map(String::as_str).collect();
            format!("Neighbours among these cannot be told apart by these games: {}.", names.join("; "))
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
    if let (Some(Difference { difference, low, high, pairs }), [first, second]) =
        (standings.elo, &players[..])
    {
        let (first, second, count) = (&first.name, &second.name, pairs.iter().sum::<u64>());
        lines.push(format!("{first} is {difference:+.1} Elo against {second} (95%: {low:+.1} to {high:+.1}), from {count} pairs of games."));
    }
    if let Some(Test { elo0, elo1, llr, lower, upper, accepted }) = standings.sprt {
        let verdict = match accepted {
            Some("H1") => {
                format!("H1 is accepted: {} is nearer {elo1:+} Elo than {elo0:+}, or above", players[0].name)
            }
            Some(_) => {
                format!("H0 is accepted: {} is nearer {elo0:+} Elo than {elo1:+}, or below", players[0].name)
            }
            None if only_repeats(*games, *distinct_games) => {
                "no verdict, as the games only repeat".to_owned()
            }
            None => "not decided yet".to_owned(),
        };
        lines.push(format!("Sequential test: {verdict} (LLR {llr:.2}, bounds {lower:.2} and {upper:.2})."));
    }
    lines.extend(too_close(&standings.too_close));
    lines
}

/// Why the standings may mislead.
pub fn warnings(standings: &Standings) -> Vec<String> {
    let Standings { games, distinct_games, .. } = *standings;
    let repeats = ((distinct_games as f64) < ENOUGH_DISTINCT * games as f64).then(|| {
        format!("only {distinct_games} of the {games} games differ, and a repeat adds nothing to the ratings; more openings or --random-plies vary them")
    });
    let idle = standings.players.iter().filter(|player| player.games == 0 && games > 0);
    repeats
        .into_iter()
        .chain(idle.map(|player| format!("{} has no games, so its rating means nothing", player.name)))
        .collect()
}
