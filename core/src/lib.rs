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
//! assert!(review.render(Format::Text, &RenderOptions::default()).starts_with("1 destroyed"));
//! # Ok::<(), tfcause_core::Error>(())
//! ```

mod address;
mod causes;
mod checks;
mod compare;
mod dashboard;
mod diff;
mod error;
mod gate;
mod input;
mod json;
mod lifecycle;
mod limits;
mod model;
mod order;
mod path;
mod render;
mod report;
mod review;
mod secrets;
mod share;
#[cfg(test)]
mod testing;
mod text;
mod value;

pub use error::{Error, ErrorKind};
pub use gate::Gate;
pub use input::{Input, Role};
pub use render::{Format, RenderOptions};
pub use review::Review;

/// What tfcause's own programs share with this crate. It is no part of the API, and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::checks::{Explanation, explanations};
    pub use crate::input::{check_size, worth_entering, worth_reading};
    pub use crate::limits::{BROWSER_BYTES, FILE_BYTES};
    pub use crate::share::{COMMENT_LINK, FULL_LINK, Seal, file_link, with_parameter};

    pub mod dashboard {
        pub use crate::dashboard::*;
    }
    pub mod report {
        pub use crate::report::*;
    }
    pub mod text {
        pub use crate::text::{clip, count, duration, number, some_of, visible};
    }

    /// The parsers written in this crate that no public call reaches directly, for fuzzing.
    pub mod parsers {
        pub fn address(text: &str) {
            let address = crate::address::Address::split(text);
            std::hint::black_box((
                address.block(),
                address.instance_key(),
                crate::address::take(text),
                crate::path::parse(text),
            ));
        }

        pub fn cty(text: &str) {
            std::hint::black_box(crate::input::log::cty::split(text));
        }
    }
}
