//! Rating anybody's results.

use plyforge_arena::ratings::{Ratings, Sheet, USUAL_PRIOR};
use plyforge_core::{Result, bail, ensure, quoted};
use serde::Serialize;

use crate::{Context, parse};

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct RateOptions {
    /// The draws against an average player that each is taken to have had; 0 is plain maximum likelihood [default: 1]
    #[arg(long, value_name = "X", value_parser = parse::prior, allow_negative_numbers = true)]
    pub prior: Option<f64>,
}

/// One player's rating on the Elo scale, with the ends of its 95% interval.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Rating {
    pub name: String,
    pub rank: usize,
    pub games: u64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
}

/// Everybody's rating.
#[derive(Clone, Debug, Serialize)]
pub struct RateAnswer {
    /// The players, in the order in which they first appear.
    pub players: Vec<Rating>,
    /// The neighbours in the ranking that the games do not tell apart.
    pub too_close: Vec<(String, String)>,
}

/// Rates the good rows of a sheet, which errors call `source`. If it is stopped, the ratings are not final.
pub fn rate(sheet: &Sheet, source: &str, options: &RateOptions, context: &Context) -> Result<RateAnswer> {
    let Sheet { names, results, warnings, .. } = sheet;
    let prior = options.prior.unwrap_or(USUAL_PRIOR);
    ensure!(!names.is_empty(), "{source} holds no games");
    if prior == 0.0
        && let Some((a, b)) = results.unlinked(names.len(), false)
    {
        let why =
            format!("{} never matched or beat {}, even through others", quoted(&names[a]), quoted(&names[b]));
        bail!("without a prior the ratings are not finite: {why}; leave out --prior 0");
    }
    warnings.iter().for_each(|warning| context.warn(warning));

    let ratings = Ratings::fit(results, names, prior, &context.watch);
    let rating = |(player, games): (usize, u64)| {
        let [rating, rating_low, rating_high] = ratings.of(player);
        Rating {
            name: names[player].clone(),
            rank: ratings.rank(player),
            games,
            rating,
            rating_low,
            rating_high,
        }
    };
    Ok(RateAnswer {
        players: results.games(names.len()).into_iter().enumerate().map(rating).collect(),
        too_close: ratings.too_close().iter().map(|&(a, b)| (names[a].clone(), names[b].clone())).collect(),
    })
}
