//! Trying a submission: which of its files is the bot, which protocol that speaks, and whether it moves in time.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use plyforge_arena::{FailedStart, numbered_names};
use plyforge_core::{Spec, quoted};
use plyforge_protocols::{Bot, BotSpec, COURSE_RULES, Cause, Fault, Found, Log, Protocol};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::{AnyPosition, GameClock, Request, Watch};

/// How submissions are tried.
#[derive(Clone, Copy)]
pub(super) struct Admission<'a> {
    /// The protocols to try, in order, each with a position that it can set up.
    pub protocols: &'a [(Protocol, AnyPosition)],
    /// The user's options for every bot.
    pub options: &'a str,
    /// The specs that a results file has, by name. A bot that is resumed keeps its protocol and its depth.
    pub stored: &'a BTreeMap<String, String>,
    /// Whether the positions are of the game that the bots will play. If not, a move is asked for only to choose.
    pub is_own_game: bool,
    pub time: Option<Duration>,
    pub clock: Option<GameClock>,
    pub log: Option<&'a Log>,
    pub watch: &'a Watch,
}

/// A file that has passed a handshake.
pub(super) struct Admitted {
    pub spec: PlayerSpec,
    pub protocol: Protocol,
    /// What went wrong when it was asked for a move.
    pub fault: Option<Fault>,
    /// The depth that it has been given, because it did not answer without one.
    pub given_depth: Option<u32>,
    /// A word on the choice of this file, if that was unclear.
    pub choice: Option<String>,
}

impl Admitted {
    /// A bot that is only slow has understood more of the protocol than one that fails.
    fn rank(&self) -> u8 {
        self.fault.as_ref().map_or(2, |fault| u8::from(fault.cause == Cause::Time))
    }
}

/// Whether a program has ended as a helper module does: quietly, and without an error.
pub(super) fn is_helper(failure: &FailedStart) -> bool {
    failure.fault.detail.ends_with("status 0")
}

/// Whether a program has answered as a GTP engine answers a command that it does not know.
fn is_gtp_error(fault: &Fault) -> bool {
    fault.cause == Cause::Rubbish && fault.detail.contains("it wrote '?")
}

/// Why a submission was skipped, on one line.
pub(super) fn reasons(failures: &[FailedStart]) -> String {
    let reason = |FailedStart { attempt, fault }: &FailedStart| match attempt.is_empty() {
        true => fault.to_string(),
        false => format!("{attempt}: {fault}"),
    };
    Vec::from_iter(failures.iter().map(reason)).join("; ")
}

/// The depth for a bot that would search without limit, at which a student's alpha-beta answers in this time. It does
/// not depend on the bot or on the machine, so every bot and every shard gets the same.
fn depth_for(time: Duration) -> u32 {
    match time.as_secs() {
        5.. => 4,
        1.. => 3,
        0 => 2,
    }
}

fn failure(detail: String) -> FailedStart {
    FailedStart { attempt: String::new(), fault: Fault::new(Cause::Crash, detail) }
}

impl Admission<'_> {
    /// The file that plays, or why none does.
    pub fn admit(&self, found: &Found) -> Result<Admitted, Vec<FailedStart>> {
        let (mut passed, mut failures) = (Vec::new(), Vec::new());
        for candidate in found.candidates.iter().take_while(|_| !self.watch.is_stopped()) {
            let file = quoted(&candidate.file_name().unwrap_or_default().to_string_lossy());
            match self.find_protocol(found, candidate) {
                Ok(admitted) => passed.push((admitted, file)),
                Err(own) if found.path.is_dir() => failures.extend(own.into_iter().map(|it| FailedStart {
                    attempt: format!("{file} {}", it.attempt).trim_end().to_owned(),
                    ..it
                })),
                Err(own) => failures.extend(own),
            }
        }
        if passed.is_empty() {
            failures.extend(
                failures.is_empty().then(|| failure("it has no Python file or program to run".into())),
            );
            return Err(failures);
        }
        let (admitted, file) = passed.remove(passed.iter().position(|it| it.0.fault.is_none()).unwrap_or(0));
        // Anything but a helper module may have been meant as the bot.
        failures.retain(|failure| !is_helper(failure));
        let mut doubts = Vec::from_iter((!failures.is_empty()).then(|| reasons(&failures)));
        doubts.extend(passed.iter().map(|(_, other)| format!("{other} also passes the handshake")));
        doubts.extend((!passed.is_empty()).then(|| "to enter each file, end the pattern with /*".to_owned()));
        let choice = (!doubts.is_empty()).then(|| format!("{file}; {}", doubts.join("; ")));
        Ok(Admitted { choice, ..admitted })
    }

    /// The spec that the results file has for this file. Its name there has a number if another player has the same.
    fn stored(&self, found: &Found, candidate: &Path) -> Option<Spec> {
        let command = |spec: &str| Spec::parse(spec).ok().filter(|spec| spec.name() == "bot")?.text("cmd");
        let own = command(&found.spec(candidate, ""))?;
        let names = numbered_names(&found.name).take(self.stored.len());
        let mut specs = names.filter_map(|name| self.stored.get(&name));
        Spec::parse(specs.find(|spec| command(spec).as_ref() == Some(&own))?).ok()
    }

    /// Tries each protocol until the file makes a move in one. The two classroom protocols begin alike, so a handshake
    /// alone does not tell them apart.
    fn find_protocol(&self, found: &Found, candidate: &Path) -> Result<Admitted, Vec<FailedStart>> {
        let stored = self.stored(found, candidate).and_then(|mut spec| spec.text("protocol"));
        let stored = stored.filter(|_| self.protocols.len() > 1);
        let (mut best, mut faults) = (None::<Admitted>, Vec::<(Protocol, Fault)>::new());
        for (protocol, start) in self.protocols {
            // A classroom bot speaks first, so one that has been silent is none.
            let was_silent = faults.iter().any(|(_, fault)| fault.cause == Cause::Time);
            let is_ruled_out = stored.as_ref().is_some_and(|name| name != protocol.name())
                || if protocol.is_classroom() { was_silent } else { best.is_some() };
            if is_ruled_out || self.watch.is_stopped() {
                continue;
            }
            match self.try_protocol(found, candidate, *protocol, start) {
                Ok(admitted) if admitted.fault.is_none() || !protocol.is_classroom() => return Ok(admitted),
                Ok(admitted) if best.as_ref().is_none_or(|best| admitted.rank() > best.rank()) => {
                    best = Some(admitted);
                }
                Ok(_) => {}
                Err(fault) => {
                    // A GTP engine never speaks first, so the classroom protocols would wait for it in vain.
                    if faults.is_empty()
                        && stored.is_none()
                        && is_gtp_error(&fault)
                        && let Some((gtp, start)) =
                            self.protocols[1..].iter().find(|it| it.0 == Protocol::Gtp)
                        && let Ok(admitted) = self.try_protocol(found, candidate, *gtp, start)
                    {
                        return Ok(admitted);
                    }
                    faults.push((*protocol, fault));
                }
            }
        }
        best.ok_or_else(|| self.explain(found, candidate, faults))
    }

    /// The faults that say something. A file that does not even start has the same one in every protocol.
    fn explain(
        &self,
        found: &Found,
        candidate: &Path,
        mut faults: Vec<(Protocol, Fault)>,
    ) -> Vec<FailedStart> {
        let spoke_first = faults.first().is_some_and(|(_, fault)| fault.cause == Cause::Rubbish);
        if spoke_first && let Some(protocol) = self.course_protocol(found, candidate) {
            let name = protocol.name();
            return vec![failure(format!(
                "it speaks {name}, whose course plays {COURSE_RULES} and no other game"
            ))];
        }
        let first = faults.first().map(|it| it.0);
        faults.retain(|(protocol, _)| Some(*protocol) == first || spoke_first && protocol.is_classroom());
        faults.dedup_by(|later, earlier| later.1 == earlier.1);
        let has_choice = faults.len() > 1;
        let explained = |(protocol, fault): (Protocol, Fault)| FailedStart {
            attempt: if has_choice { format!("as a {} bot", protocol.name()) } else { String::new() },
            fault,
        };
        faults.into_iter().map(explained).collect()
    }

    /// The classroom protocol that a file speaks, if none of those was among the ones to try.
    fn course_protocol(&self, found: &Found, candidate: &Path) -> Option<Protocol> {
        let (first, start) = self.protocols.first()?;
        if *first != Protocol::Plyforge || Protocol::Shape.check_position(start).is_ok() || !self.is_own_game
        {
            return None;
        }
        let start = AnyGame::new(COURSE_RULES).ok()?.start();
        let protocols = &[Protocol::Shape, Protocol::Toronto].map(|protocol| (protocol, start.clone()));
        let course = Admission { protocols, options: "depth=1", stored: &BTreeMap::new(), ..*self };
        course.find_protocol(found, candidate).ok().filter(|it| it.rank() > 0).map(|it| it.protocol)
    }

    fn try_protocol(
        &self,
        found: &Found,
        candidate: &Path,
        protocol: Protocol,
        start: &AnyPosition,
    ) -> Result<Admitted, Fault> {
        let bot_with = |depth: Option<u32>| {
            let spec = spec_of(found, candidate, protocol, self.options, depth)?;
            let bot = spec.bot().cloned().ok_or_else(|| Fault::new(Cause::Crash, "it is no bot"))?;
            let mut bot = Bot::new(bot);
            let log = self.log.map(|log| log.labelled(&format!("[handshake] {}", candidate.display())));
            bot.prepare(0, Vec::new(), log);
            Ok::<_, Fault>((spec, bot))
        };
        let mut stored = self.stored(found, candidate);
        let (spec, mut bot) = bot_with(stored.as_mut().and_then(|spec| spec.text("depth")?.parse().ok()))?;
        bot.probe(start, self.watch).map_err(|error| Fault::new(Cause::Crash, error.to_string()))??;

        let mut request = Request::watched(self.watch);
        (request.time, request.clock) = (self.time, self.clock);
        let needs_move = self.is_own_game || protocol.is_classroom() || found.candidates.len() > 1;
        let fault = if needs_move { bot.try_move(start, &request).err() } else { None };
        let is_late = fault.as_ref().is_some_and(|fault| fault.cause == Cause::Time);
        if is_late && bot.can_be_given_a_depth() && stored.is_none() {
            let depth = depth_for(bot.time_for_a_move(&request));
            let (spec, mut bot) = bot_with(Some(depth))?;
            if bot.try_move(start, &request).is_ok() {
                return Ok(Admitted { spec, protocol, fault: None, given_depth: Some(depth), choice: None });
            }
        }
        Ok(Admitted { spec, protocol, fault, given_depth: None, choice: None })
    }
}

/// The spec that runs a file in this protocol. It has this depth, unless the options give one.
pub(super) fn spec_of(
    found: &Found,
    candidate: &Path,
    protocol: Protocol,
    options: &str,
    depth: Option<u32>,
) -> Result<PlayerSpec, Fault> {
    let refusal = |why: String| Fault::new(Cause::Crash, why);
    // A quote would end the spec's own, and let a file's name set options.
    if candidate.to_str().is_none_or(|path| path.contains('"')) || found.name.contains('"') {
        return Err(refusal("its path has a double quote, or is not UTF-8".to_owned()));
    }
    let options = BotSpec::shared_options(protocol, options, depth);
    let spec = options.and_then(|options| PlayerSpec::parse(&found.spec(candidate, &options)));
    spec.map_err(|error| refusal(error.to_string()))
}
