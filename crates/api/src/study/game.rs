//! One game, in the form that a study board stores.

use std::collections::HashMap;

use plyforge_analysis::Replayed;
use plyforge_core::{Result, ensure, quoted};
use plyforge_records::{Line, Record};
use plyforge_registry::AnyGame;
use serde::{Deserialize, Serialize};

use super::nodes::{TreeNode, flatten, main_line};

/// The tags that are fields of a [`StudyGame`].
const FIELDS: [&str; 7] = ["Game", "Position", "Payoffs", "Name1", "Name2", "Name3", "Name4"];

/// A game with all that its record holds. `docs/http.md` explains the fields. **Browsers store this form.**
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StudyGame {
    /// The spec of its rules.
    pub game: String,
    start: String,
    /// The main line, with commas. One text is far quicker to send and to store than a list.
    moves: String,
    /// The whole tree, if that is more than the main line.
    nodes: Option<Vec<TreeNode>>,
    players: Vec<String>,
    payoffs: Option<Vec<f64>>,
    tags: Vec<(String, String)>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
}

impl StudyGame {
    /// That of a game whose tree has been checked.
    pub(super) fn new(replayed: Replayed) -> StudyGame {
        let players = replayed.names().into_iter().map(str::to_owned).collect();
        let payoffs = replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec());
        let Replayed { game, position, record: Record { mut tags, moves, warnings, .. }, error } = replayed;
        tags.retain(|(name, _)| !FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name)));
        StudyGame {
            game: game.spec().to_owned(),
            start: game.plugin.records.setup(&position).unwrap_or_default(),
            moves: moves.names().join(","),
            nodes: moves.is_annotated().then(|| flatten(moves)),
            players,
            payoffs,
            tags,
            warnings,
            error: error.map(|error| error.to_string()),
        }
    }

    /// Its record, whose moves have yet to be played.
    pub fn record(self) -> Result<Record> {
        let StudyGame { game, start, moves, nodes, players, payoffs, tags, .. } = self;
        let moves = match nodes {
            Some(nodes) => main_line(&nodes)?,
            // The comma keeps the steps of a single move together.
            None => Line::unsplit(if moves.is_empty() { moves } else { moves + "," }),
        };
        let mut record = Record { tags, moves, ..Record::default() };
        for (name, _) in &record.tags {
            let is_word =
                !name.trim().is_empty() && !name.contains(|it: char| it.is_control() || "[]\"".contains(it));
            ensure!(is_word, "a tag's name is a word, not {}", quoted(name));
        }
        let mut own = vec![("Game".to_owned(), game)];
        own.extend((!start.is_empty()).then(|| ("Position".to_owned(), start)));
        own.extend(payoffs.as_deref().map(Record::payoffs_tag));
        for (seat, name) in players.into_iter().enumerate() {
            if !matches!(name.trim(), "" | "?") && record.player(seat) != Some(&name) {
                own.push((format!("Name{}", seat + 1), name));
            }
        }
        record.tags.splice(..0, own);
        Ok(record)
    }
}

/// The rules that records name, each opened once.
#[derive(Default)]
pub struct Rules(HashMap<String, Option<AnyGame>>);

impl Rules {
    /// Those that a record names, if they are a registered game's, and otherwise those of its file.
    pub fn of(&mut self, record: &Result<Record>, of_file: &AnyGame) -> AnyGame {
        let named = record.as_ref().ok().and_then(|it| it.tag("Game")).filter(|&spec| spec != of_file.spec());
        let Some(spec) = named else { return of_file.clone() };
        let open = || AnyGame::registered_name(spec).and_then(|_| AnyGame::new(spec).ok());
        self.0.entry(spec.to_owned()).or_insert_with(open).clone().unwrap_or_else(|| of_file.clone())
    }
}
