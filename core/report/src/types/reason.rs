//! Why a plan holds a change that no edit causes.

use serde::{Deserialize, Serialize};
use tfcause_order::Order;

use super::{Report, is_default};
use crate::Shown;
use crate::text::count;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ReasonKind {
    Unapplied,
    Behind,
    OutsideVariable,
    Upstream,
    Provider,
    Drift,
    #[default]
    Unknown,
}

impl ReasonKind {
    /// The reason in two or three words.
    pub fn label(self) -> &'static str {
        match self {
            ReasonKind::Unapplied => "earlier commit",
            ReasonKind::Behind => "branch is behind",
            ReasonKind::OutsideVariable => "set outside the files",
            ReasonKind::Upstream => "another root module",
            ReasonKind::Provider => "provider upgrade",
            ReasonKind::Drift => "changed outside Terraform",
            ReasonKind::Unknown => "reason unknown",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Reason {
    pub kind: ReasonKind,
    /// The full hash of the commit that was not applied, that would be undone, or that upgraded the provider.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commit: Option<Shown>,
    /// The reason, in a sentence or two.
    pub text: Shown,
    /// What to do about it.
    pub advice: Shown,
}

impl Report {
    /// Says that the branch is behind its target, if applying it would undo a commit.
    pub fn behind_sentence(&self) -> Option<String> {
        let reasons = self
            .plans
            .iter()
            .flat_map(|plan| &plan.causes)
            .flat_map(|cause| &cause.reason);
        let behind: Vec<_> = reasons.filter(|reason| reason.kind == ReasonKind::Behind).collect();
        let first = behind.first()?;
        let mut commits: Vec<_> = behind.iter().map(|reason| &reason.commit).collect();
        commits.order();
        commits.dedup();
        let more = match commits.len() - 1 {
            0 => String::new(),
            others => format!(" It would also undo {} (see below).", count(others, "more commit")),
        };
        Some(format!("{}{more} {}", first.text, first.advice))
    }
}
