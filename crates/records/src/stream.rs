//! Reading a file of any size: it is cut between games into passages, of which one is held at a time.

use plyforge_core::{InputError, Result, bail};
use plyforge_files::text::Lines;

use crate::passage::Memory;
use crate::tag::split_tag;
use crate::{Format, Games, LineBreak, Passage, RECORDS, Stream};

/// A passage ends at the first game that begins after so many bytes.
const PASSAGE: usize = 128 << 10;
/// A file in which no game begins for so long is refused.
const LONGEST_GAME: usize = 16 << 20;

/// The games of a file, in the first of the formats that takes it, or else in our own. `is_game` knows the
/// names of the games.
pub fn read_games(lines: Lines, spec: &str, formats: &[Format], is_game: fn(&str) -> bool) -> Result<Stream> {
    let mut splitter = Splitter { lines, held: String::new(), line: 1, has_ended: false };
    splitter.fill()?;
    let (beginning, spec) = (splitter.held.clone(), spec.to_owned());
    let first = Passage { is_game, ..Passage::from(&*beginning) };
    let found = formats.iter().find_map(|format| Some((*format, (format.read)(&spec, first)?)));
    let format = match found {
        Some((_, games)) if splitter.has_ended => return Ok(Box::new(games.into_iter())),
        found => found.map_or(RECORDS, |found| found.0),
    };
    let first_tag = beginning.lines().find_map(|line| split_tag(line.trim())).map(|tag| tag.name.to_owned());
    let mut is_done = false;
    let memory = Memory::default();
    let next_games = move || -> Option<Games> {
        if is_done {
            return None;
        }
        let line = splitter.line;
        let (text, failure) = splitter.cut(&format, first_tag.as_deref());
        is_done = splitter.has_ended || failure.is_some();
        let memory = Some(&memory);
        let passage = Passage { text: &text, line, is_last: is_done, beginning: &beginning, is_game, memory };
        let mut games = (format.read)(&spec, passage).unwrap_or_default();
        if let Some(failure) = failure {
            // The game that was being read is not whole, unless any line ends one.
            let anywhere = LineBreak { before: "", after: "", first_tag: first_tag.as_deref() };
            games.pop_if(|_| !(format.begins_game)(&anywhere));
            games.push(Err(failure));
        }
        Some(games)
    };
    Ok(Box::new(std::iter::from_fn(next_games).flatten()))
}

struct Splitter {
    lines: Lines,
    /// What has been read of the next passage, and the line that it begins on.
    held: String,
    line: usize,
    has_ended: bool,
}

impl Splitter {
    fn next_line(&mut self) -> Result<Option<String>> {
        let line = self.lines.next().transpose()?;
        self.has_ended = line.is_none();
        Ok(line.map(|line| line + "\n"))
    }

    fn fill(&mut self) -> Result<()> {
        while self.held.len() < PASSAGE
            && let Some(line) = self.next_line()?
        {
            self.held += &line;
        }
        Ok(())
    }

    /// Reads on to a game's beginning, and gives that line.
    fn find_line_break(&mut self, format: &Format, first_tag: Option<&str>) -> Result<String> {
        self.fill()?;
        let mut before = self.held.trim_end().lines().next_back().unwrap_or_default().trim().to_owned();
        while !self.has_ended
            && let Some(line) = self.next_line()?
        {
            let after = line.trim();
            if (format.begins_game)(&LineBreak { before: &before, after, first_tag }) {
                return Ok(line);
            }
            if !after.is_empty() {
                after.clone_into(&mut before);
            }
            self.held += &line;
            if self.held.len() > PASSAGE + LONGEST_GAME {
                bail!("a game is longer than 16 MB, so the rest of the file is not read");
            }
        }
        Ok(String::new())
    }

    /// The next passage, and what has cut it short if anything has.
    fn cut(&mut self, format: &Format, first_tag: Option<&str>) -> (String, Option<InputError>) {
        let line_break = self.find_line_break(format, first_tag);
        let text = std::mem::replace(&mut self.held, line_break.clone().unwrap_or_default());
        self.line += text.lines().count();
        (text, line_break.err())
    }
}
