//! What the threads of a search share.

use plyforge_search::Clock;
use plyforge_search::solve::ExactTable;

use crate::solver::adviser::Adviser;
use crate::solver::rules::Rules;

/// What all threads of a search have in common.
pub(crate) struct Context<'a, K> {
    pub rules: Rules<K>,
    pub table: &'a ExactTable,
    pub adviser: &'a dyn Adviser,
    pub clock: &'a Clock,
}
