//! Games as a study board keeps them: reading them from a file or a paste, labelling their moves, searching them,
//! and writing them again. The board holds the games, and knows neither rules nor file formats.

mod game;
mod labels;
mod nodes;
mod read;
mod search;
mod write;

pub use self::game::{Rules, StudyGame};
pub use self::labels::labels;
pub use self::nodes::TreeNode;
pub use self::read::{ReadAnswer, read_file, read_paste};
pub use self::search::{FindAnswer, explore_games, find_games};
pub use self::write::{WriteAnswer, write_games};
