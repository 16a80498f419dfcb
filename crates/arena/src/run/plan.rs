//! What a run has to play, given what its results file already holds.

use plyforge_core::{Result, Rng, bail, ensure, quoted};
use plyforge_registry::AnyGame;

use crate::openings::OpeningLengths;
use crate::played::replayer;
use crate::schedule::{Schedule, ScheduledGame};
use crate::store::{GAUNTLET, Header, Member, Store, Values, check_settings, enrol};
use crate::tally::Tally;
use crate::{Error, Format, MOST_GAMES, ResultsFile, Settings, Shard};

/// Standings hold each player's results against each.
const MOST_PLAYERS: usize = 5000;
const USUAL_GAMES: u64 = 100;
const LONGEST_TEST: u64 = 1_000_000;
/// What a results file calls [`Format::Rotation`].
const ROTATION: &str = "match";

/// Is told of what the user should know, and that does not stop the run.
pub(super) type Warn<'a> = &'a dyn Fn(&str);

/// What the plan needs to know of the game and its openings.
pub(super) struct Terms<'a> {
    pub game: &'a AnyGame,
    pub openings: String,
    pub plies: u32,
    pub starts: &'a [String],
    /// The moves of the openings, as [`OpeningLengths`] notes them for a seed.
    pub lengths: &'a dyn Fn(u64) -> String,
}

pub(super) struct Plan {
    pub header: Header,
    /// The entrants' numbers in the roster, in the order given.
    pub order: Vec<u16>,
    pub seed: u64,
    pub games: u64,
    pub store: Option<Store>,
    schedule: Schedule,
    seats: usize,
}

/// The games in the order of play.
pub(super) struct Queue<'a> {
    pub games: u64,
    schedule: &'a Schedule,
    shard: Option<Shard>,
}

impl Queue<'_> {
    /// The game at this place, if it is this run's to play.
    pub(super) fn get(&self, index: u64) -> Option<ScheduledGame> {
        let scheduled = self.schedule.game(index);
        (self.shard.is_none_or(|shard| shard.has(scheduled.encounter))
            && !self.schedule.is_played(scheduled.id))
        .then_some(scheduled)
    }
}

/// All that decides the games, but for the players.
fn binding_settings(settings: &Settings, format: Format, terms: &Terms, seed: u64, first: &Member) -> Values {
    let format = match format {
        Format::Rotation => ROTATION.to_owned(),
        Format::Gauntlet => format!("{GAUNTLET}{}", first.name),
        // A match is a round robin of one table, and can grow into a larger one.
        Format::Match | Format::RoundRobin => "round robin".to_owned(),
    };
    let mut values = settings.conditions(terms.game, &terms.openings, terms.plies, seed);
    values.insert("format".to_owned(), format);
    values
}

fn check_options(settings: &Settings, seats: usize, players: usize) -> Result<(), Error> {
    let Settings { sprt, shard, log, cluster, file, replace, .. } = settings;
    ensure!(players <= MOST_PLAYERS, "there are more than {MOST_PLAYERS} players");
    Schedule::new(settings.format, seats, &Vec::from_iter(0..players as u16))?;
    ensure!(sprt.is_none() || players == 2, "--sprt compares exactly two players");
    ensure!(sprt.is_none() || shard.is_none(), "--sprt needs its games in order, so it cannot be sharded");
    ensure!(
        log.is_none() || cluster.is_none(),
        "--log cannot follow bots on other machines; leave out --ray"
    );
    ensure!(file.is_some() || replace.is_empty(), "--replace needs the results file, --db FILE");
    Ok(())
}

impl Plan {
    /// The file is written only when the settings, the roster and `check_entrants` have all passed.
    pub(super) fn new(
        settings: &Settings,
        terms: &Terms,
        members: &[Member],
        check_entrants: &dyn Fn() -> Result<()>,
        warn: Warn,
    ) -> Result<Plan, Error> {
        check_options(settings, terms.game.seats(), members.len())?;
        let existing = settings.file.as_ref().map(ResultsFile::resume).transpose()?.flatten();
        let earlier = existing.as_ref().map(Store::header).transpose()?.flatten();
        let name = existing.as_ref().map_or(String::new(), |store| store.name.clone());
        let seed = settings.seed.or_else(|| earlier.as_ref()?.number("seed"));
        let seed = seed.unwrap_or_else(|| if settings.shard.is_some() { 0 } else { Rng::fresh_seed() });
        let stored_format = earlier.as_ref().and_then(|earlier| earlier.settings.get("format"));
        let format = match settings.format {
            Format::Match if stored_format.is_some_and(|format| format == ROTATION) => Format::Rotation,
            format => format,
        };
        let binding = binding_settings(settings, format, terms, seed, &members[0]);
        if let Some(Err(why)) = earlier.as_ref().map(|earlier| check_settings(&earlier.settings, &binding)) {
            bail!("{name} {why}; use the same ones, or another file");
        }

        let mut header =
            Header { settings: binding, starts: terms.starts.to_vec(), ..earlier.unwrap_or_default() };
        let enrolment =
            enrol(&mut header.roster, members, &settings.replace).map_err(|error| match existing {
                Some(_) => error.at(&name),
                None => error,
            })?;
        let schedule = Schedule::new(format, terms.game.seats(), &enrolment.order)?;
        check_entrants()?;
        for member in &header.roster {
            if member.version != members[0].version && !member.withdrawn {
                let [name, version] = [&member.name, &member.version].map(|text| quoted(text));
                warn(&format!("{name} entered under plyforge {version}, and may play otherwise now"));
            }
        }
        let stored = match &existing {
            Some(store) if header.notes.contains_key("round") => store.count()?,
            _ => 0,
        };
        let games = count_games(&mut header, settings, schedule.round(), stored, warn);
        header.notes.insert(OpeningLengths::NOTE.to_owned(), (terms.lengths)(seed));
        header.set_submissions(&settings.submissions);
        header.notes.insert("first player".to_owned(), members[0].name.clone());

        let store = existing.map(Ok).or_else(|| settings.file.as_ref().map(ResultsFile::open)).transpose()?;
        if let Some(store) = &store {
            store.write_header(&header, &enrolment.discarded)?;
            store.commit(header.number("seconds").unwrap_or(0.0))?;
        }
        Ok(Plan { header, order: enrolment.order, seed, games, store, schedule, seats: terms.game.seats() })
    }

    /// Adds up the games of the file, and strikes them off the schedule.
    pub(super) fn tally_stored_games(&mut self, game: &AnyGame, settings: &Settings) -> Result<Tally, Error> {
        let mut tally = Tally::new(self.header.roster.len(), &self.order, self.seats);
        if let Some(store) = &self.store {
            settings.watch.set_note(format!("reading {}", store.name));
            store.each_game(&self.header, &replayer(game, &self.header.starts)?, |game, _| {
                // A game's number may change as others are added, so only a report gives it.
                tally.add(&crate::played::Played { number: None, ..game.clone() });
                self.schedule.mark_played(game.id, self.games);
                Ok(())
            })?;
        }
        Ok(tally)
    }

    pub(super) fn queue(&self, settings: &Settings) -> Queue<'_> {
        Queue { games: self.games, schedule: &self.schedule, shard: settings.shard }
    }
}

/// The games in all. After a late entry that is enough for its tables to catch up with the others.
fn count_games(header: &mut Header, settings: &Settings, round: u64, stored: u64, warn: Warn) -> u64 {
    let usual = if settings.sprt.is_some() { LONGEST_TEST } else { USUAL_GAMES.next_multiple_of(round) };
    let asked = settings.games.unwrap_or(usual).min(MOST_GAMES);
    let games = match ["asked", "planned", "round"].map(|key| header.number::<u64>(key)) {
        [Some(before), Some(planned), Some(old)] if old == round && before == asked => planned,
        [Some(before), _, Some(old @ 1..)] if old != round => {
            let level = stored.div_ceil(old).saturating_mul(round);
            // The tables that are left when a player is dropped have had their games.
            if old > round && level > 0 && (before == asked || settings.games.is_none()) {
                level
            } else {
                asked.max(level)
            }
        }
        _ => asked,
    };
    let games = games.min(MOST_GAMES);
    if games != asked && settings.games.is_some() {
        warn(&format!(
            "there are {games} games in all, not {asked}, so that new and old tables have as many each"
        ));
    }
    if !games.is_multiple_of(round) {
        let even = [games / round * round, games.next_multiple_of(round)].map(|count| count.to_string());
        let even = if games < round { even[1].clone() } else { even.join(" or ") };
        warn(&format!("{games} games do not divide evenly among the {round} seatings; {even} would"));
    }
    for (key, count) in [("asked", asked), ("planned", games), ("round", round)] {
        header.notes.insert(key.to_owned(), count.to_string());
    }
    header.notes.insert("version".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
    header.notes.remove("sprt");
    header.notes.extend(settings.sprt.map(|sprt| ("sprt".to_owned(), sprt.to_string())));
    games
}
