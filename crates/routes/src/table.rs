//! Every route, with what it takes to run it.

use std::time::Duration;

use plyforge_core::Result;

use crate::call::{Answer, Call};
use crate::host::Host;
use crate::limits::{ANALYSIS_TIME, JOB_TIME, MOVE_TIME};
use crate::{boards, catalogue, records, searches, study};

/// How long a request with this body may take before its watch is stopped.
type TimeLimit = fn(&dyn Host, &[u8]) -> Result<Duration>;

/// What kind of work a route does.
#[derive(Clone, Copy)]
pub enum Work {
    /// Too little to need a time limit.
    Short,
    /// Something that a person waits for, such as a move.
    Move(TimeLimit),
    /// Something long. Its answer is the last of several lines, and the others show its progress.
    Job(TimeLimit),
}

/// A kind of request.
#[derive(Clone, Copy)]
pub struct Route {
    /// What follows `/api/v1/`.
    pub path: &'static str,
    /// What it does.
    pub work: Work,
    /// Does it, and gives the answer's JSON.
    pub answer: fn(&Call) -> Answer,
}

const SEARCH: Work = Work::Move(|_, _| Ok(MOVE_TIME));
const MANY_GAMES: Work = Work::Move(|_, _| Ok(ANALYSIS_TIME));

/// Those that need only the game that they name. All but `catalogue` are posted.
pub const GAME_ROUTES: &[Route] = &[
    Route { path: "catalogue", work: Work::Short, answer: catalogue::catalogue },
    Route { path: "position", work: Work::Short, answer: boards::position },
    Route { path: "arrange", work: Work::Short, answer: boards::arrange },
    Route { path: "book", work: Work::Short, answer: boards::book },
    Route { path: "move", work: Work::Move(searches::time_to_choose), answer: searches::choose },
    Route { path: "analyse", work: Work::Job(searches::time_to_analyse), answer: searches::analyse },
    Route { path: "trace", work: SEARCH, answer: searches::trace },
    Route { path: "lesson", work: SEARCH, answer: searches::lesson },
    Route { path: "lead", work: SEARCH, answer: searches::lead },
    Route { path: "check", work: SEARCH, answer: searches::check },
    Route { path: "review", work: Work::Job(|_, _| Ok(JOB_TIME)), answer: records::review },
    Route { path: "export", work: Work::Short, answer: records::export },
    Route { path: "study/labels", work: MANY_GAMES, answer: study::labels },
    Route { path: "study/find", work: MANY_GAMES, answer: study::find },
    Route { path: "study/explore", work: MANY_GAMES, answer: study::explore },
];

/// Those that read or write files, which may hold any game.
pub const FILE_ROUTES: &[Route] = &[
    Route { path: "import", work: SEARCH, answer: records::import },
    Route { path: "study/read", work: MANY_GAMES, answer: study::read },
    Route { path: "study/paste", work: MANY_GAMES, answer: study::paste },
    Route { path: "study/write", work: MANY_GAMES, answer: study::write },
];
