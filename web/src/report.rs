//! All that the page takes from the core: a report's types, the requests that the worker answers, and helpers for text.
//! Nothing here reads or analyses a plan, and no other module names the core.

pub use tfcause_core::internal::dashboard::{
    CauseView, Edge, FileInfo, Filter, Graph, GroupSummary, ItemId, ItemView, Link, Node, Open, Page, PathStep,
    PlanSummary, Request, Row, Summary, Window,
};
pub use tfcause_core::internal::report::{
    Action, Cause, CauseKind, Change, Consequence, Counts, Detail, Difference, Drift, DriftedValue, Edit, Evidence,
    File, Finding, LifecycleStep, Line, ListedCause, Mark, Operation, Outcome, Remark, Severity, Source, Status, Tally,
    runs,
};
pub use tfcause_core::internal::text::{clip, count, duration, number, some_of, visible};
pub use tfcause_core::internal::{BROWSER_BYTES, Explanation, check_size, worth_entering, worth_reading};
pub use tfcause_core::{Error, ErrorKind, Role};

/// The position of a plan, and of a cause in it.
pub type CauseId = (usize, usize);

/// Whether a cause's summary says no more than its list of edits does.
pub fn is_plain_edit(cause: &Cause) -> bool {
    cause.summary == "edited"
}
