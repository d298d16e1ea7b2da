//! Causes, and the hops that lead from them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Counts, Shared, is_default};
use crate::order::Order;
use crate::text::count;

/// Resource types named in one line.
const MOST_TYPES: usize = 8;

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

impl Cause {
    /// The consequences after the first `shown`, whatever attribute they come through.
    pub fn further_on(&self, shown: usize) -> Option<String> {
        let rest = self.consequences.get(shown..).filter(|rest| !rest.is_empty())?;
        let sum = |steps: &[Consequence]| {
            format!(
                "{} {}",
                by_type(steps.iter().flat_map(Consequence::counts), MOST_TYPES),
                steps[0].action.past()
            )
        };
        Some(
            rest.chunk_by(|a, b| a.action == b.action)
                .map(sum)
                .collect::<Vec<_>>()
                .join("; "),
        )
    }

    /// How far the cause can be trusted, in a few words.
    pub fn evidence_summary(&self) -> &'static str {
        match self.evidence {
            Evidence::Stated => "stated by the plan",
            Evidence::Referenced => "traced by references",
            Evidence::Inferred => "partly inferred",
        }
    }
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

impl Consequence {
    fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.types.iter().map(|(name, count)| (name.as_str(), *count))
    }

    /// "6 aws_subnet, 3 aws_route_table replaced"
    pub fn sentence(&self) -> String {
        format!("{} {}", by_type(self.counts(), MOST_TYPES), self.action.past())
    }
}

/// "6 aws_subnet, 3 aws_route_table, 2 more types", the commonest first.
pub(crate) fn by_type<'t>(counts: impl IntoIterator<Item = (&'t str, usize)>, most: usize) -> String {
    let mut types = rustc_hash::FxHashMap::<&str, usize>::default();
    for (name, more) in counts {
        let total = types.entry(name).or_default();
        *total = total.saturating_add(more);
    }
    let mut types: Vec<_> = types.into_iter().collect();
    types.order_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    let listed = types
        .iter()
        .take(most)
        .map(|(name, n)| format!("{} {name}", crate::text::number(*n)));
    listed
        .chain((types.len() > most).then(|| count(types.len() - most, "more type")))
        .collect::<Vec<_>>()
        .join(", ")
}
