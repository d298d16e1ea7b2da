//! Changes what is open. Everything is loaded in a new worker, which takes over only if it succeeds, so a bad file or a
//! cancelled load costs nothing that was already open.

mod address;
mod files;
mod load;

pub use self::address::follow_address;
pub use self::files::{Reunion, add_base, choose, open_example, open_files, reunite};
pub use self::load::{cancel, warm_up};
