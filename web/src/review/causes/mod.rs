//! The Causes tab: the overview, and one cause opened with its graph.

mod attention;
mod card;
mod graph;
mod overview;
mod page;
mod parts;
mod plans;

pub use self::attention::Attention;
pub use self::overview::Overview;
pub use self::page::CausePage;
pub use self::parts::origin;
