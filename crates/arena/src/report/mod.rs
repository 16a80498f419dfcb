//! What a results file or a review holds, for people and for other programs.

mod boards;
mod charts;
mod export;
mod feedback;
mod html;
mod pairings;
mod public_names;
mod review;
mod shown_game;
mod tables;
mod words;

use std::path::Path;

use plyforge_core::{InputError, Seat, bail, input_error, quoted};
use plyforge_registry::AnyGame;
use plyforge_search::Watch;

pub use self::export::{Export, GameRecord};
pub use self::feedback::Feedback;
pub use self::html::html;
pub use self::pairings::Pairings;
pub use self::public_names::public_names;
pub use self::review::{ReviewReport, TotalsReport, review_html};
pub use self::shown_game::ShownGame;
pub use self::tables::{Cell, TABLES, Table};
pub use self::words::{conclusions, too_close, warnings};
use crate::openings::OpeningLengths;
use crate::played::{Replayer, replayer};
use crate::ratings::Sprt;
use crate::standings::Heading;
use crate::store::{Header, RULES, Store, skipped};
use crate::tally::Tally;
use crate::{Error, Standings};

/// Which games are wanted. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only those with these numbers, from 1.
    pub numbers: Vec<u64>,
    /// Only those that all of these players are in.
    pub names: Vec<String>,
}

/// An open results file.
pub struct Archive {
    /// Its game.
    pub game: AnyGame,
    store: Store,
    header: Header,
    replayer: Replayer,
}

impl Archive {
    /// Opens a file, which a run may still be writing.
    pub fn open(path: &Path) -> Result<Archive, Error> {
        let (store, header) = Store::read(path)?;
        let (spec, whose) = (header.settings.get("game").map_or("", String::as_str), |error: InputError| {
            error.at(&store.name)
        });
        let rules = header.settings.get(RULES);
        // A results file may be anybody's, so it does not say which file to run.
        let game = AnyGame::new(spec).map_err(|error| match rules {
            Some(_) => input_error!("{} is written in Python; give its file with --rules", quoted(spec)),
            None => error,
        });
        let game = game.map_err(whose)?;
        if rules != game.plugin.interpreted.as_ref().map(|it| &it.fingerprint) {
            bail!("{} was played under other rules than {} has now", store.name, quoted(spec));
        }
        let replayer = replayer(&game, &header.starts).map_err(whose)?;
        Ok(Archive { game, store, header, replayer })
    }

    /// The games that the whole tournament has, unless a sequential test ends it sooner.
    pub fn planned(&self) -> Option<u64> {
        if self.header.notes.contains_key("sprt") { None } else { self.header.number("planned") }
    }

    /// The settings, and the version of plyforge that last played, as names and values.
    pub fn settings(&self) -> Vec<(String, String)> {
        let version =
            self.header.notes.get("version").map(|version| ("plyforge".to_owned(), version.clone()));
        self.header.settings.clone().into_iter().chain(version).collect()
    }

    /// The standings of the selected games, each of which is also given to `visit`. Ranks and ratings are from all the games.
    pub fn read(
        &self,
        selection: &Selection,
        watch: &Watch,
        visit: &mut dyn FnMut(&GameRecord) -> Result<(), Error>,
    ) -> Result<Standings, Error> {
        let Header { roster, notes, .. } = &self.header;
        let seats = self.game.seats();
        let members = (0..).zip(roster).filter(|(_, member)| !member.withdrawn);
        let mut players = Vec::from_iter(members.map(|(number, member)| (number, member.name.clone())));
        // A sequential test is about the player that was named first.
        players
            .sort_by_key(|player| notes.contains_key("sprt") && notes.get("first player") != Some(&player.1));
        let number_of = |name: &String| match players.iter().find(|player| player.1 == *name) {
            Some(player) => Ok(player.0),
            None => Err(InputError::unknown("player", name, players.iter().map(|player| player.1.as_str()))),
        };
        let wanted = selection.names.iter().map(number_of).collect::<Result<Vec<_>, _>>()?;

        let order = Vec::from_iter(players.iter().map(|player| player.0));
        let mut whole = Tally::new(roster.len(), &order, seats);
        let is_whole = selection.numbers.is_empty() && selection.names.is_empty();
        let mut selected = (!is_whole).then(|| Tally::new(roster.len(), &order, seats));
        let mut games = 0u64;
        let openings = &OpeningLengths::read(&self.header);
        self.store.each_game(&self.header, &self.replayer, |played, position| {
            games += 1;
            if games.is_multiple_of(10_000) {
                watch.set_note(format!("{games} games read"));
            }
            if watch.is_stopped() {
                return Err(Error::Failed("interrupted".to_owned()));
            }
            whole.add(played);
            let has_players = wanted.iter().all(|player| played.players[..seats].contains(player));
            if !has_players && selection.numbers.contains(&games) {
                let names = quoted(&selection.names.join(" and "));
                bail!("game {games} is not one of {names}");
            }
            if has_players && (selection.numbers.is_empty() || selection.numbers.contains(&games)) {
                if let Some(selected) = &mut selected {
                    selected.add(played);
                }
                visit(&GameRecord { played, position, game: &self.game, roster, openings })?;
            }
            Ok(())
        })?;
        if let Some(number) = selection.numbers.iter().find(|&&number| number > games) {
            bail!("there is no game {number}: {} has {games}", self.store.name);
        }

        let heading = Heading {
            players,
            skipped: skipped(&self.header.submissions()),
            seats: (0..seats).map(|seat| self.game.seat_name(Seat::new(seat))).collect(),
            counts_points: self.game.plugin.counts_points,
            seed: self.header.number("seed").unwrap_or(0),
            seconds: self.header.number("seconds").unwrap_or(0.0),
            sprt: notes.get("sprt").and_then(|text| Sprt::parse(text).ok()),
        };
        Ok(Standings::of_selection(whole, selected, heading))
    }
}
