//! Self-play on a cluster. A game depends only on its number and the round's weights, so a run learns the
//! same wherever its games are played.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use plyforge_core::InputError;
use plyforge_engine::catalogue;
use plyforge_engine::cluster::{Cluster, Farm, Job, Pace, PackedPlayer, Site};
use plyforge_search::{GameVisitor, Playable};
use serde::{Deserialize, Serialize};

use crate::learning::{Learning, Lesson};
use crate::{Error, Settings, run};

/// The job of playing one round's games.
#[derive(Serialize, Deserialize)]
pub struct SelfPlay {
    settings: Settings,
    against: Option<PackedPlayer>,
    weights: Vec<u8>,
}

impl Job for SelfPlay {
    const KIND: &str = "self-play";
    type Part = Range<u64>;
    /// The first game's number, and the examples.
    type Answer = (u64, Vec<u8>);

    fn run(self, games: Range<u64>, site: &Site) -> Result<Self::Answer, InputError> {
        self.against.as_ref().map(|player| player.unpack(site)).transpose()?;
        let mut learning = catalogue::visit(&self.settings.game, Untrained(&self.settings))??;
        learning.adopt(&self.weights)?;
        let is_over = &|| site.watch.is_stopped();
        let lesson = Lesson { settings: &self.settings, guests: site.guests, watch: site.watch, is_over };
        // A task is given one core.
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let thread = thread.map_err(|error| InputError::new(format!("cannot start a thread: {error}")))?;
        Ok((games.start, thread.install(move || learning.play_for_another(&lesson, games))?))
    }
}

struct Untrained<'a>(&'a Settings);

impl GameVisitor for Untrained<'_> {
    type Output = Result<Box<dyn Learning>, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        run::learning(game, self.0, None)
    }
}

/// The cluster that plays a run's games.
pub(crate) struct Outpost {
    pub cluster: Arc<dyn Cluster>,
    pub pace: Pace,
}

impl Outpost {
    /// The examples of these games, in their order. A task gets whole lots, as a thread would.
    pub fn play(
        &mut self,
        lesson: &Lesson,
        weights: Vec<u8>,
        mut games: Range<u64>,
        lot: u64,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let against =
            lesson.settings.against.as_ref().map(|spec| PackedPlayer::of(&lesson.guests.player(spec)?));
        let brief = SelfPlay { settings: lesson.settings.clone(), against: against.transpose()?, weights };
        let (mut farm, mut answers) = (Farm::open(&self.cluster, &brief, 1)?, BTreeMap::new());
        farm.pace = self.pace;
        while !(games.is_empty() && farm.is_idle() || (lesson.is_over)()) {
            while let Some(lots) = farm.next_lot((games.end - games.start).div_ceil(lot)) {
                let end = games.end.min(games.start + lots * lot);
                farm.submit(lots, &(std::mem::replace(&mut games.start, end)..end))?;
            }
            answers.extend(farm.wait()?);
        }
        self.pace = farm.pace;
        Ok(answers.into_values().collect())
    }
}
