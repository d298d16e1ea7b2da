//! The review as plain data. It is masked when built, so whatever prints or shares it cannot leak.
//!
//! These types are the JSON output and the payload of links and report files, all of which later releases must keep
//! reading: add fields with defaults, and rename or remove none.

mod across;
mod action;
mod cause;
mod diff;
mod drift;
mod finding;
mod plan;

use serde::{Deserialize, Serialize};

pub use self::{across::*, action::*, cause::*, diff::*, drift::*, finding::*, plan::*};
use crate::text::{count, number};
use crate::{Error, Role};

/// Text that many parts of a report share, such as an address.
pub type Shared = std::sync::Arc<str>;

pub(crate) const FORMAT_VERSION: &str = "1.0";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format_version: String,
    /// The most dangerous first.
    pub plans: Vec<Plan>,
    pub states: Vec<State>,
    /// The most severe first.
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "is_default")]
    pub timelines: Vec<Timeline>,
    #[serde(skip_serializing_if = "is_default")]
    pub across: Across,
    #[serde(skip_serializing_if = "is_default")]
    pub comparison: Option<Comparison>,
    #[serde(skip_serializing_if = "is_default")]
    pub files: Vec<File>,
    /// The files that could not be read.
    #[serde(skip_serializing_if = "is_default")]
    pub problems: Vec<Error>,
    /// What one more file would allow.
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Vec<String>,
    /// What was dropped to fit a link.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub name: String,
    pub instances: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub serial: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub terraform_version: Option<String>,
    /// Listed only for a state that goes with no plan.
    #[serde(skip_serializing_if = "is_default")]
    pub objects: Vec<Change>,
}

/// An input and the part it plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub role: Role,
    /// The roles it could be given, if its content leaves a choice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<Role>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

impl Report {
    pub fn counts(&self) -> Counts {
        self.plans
            .iter()
            .fold(Counts::default(), |sum, plan| sum.plus(&plan.counts))
    }

    /// The review in one line, such as "36 replaced, 16 updated, from 3 causes".
    pub fn verdict(&self) -> String {
        match self.plans.as_slice() {
            [plan] => plan.verdict(),
            [] if !self.states.is_empty() => {
                let objects = self
                    .states
                    .iter()
                    .fold(0, |sum: usize, state| sum.saturating_add(state.instances));
                format!("{} in {}", count(objects, "object"), count(self.states.len(), "state"))
            }
            [] => {
                let of = |severity| {
                    self.findings
                        .iter()
                        .filter(|finding| finding.severity == severity)
                        .count()
                };
                [Severity::Error, Severity::Warning, Severity::Note]
                    .map(|severity| count(of(severity), severity.name()))
                    .join(", ")
            }
            plans if plans.iter().any(|plan| plan.stands_for > 0) => {
                let total = plans
                    .iter()
                    .fold(0, |sum: usize, plan| sum.saturating_add(plan.stands_for.max(1)));
                format!(
                    "{}, in {}",
                    self.counts().sentence().unwrap_or("No resource changes".into()),
                    count(total, "plan")
                )
            }
            plans => {
                let changing = plans.iter().filter(|plan| !plan.is_quiet()).count();
                let errored = match plans.iter().filter(|plan| plan.errored).count() {
                    0 => String::new(),
                    errored => format!("; {} failed", number(errored)),
                };
                match self.counts().sentence() {
                    Some(counts) => {
                        format!(
                            "{counts}, in {} of {}{errored}",
                            number(changing),
                            count(plans.len(), "plan")
                        )
                    }
                    None => format!("No resource changes in {}{errored}", count(plans.len(), "plan")),
                }
            }
        }
    }
}
