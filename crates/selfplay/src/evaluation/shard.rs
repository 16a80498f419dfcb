//! Labelled positions as a file, in which they also travel from a cluster. They are held as text, so one shard serves
//! every kind of evaluation whose labels have its unit.

use std::path::Path;

use plyforge_core::{Result, ensure, input_error, quoted};
use plyforge_eval::{Array, Contents, Purpose, read_file};
use plyforge_search::Playable;

use super::games::{Batches, GAMES_PER_BATCH};

const KIND: &str = "shard of positions";

/// Reads and writes the shards of one game.
pub(super) struct ShardFormat<G> {
    pub game: G,
    /// Whether labels are expected payoffs, and not final scores.
    pub has_payoffs: bool,
}

impl<G: Playable> ShardFormat<G> {
    fn purpose(&self) -> Purpose {
        Purpose { game: self.game.spec(), encoding: 1 }
    }

    fn labels(&self) -> &'static str {
        if self.has_payoffs { "payoffs" } else { "scores" }
    }

    /// The file of these games.
    pub fn write(&self, batches: &Batches<G>) -> Vec<u8> {
        let lengths = Vec::from_iter(batches.iter().flatten().map(|game| game.len() as u32));
        let examples = || batches.iter().flatten().flatten();
        let text: String = examples().map(|(state, _)| self.game.write_position(state) + "\0").collect();
        let labels = Vec::from_iter(examples().map(|example| example.1));
        let mut notes = self.purpose().notes();
        notes.insert("labels".to_owned(), self.labels().to_owned());
        notes.insert("games".to_owned(), lengths.len().to_string());
        Contents { notes, ..Contents::default() }
            .with("lengths", &[lengths.len()], Array::Counts(lengths))
            .with("positions", &[text.len()], Array::Bytes(text.into_bytes()))
            .with("labels", &[labels.len()], Array::Reals(labels))
            .write(KIND)
    }

    /// The games in a file.
    pub fn read(&self, path: &Path) -> Result<Batches<G>> {
        let batches = read_file(path).and_then(|file| self.parse(&file));
        batches.map_err(|error| error.at(quoted(&path.to_string_lossy())))
    }

    /// The same for the file's bytes.
    pub fn parse(&self, file: &[u8]) -> Result<Batches<G>> {
        let mut contents = Contents::read(file, KIND)?;
        self.purpose().check(&contents.notes)?;
        let (theirs, ours) = (contents.note::<String>("labels")?, self.labels());
        ensure!(theirs == ours, "its labels are {}, and this method learns {ours}", quoted(&theirs));
        let (lengths, labels) = (contents.counts("lengths")?, contents.reals("labels")?.1);
        let text = match contents.tensors.remove("positions") {
            Some((_, Array::Bytes(bytes))) => String::from_utf8(bytes).ok(),
            _ => None,
        };
        let count: u64 = lengths.iter().copied().map(u64::from).sum();
        let is_whole = |text: &String| {
            labels.len() as u64 == count && text.split_terminator('\0').count() == labels.len()
        };
        let text =
            text.filter(is_whole).ok_or_else(|| input_error!("the file is damaged: it lacks positions"))?;
        let read = |(position, label)| Ok((self.game.read_position(position)?, label));
        let mut examples = text.split_terminator('\0').zip(labels).map(read);
        let mut game = |&length: &u32| examples.by_ref().take(length as usize).collect();
        lengths.chunks(GAMES_PER_BATCH as usize).map(|batch| batch.iter().map(&mut game).collect()).collect()
    }
}
