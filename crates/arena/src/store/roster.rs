//! The players of a results file. Each keeps its number for good.

use plyforge_core::{InputError, Result, bail, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: String,
    pub spec: String,
    /// The hash of its files and, after a `+`, that of the files it uses indirectly.
    /// A results file may lack the second part.
    pub hash: String,
    /// The version of plyforge when it entered.
    pub version: String,
    pub withdrawn: bool,
}

impl Member {
    /// What has changed, if this is not the same player as `other`.
    pub(crate) fn change(&self, other: &Member) -> Option<String> {
        let spec = (self.spec != other.spec).then(|| format!("it was {}", quoted(&self.spec)));
        let differs = self.hash.split('+').zip(other.hash.split('+')).any(|(own, other)| own != other);
        spec.or_else(|| differs.then(|| "its files differ".to_owned()))
    }
}

/// Who takes part in this run.
pub(crate) struct Enrolment {
    /// The entrants' numbers, in the order given.
    pub order: Vec<u16>,
    /// Those whose games are thrown away.
    pub discarded: Vec<u16>,
}

/// Finds each entrant in the roster by its name, or adds it. A player that has changed or is missing
/// is refused, unless it is named in `replace`.
pub(crate) fn enrol(roster: &mut Vec<Member>, entrants: &[Member], replace: &[String]) -> Result<Enrolment> {
    let names = || roster.iter().chain(entrants).map(|member| member.name.as_str());
    if let Some(name) = replace.iter().find(|&name| names().all(|known| known != name)) {
        return Err(InputError::unknown("player", name, names()).at("--replace"));
    }
    let mut discarded = Vec::new();
    for (member, number) in roster.iter_mut().zip(0..) {
        let name = quoted(&member.name);
        let entrant = entrants.iter().find(|entrant| entrant.name == member.name);
        if member.withdrawn || replace.contains(&member.name) {
            discarded.push(number);
            *member = entrant.cloned().unwrap_or_else(|| Member { withdrawn: true, ..member.clone() });
            continue;
        }
        let Some(entrant) = entrant else {
            bail!(
                "{name} has games in it and is not entered, or was skipped; enter or mend it, or drop them with --replace {name}"
            );
        };
        if let Some(change) = member.change(entrant) {
            let advice = format!("replay its games with --replace {name}");
            bail!("{name} has changed: {change}; {advice}");
        }
        if entrant.hash.len() > member.hash.len() {
            member.hash.clone_from(&entrant.hash);
        }
    }
    let number = |entrant: &Member| {
        let known = roster.iter().position(|member| member.name == entrant.name);
        roster.extend(known.is_none().then(|| entrant.clone()));
        known.unwrap_or(roster.len() - 1) as u16
    };
    Ok(Enrolment { order: entrants.iter().map(number).collect(), discarded })
}
