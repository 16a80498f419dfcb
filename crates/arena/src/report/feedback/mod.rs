//! What a teacher hands back after a competition: a page for each entrant, and a table of marks.

mod entrant;
mod error_output;
mod marks;
mod page;

use std::collections::HashSet;

use plyforge_analysis::review::Review;
use plyforge_core::Spec;
use plyforge_plugin::CALLBACK;
use plyforge_registry::AnyGame;

use self::entrant::Entrant;
use self::error_output::Redactor;
use self::page::Page;
use super::shown_game::ShownGame;
use super::{Archive, GameRecord, public_names};
use crate::store::Member;
use crate::{Standings, Submission};

/// The games of an entrant that are reviewed and shown. That is a whole round of a class of a hundred.
const MOST_GAMES: usize = 200;
/// A page's name is cut to so many letters, which any file system takes.
const LONGEST_FILE_NAME: usize = 50;

/// Collects the feedback from the games of a results file.
pub struct Feedback {
    game: AnyGame,
    /// The names of the roster, without folders.
    names: Vec<String>,
    submissions: Vec<Submission>,
    entrants: Vec<Entrant>,
    /// For each player of the roster, its index among the entrants.
    indices: Vec<Option<usize>>,
    games: Vec<ShownGame>,
}

/// Whether a player is somebody's own work: a bot, a Python function, or a search with one as its evaluation.
fn is_handed_in(member: &Member) -> bool {
    Spec::parse(&member.spec).is_ok_and(|mut spec| {
        ["bot", CALLBACK].contains(&spec.name()) || spec.text("eval").is_some_and(|name| name == CALLBACK)
    })
}

/// A name for the page of each, which differs from the others even where case is ignored.
fn name_files(entrants: &mut [Entrant]) {
    // Windows takes these for devices, whatever their ending.
    let ports = (0..10).flat_map(|number| [format!("com{number}"), format!("lpt{number}")]);
    let mut taken = HashSet::<_>::from_iter(ports.chain(["con", "prn", "aux", "nul"].map(str::to_owned)));
    for entrant in entrants {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '_' { letter } else { '-' };
        let stem = String::from_iter(entrant.name.chars().take(LONGEST_FILE_NAME).map(plain));
        let stem = Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("entrant");
        let mut stems = [stem.to_owned()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
        entrant.file = stems.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default() + ".html";
    }
}

impl Feedback {
    /// The name of the table of marks.
    pub const MARKS: &str = "marks.csv";

    /// For the submissions of a results file. Built-in players are only baselines, unless nobody else has played.
    pub fn new(archive: &Archive) -> Feedback {
        let (roster, submissions) = (&archive.header.roster, archive.header.submissions());
        let names = public_names(&Vec::from_iter(roster.iter().map(|member| member.name.clone())));
        let players = || roster.iter().enumerate().filter(|(_, member)| !member.withdrawn);
        let has_own = !submissions.is_empty() || players().any(|(_, member)| is_handed_in(member));
        let (mut entrants, mut indices) = (Vec::new(), vec![None; roster.len()]);
        for (number, member) in players().filter(|(_, member)| !has_own || is_handed_in(member)) {
            let own = submissions.iter().position(|it| it.name == member.name && it.failures.is_empty());
            indices[number] = Some(entrants.len());
            entrants.push(Entrant::new(&names[number], Some(member.name.clone()), own));
        }
        for (index, submission) in submissions.iter().enumerate().filter(|it| !it.1.failures.is_empty()) {
            entrants.push(Entrant::new(&submission.name, None, Some(index)));
        }
        name_files(&mut entrants);
        Feedback { game: archive.game.clone(), names, submissions, entrants, indices, games: Vec::new() }
    }

    /// The names of the entrants' pages.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(|entrant| entrant.file.as_str())
    }

    /// Takes note of a game, and keeps it if one of its entrants has room for it.
    pub fn add(&mut self, record: &GameRecord) {
        let mut is_kept = false;
        for (seat, number) in record.played.seats() {
            let Some(entrant) = self.indices[number].map(|index| &mut self.entrants[index]) else { continue };
            entrant.note(record, seat);
            if entrant.games.len() < MOST_GAMES {
                entrant.games.push((self.games.len(), seat));
                is_kept = true;
            }
        }
        self.games.extend(is_kept.then(|| ShownGame::of(record)));
    }

    /// The games that have to be reviewed.
    pub fn games(&self) -> &[ShownGame] {
        &self.games
    }

    /// The entrants' pages, in the order of their [files](Self::files).
    /// `reviews` are those of the [games](Self::games).
    pub fn pages<'a>(
        &'a self,
        title: &'a str,
        mark: &'a str,
        standings: &'a Standings,
        reviews: &'a [Review],
    ) -> impl Iterator<Item = String> + use<'a> {
        self.entrants.iter().map(move |entrant| {
            let Feedback { game, names, games, submissions, .. } = self;
            let redactor = Redactor::new(submissions, entrant.submission);
            let failures = entrant.submission.map_or(&[][..], |index| &submissions[index].failures);
            Page { entrant, failures, redactor, game, names, standings, games, reviews }.write(title, mark)
        })
    }

    /// The table of marks as CSV.
    pub fn marks(&self, mark: &str, standings: &Standings, reviews: &[Review]) -> String {
        marks::table(&self.entrants, standings, reviews, mark).to_csv()
    }
}
