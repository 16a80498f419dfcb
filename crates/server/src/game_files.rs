//! The files of games that the command line gave, which are read afresh for each search.

use std::collections::BTreeMap;
use std::path::PathBuf;

use plyforge_analysis::{Expected, GameFile};
use plyforge_api::collection::open;
use plyforge_api::study::Rules;
use plyforge_core::{Result, ensure};
use plyforge_files::quoted_path;
use plyforge_files::text::TextEncoding;
use plyforge_records::Record;
use plyforge_registry::AnyGame;
use serde_json::{Value, json};

use crate::registry::short_name;

struct CountedFile {
    path: PathBuf,
    /// The game that it holds, unless a record names another.
    game: AnyGame,
    /// How many games it had under each set of rules when the server started.
    counts: BTreeMap<String, u64>,
}

pub struct GameFiles {
    files: Vec<CountedFile>,
    encoding: Option<TextEncoding>,
}

impl GameFiles {
    pub fn new(paths: Vec<PathBuf>, encoding: Option<TextEncoding>) -> Result<GameFiles> {
        let count = |path: PathBuf| {
            ensure!(path.is_file(), "{} is not a file that can be read again and again", quoted_path(&path));
            let GameFile { game, records, .. } = open(&path, Expected::Any(None), encoding)?;
            let (mut rules, mut counts) = (Rules::default(), BTreeMap::new());
            for record in records.filter(Result::is_ok) {
                *counts.entry(rules.of(&record, &game).spec().to_owned()).or_default() += 1;
            }
            Ok(CountedFile { path, game, counts })
        };
        Ok(GameFiles { files: paths.into_iter().map(count).collect::<Result<_>>()?, encoding })
    }

    /// For each file and each set of rules in it, the number of games.
    pub fn json(&self) -> Value {
        let rows = self.files.iter().flat_map(|file| {
            let name = short_name(&file.path);
            file.counts.iter().map(move |(game, games)| json!({ "name": name, "game": game, "games": games }))
        });
        Value::from_iter(rows)
    }

    /// The records under these rules.
    pub fn records(&self, wanted: &AnyGame) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
        let mut opened = Vec::new();
        for file in self.files.iter().filter(|file| file.counts.contains_key(wanted.spec())) {
            opened.push(open(&file.path, Expected::Any(Some(&file.game)), self.encoding)?);
        }
        let wanted = wanted.clone();
        Ok(opened.into_iter().flat_map(move |GameFile { game, records, .. }| {
            let (mut rules, wanted) = (Rules::default(), wanted.clone());
            records.filter(move |record| rules.of(record, &game) == wanted)
        }))
    }
}
