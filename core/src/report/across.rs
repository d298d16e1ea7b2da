//! What shows only when plans are put side by side.

use serde::{Deserialize, Serialize};

use super::{Action, Counts, Line, Shared, is_default};
use crate::text::number;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Across {
    /// Every cause of every plan, equal ones together, the worst first.
    pub causes: Vec<SharedCause>,
    pub outliers: Vec<Remark>,
    /// Objects destroyed in one plan and created in another.
    pub transfers: Vec<Remark>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedCause {
    /// The position of each plan, and of the cause within it.
    pub members: Vec<(usize, usize)>,
    pub counts: Counts,
    pub data_loss: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// The position of the plan to look at.
    pub plan: usize,
    pub address: Shared,
    pub text: String,
}

/// How a newer plan or state differs from an older one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    pub format_version: String,
    pub old: String,
    pub new: String,
    pub of_states: bool,
    pub same: bool,
    /// New destruction first.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DifferenceKind {
    #[default]
    New,
    Different,
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Difference {
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Option<String>,
    pub address: String,
    pub kind: DifferenceKind,
    pub action: Action,
    #[serde(skip_serializing_if = "is_default")]
    pub old_action: Option<Action>,
    /// Whether something is destroyed that was not before.
    #[serde(skip_serializing_if = "is_default")]
    pub newly_destructive: bool,
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub diff: Vec<Line>,
}

impl Comparison {
    pub fn verdict(&self) -> String {
        let what = if self.of_states { "states" } else { "plans" };
        let words = if self.of_states {
            ["created", "changed", "destroyed"]
        } else {
            ["new", "different", "gone"]
        };
        let tally = |test: &dyn Fn(&Difference) -> bool| self.differences.iter().filter(|each| test(each)).count();
        let kinds = [DifferenceKind::New, DifferenceKind::Different, DifferenceKind::Gone];
        let mut parts: Vec<_> = kinds
            .iter()
            .map(|kind| tally(&|each| each.kind == *kind))
            .zip(words)
            .collect();
        if !self.of_states {
            parts.push((tally(&|each| each.newly_destructive), "of them newly destructive"));
        }
        let parts: Vec<_> = parts
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, word)| format!("{} {word}", number(*n)))
            .collect();
        if self.same {
            format!("The {what} are the same")
        } else {
            format!("The {what} differ: {}", parts.join(", "))
        }
    }
}

/// A cause as it is listed: that of one plan, or one that several share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedCause {
    /// Its plan, or the most dangerous of them, and its position there.
    pub id: (usize, usize),
    pub cause: super::Cause,
    /// The names of its plans, when the review has several.
    pub plans: Vec<String>,
}

impl super::Report {
    /// The causes of one plan or of all, the worst first. Each is copied only when it is reached.
    pub(crate) fn causes(&self, only: Option<usize>) -> Box<dyn ExactSizeIterator<Item = ListedCause> + '_> {
        let listed = |(plan, at): (usize, usize)| {
            let cause = self
                .plans
                .get(plan)
                .and_then(|plan| plan.causes.get(at))
                .cloned()
                .unwrap_or_default();
            ListedCause {
                id: (plan, at),
                cause,
                plans: Vec::new(),
            }
        };
        if let Some(plan) = only.or((self.plans.len() == 1).then_some(0)) {
            return Box::new(
                (0..self.plans.get(plan).map_or(0, |plan| plan.causes.len())).map(move |at| listed((plan, at))),
            );
        }
        Box::new(self.across.causes.iter().map(move |shared| {
            let mut first = listed(shared.members.first().copied().unwrap_or_default());
            (first.cause.counts, first.cause.data_loss) = (shared.counts, shared.data_loss);
            first.plans = shared
                .members
                .iter()
                .filter_map(|(plan, _)| Some(self.plans.get(*plan)?.name.clone()))
                .collect();
            first
        }))
    }
}
