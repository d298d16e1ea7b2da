//! What is kept of a log, an `apply -json` stream or terminal output.

use crate::path::Path;
use crate::report::Operation;

#[derive(Default)]
pub(crate) struct Log {
    pub messages: Vec<Message>,
    pub operations: Vec<Operation>,
    /// The address and action of each `planned_change`.
    pub planned: Vec<(String, String)>,
    /// Whether any error was reported.
    pub failed: bool,
    /// Whether it said that the apply is complete.
    pub completed: bool,
    /// Whether messages past the limit were dropped.
    pub overflowed: bool,
}

impl Log {
    pub fn is_blank(&self) -> bool {
        self.messages.is_empty() && self.operations.is_empty() && self.planned.is_empty() && !self.completed
    }

    /// Whether it is the stream of a `plan -json` that went well.
    pub fn is_only_planning(&self) -> bool {
        !(self.planned.is_empty() || self.shows_apply() || self.failed || self.completed)
    }

    /// Data sources are read while planning too, so reads do not show that an apply began.
    pub fn shows_apply(&self) -> bool {
        self.operations.iter().any(|operation| operation.action != "read")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    InvalidPlan,
    InconsistentResult,
    InconsistentFinalPlan,
    Refresh,
    StalePlan,
    OtherLineage,
    NewerSchema,
    Timeout,
    PreventDestroy,
    /// `replace_triggered_by` fired; the text is the reference.
    Trigger,
    /// Any other error.
    Failure,
}

/// One thing Terraform said.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Message {
    pub topic: Topic,
    /// Only logged, because the provider uses the legacy SDK.
    pub tolerated: bool,
    pub address: Option<String>,
    pub provider: Option<String>,
    pub path: Path,
    pub text: String,
}
