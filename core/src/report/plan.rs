//! The review of one plan.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Counts, Line, Severity, Shared, is_default};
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

/// How we know, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    #[default]
    Stated,
    Referenced,
    Inferred,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Evidence::Stated => "stated",
            Evidence::Referenced => "referenced",
            Evidence::Inferred => "inferred",
        }
    }
}

/// One link of a chain: `attribute` of this change takes its value from `from_attribute` of `from`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hop {
    pub attribute: Shared,
    pub from: Shared,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub from_attribute: Shared,
    pub evidence: Evidence,
    /// The causes that act through this hop.
    pub causes: Vec<usize>,
    /// The expressions on the way, when sources were given.
    #[serde(skip_serializing_if = "is_default")]
    pub sources: Vec<Arc<Source>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub file: String,
    pub line: usize,
    pub expression: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    #[default]
    Edit,
    Drift,
    Tainted,
    Requested,
    Renamed,
    Removed,
    Deposed,
    Created,
    Forgotten,
    Moved,
    Imported,
    Provider,
    Untraced,
    UnknownAction,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    pub kind: CauseKind,
    /// The instance or instances where it starts.
    pub subject: String,
    /// What happened there.
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Vec<Edit>,
    /// Variables and data sources that the edited values read. A plan cannot show that a variable changed.
    #[serde(skip_serializing_if = "is_default")]
    pub fed_by: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub sources: Vec<Arc<Source>>,
    /// The weakest evidence for its start or for any hop.
    pub evidence: Evidence,
    /// All its changes, the roots included.
    pub counts: Counts,
    #[serde(skip_serializing_if = "is_default")]
    pub data_loss: usize,
    /// What follows from it, nearest first.
    #[serde(skip_serializing_if = "is_default")]
    pub consequences: Vec<Consequence>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub path: String,
    pub before: String,
    pub after: String,
}

/// Changes reached through one attribute, counted by resource type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consequence {
    pub attribute: String,
    pub action: Action,
    pub types: Vec<(String, usize)>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Destroyed,
    Recreated,
    Reverted,
    Kept,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Destroyed => "destroyed",
            Outcome::Recreated => "recreated",
            Outcome::Reverted => "reverted",
            Outcome::Kept => "kept",
        }
    }
}

/// A change made outside Terraform, and what the plan does about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    pub address: Shared,
    pub outcome: Outcome,
    /// Whether the object itself was deleted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Vec<DriftedValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DriftedValue {
    pub path: String,
    pub applied: String,
    pub found: String,
    pub planned: String,
}

impl Plan {
    /// Everything with a row in the list. A position here identifies it.
    pub fn items(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().chain(&self.outputs).chain(&self.deferred).chain(&self.invocations)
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
        if self.errored { format!("Planning failed; so far {changes}") } else { changes }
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

impl Consequence {
    /// "6 aws_subnet, 3 aws_route_table"
    pub fn list(&self, most: usize) -> String {
        let types: Vec<_> = self.types.iter().map(|(name, n)| format!("{} {name}", crate::text::number(*n))).collect();
        let listed = types[..most.min(types.len())].join(", ");
        if types.len() > most { format!("{listed}, {}", count(types.len() - most, "more type")) } else { listed }
    }
}

impl Cause {
    /// How far the cause can be trusted, in a few words.
    pub fn evidence_summary(&self) -> &'static str {
        match self.evidence {
            Evidence::Stated => "stated by the plan",
            Evidence::Referenced => "traced by references",
            Evidence::Inferred => "partly inferred",
        }
    }
}

impl Hop {
    /// The instance and attribute that it comes from.
    pub fn source_name(&self) -> String {
        if self.from_attribute.is_empty() {
            self.from.to_string()
        } else {
            format!("{}.{}", self.from, self.from_attribute)
        }
    }
}

impl Drift {
    pub fn sentence(&self) -> &'static str {
        match (self.gone, self.outcome) {
            (true, Outcome::Recreated) => "deleted outside; the plan creates it again",
            (true, _) => "deleted outside; the plan lets it stay gone",
            (_, Outcome::Reverted) => "the plan reverts the change",
            (_, Outcome::Recreated) => "the plan replaces the object",
            (_, Outcome::Destroyed) => "the plan destroys the object",
            (_, Outcome::Kept) => "the plan keeps the change",
        }
    }
}
