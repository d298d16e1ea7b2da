//! Reviews Terraform and OpenTofu plans: what is destroyed, why, and whether the plan can be trusted.
//!
//! This crate does no I/O. Give it bytes, and take the review as text or as data:
//!
//! ```
//! use tfcause_core::{Format, Input, RenderOptions, Review};
//!
//! let plan = br#"{"format_version": "1.2", "resource_changes": [
//!     {"address": "aws_sqs_queue.jobs", "change": {"actions": ["delete"], "before": {"name": "jobs"}}}]}"#;
//! let inputs = [Input::new("plan.json", plan.to_vec())];
//! let review = Review::new(&inputs)?;
//! assert!(review.render(Format::Text, &RenderOptions::default()).starts_with("1 resource to destroy"));
//! # Ok::<(), tfcause_core::Error>(())
//! ```

mod gate;
mod input;
mod input_stream;
mod policy;
mod preview;
mod review;

pub use tfcause_report::render::{Format, RenderOptions};
pub use tfcause_report::{Error, ErrorKind, Role};

pub use self::gate::Gate;
pub use self::input::Input;
pub use self::preview::PreviewOptions;
pub use self::review::Review;

/// Items for tfcause's own programs. They are not part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use tfcause_file_kinds as file_kinds;
    pub use tfcause_model::{cache, history, revision};
    pub use tfcause_present::explanations;
    pub use tfcause_read::{Commit, Location};
    pub use tfcause_report as report;

    pub use crate::input_stream::InputStream;
}
