//! Small pieces used on several screens.

mod badge;
mod button;
mod diff;
mod paged;
mod pickers;
mod text;

pub use self::badge::{ActionBadge, DataLossBadge, SeverityBadge, Tallies, TallyBadge};
pub use self::button::{Address, CopyButton, Emphasis, Snippet, pressed};
pub use self::diff::Diff;
pub use self::paged::paged;
pub use self::pickers::{Pick, PickButton, Pickers};
pub use self::text::{Empty, Faint, Note, Prose, SourceLines};
