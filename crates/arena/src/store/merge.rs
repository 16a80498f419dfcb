//! Putting the shards of a tournament together.

use std::path::{Path, PathBuf};

use plyforge_core::{input_error, quoted};
use plyforge_files::Outputs;

use super::{Header, ResultsFile, Store, check_settings};
use crate::Error;
use crate::openings::OpeningLengths;

/// What a merge did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct MergeAnswer {
    /// The games that were added.
    pub added: u64,
    /// Those that were there already, and were left as they were.
    pub repeated: u64,
    /// The games that the file now holds.
    pub games: u64,
    /// The games that the whole tournament has.
    pub planned: u64,
}

/// Adds the games of `sources` to `target`, which is made if need be: all of them, or on an error none.
pub fn merge(target: &Path, sources: &[PathBuf], outputs: Outputs) -> Result<MergeAnswer, Error> {
    let is_target = |source: &&PathBuf| {
        source.canonicalize().ok().is_some_and(|it| target.canonicalize().ok() == Some(it))
    };
    let sources: Vec<&PathBuf> = sources.iter().filter(|source| !is_target(source)).collect();
    // Everything is checked before the target is made.
    let file = ResultsFile::claim(&mut outputs.reading(sources.iter().copied()), target)?;
    let has_target = file.has_results();
    let mut whole: Option<Header> = None;
    for path in has_target.then_some(target).into_iter().chain(sources.iter().map(|path| path.as_path())) {
        let (store, header) = Store::read(path)?;
        whole = Some(match whole {
            Some(whole) => join(whole, header).map_err(|why| store.refuse(why))?,
            None => header,
        });
    }
    let whole = whole.ok_or_else(|| input_error!("there is nothing to merge"))?;

    let store = file.open()?;
    let mut merged = MergeAnswer { planned: whole.number("planned").unwrap_or(0), ..MergeAnswer::default() };
    let mut seconds: f64 = store.header()?.and_then(|header| header.number("seconds")).unwrap_or(0.0);
    store.write_header(&whole, &[])?;
    for path in sources {
        let (source, header) = Store::read(path)?;
        let before = merged.added;
        source.each_page(|page| {
            let added = store.add(&page)?;
            if added < page.len() as u64 && store.count_differing(&page)? > 0 {
                let advice = "merge the shards you want into a new file";
                return Err(
                    source.refuse(format!("has other results for games that are merged already; {advice}"))
                );
            }
            merged.added += added;
            merged.repeated += page.len() as u64 - added;
            Ok(())
        })?;
        if merged.added > before {
            seconds += header.number("seconds").unwrap_or(0.0);
        }
    }
    store.commit(seconds)?;
    merged.games = store.count()?;
    Ok(merged)
}

/// The header of both. One may have late entries that the other lacks.
fn join(whole: Header, part: Header) -> Result<Header, String> {
    check_settings(&part.settings, &whole.settings)?;
    for (known, member) in whole.roster.iter().zip(&part.roster) {
        let name = quoted(&member.name);
        if known.name != member.name {
            return Err(format!("has other players: {name} where the others have {}", quoted(&known.name)));
        }
        let dropped = (member.withdrawn != known.withdrawn).then(|| "it was dropped from one".into());
        if let Some(change) = member.change(known).or(dropped) {
            return Err(format!("has another {name}: {change}"));
        }
    }
    let size = |header: &Header| (header.roster.len(), header.number::<u64>("planned"));
    let (mut larger, smaller) = if size(&part) > size(&whole) { (part, whole) } else { (whole, part) };
    if let Some(lengths) = smaller.notes.get(OpeningLengths::NOTE) {
        larger.notes.insert(OpeningLengths::NOTE.to_owned(), lengths.clone());
    }
    Ok(larger)
}
