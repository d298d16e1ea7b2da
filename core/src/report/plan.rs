//! The review of one plan.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Action, Cause, Counts, Drift, Hop, Line, Severity, Shared, is_default};
use crate::text::count;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub name: String,
    /// In a link with no room for every plan, the number that this entry sums up.
    #[serde(skip_serializing_if = "is_default")]
    pub stands_for: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub terraform_version: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub errored: bool,
    /// What a reader must know before anything else.
    #[serde(skip_serializing_if = "is_default")]
    pub notices: Vec<Notice>,
    pub counts: Counts,
    pub unchanged: usize,
    /// How many causes there are; a link may list fewer.
    pub cause_count: usize,
    /// The worst first. Every change belongs to at least one.
    pub causes: Vec<Cause>,
    pub changes: Vec<Change>,
    #[serde(skip_serializing_if = "is_default")]
    pub outputs: Vec<Change>,
    /// Changes left for a later plan.
    #[serde(skip_serializing_if = "is_default")]
    pub deferred: Vec<Change>,
    /// Provider actions that the apply will invoke.
    #[serde(skip_serializing_if = "is_default")]
    pub invocations: Vec<Change>,
    pub moves: Vec<Move>,
    pub drift: Vec<Drift>,
    /// Objects whose only drift is between null and empty.
    #[serde(skip_serializing_if = "is_default")]
    pub drift_noise: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub address: Shared,
    #[serde(skip_serializing_if = "is_default")]
    pub deposed: Option<Shared>,
    pub action: Action,
    #[serde(skip_serializing_if = "is_default")]
    pub previous_address: Option<Shared>,
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub data_loss: bool,
    pub why: Cow<'static, str>,
    /// The instances where its chains start; none if untraced.
    pub roots: Vec<Shared>,
    /// Positions in the plan's `causes`.
    #[serde(skip_serializing_if = "is_default")]
    pub causes: Vec<usize>,
    /// The changes that lead directly to this one.
    #[serde(skip_serializing_if = "is_default")]
    pub hops: Vec<Hop>,
    /// Built on request, since most are never looked at.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub diff: Vec<Line>,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<LifecycleStep>,
    #[serde(skip_serializing_if = "is_default")]
    pub import_id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub generated_config: Option<String>,
    /// Whether something was masked only because it looks secret.
    #[serde(skip_serializing_if = "is_default")]
    pub has_lookalikes: bool,
}

/// Something Terraform does for a change, and the provider code behind it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LifecycleStep {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub at_apply: bool,
    pub sdk: String,
    pub framework: String,
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub from: Shared,
    pub to: Shared,
}

impl Plan {
    /// Everything with a row in the list. A position here identifies it.
    pub fn items(&self) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .chain(&self.outputs)
            .chain(&self.deferred)
            .chain(&self.invocations)
    }

    /// Whether there is nothing in it to review.
    pub fn is_quiet(&self) -> bool {
        let calm = self.notices.iter().all(|notice| notice.severity == Severity::Note);
        self.counts == Counts::default() && self.items().next().is_none() && calm
    }

    pub fn verdict(&self) -> String {
        let changes = match self.counts.sentence() {
            Some(counts) => format!("{counts}, from {}", count(self.cause_count, "cause")),
            None if self.errored => return "Planning failed before any change was planned".into(),
            None if self.items().next().is_none() && self.drift.is_empty() => "No changes".into(),
            None => "No resource changes".into(),
        };
        if self.errored {
            format!("Planning failed; so far {changes}")
        } else {
            changes
        }
    }
}

impl Change {
    /// The address, told apart from the current object's if it is deposed.
    pub fn title(&self) -> String {
        match &self.deposed {
            Some(key) => format!("{} (deposed {key})", self.address),
            None => self.address.to_string(),
        }
    }

    /// The word on its badge.
    pub fn label(&self) -> &'static str {
        match self.action {
            Action::NoOp if self.imported => "import",
            Action::NoOp if self.previous_address.is_some() => "move",
            action => action.label(),
        }
    }

    /// Whether a name from [`super::Tally`] describes it.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.action.name() == name
            || (name == "move" && self.previous_address.is_some())
            || (name == "import" && self.imported)
    }
}
