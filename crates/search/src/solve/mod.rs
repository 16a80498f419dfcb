//! Exact solving: the interface, a solver for any small game, and the parts that the games' own
//! solvers are built from.

mod averages;
pub(crate) mod endgames;
mod exact;
mod generic;
mod narrowing;
mod solver;
mod split;
mod table;

pub use self::averages::{ValueTable, move_payoffs};
pub use self::endgames::{Endgames, Ending};
pub use self::exact::ExactSolver;
pub use self::generic::GenericSolver;
pub use self::narrowing::{Narrowing, Prover};
pub use self::solver::{Goal, MakeSolver, Solution, Solver, SolverSettings};
pub use self::split::{Cancel, SolverThreads};
pub use self::table::{Bounds, ExactTable};
