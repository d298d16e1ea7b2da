//! The page's side of the workers, in which the engine runs.

mod content;
mod failure;
mod handle;
mod mailbox;
mod spawn;
mod workers;

pub use self::content::Content;
pub use self::failure::Failure;
pub use self::handle::{Engine, Event, read_answer};
pub use self::spawn::Program;
pub use self::workers::Workers;
