//! All that the page takes from the report crate. It does not depend on the engine, so it cannot read or analyse a plan.

pub use tfcause_report::dashboard::{
    CauseView, Edge, FileInfo, Filter, Graph, GroupSummary, ItemView, Lead, Node, Open, Page, PathStep, PlanSummary,
    Request, Row, Summary, Window,
};
pub use tfcause_report::intake::{BROWSER_BYTES, DATA_BYTES, check_size, is_only_data, worth_entering, worth_reading};
pub use tfcause_report::share::{Link, Target};
pub use tfcause_report::text::{clip, count, duration, number, some_of, visible};
pub use tfcause_report::{
    Action, Cause, CauseId, CauseKind, Change, Consequence, Counts, Detail, Difference, Drift, DriftedValue, Edit,
    Error, ErrorKind, Evidence, Explanation, Facet, File, Finding, ItemId, ItemName, LifecycleStep, Line, ListedCause,
    Mark, Operation, Outcome, Prediction, Preview, Remark, Role, Severity, Shown, Source, Status, Tally, Variant, Word,
    is_many_unknown, runs,
};
