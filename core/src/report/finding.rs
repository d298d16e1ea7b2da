//! What the checks found, and the timeline of an apply.

use serde::{Deserialize, Serialize};

use super::{Line, Shared, is_default};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    #[default]
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub code: Shared,
    pub severity: Severity,
    /// The name of the plan it is about.
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Option<Shared>,
    #[serde(skip_serializing_if = "is_default")]
    pub address: Option<Shared>,
    #[serde(skip_serializing_if = "is_default")]
    pub path: Option<String>,
    /// The evidence, in a sentence.
    pub message: String,
    #[serde(skip_serializing_if = "is_default")]
    pub diff: Vec<Line>,
    /// Configuration or commands to copy.
    #[serde(skip_serializing_if = "is_default")]
    pub fix: Option<String>,
    /// The provider whose routine warnings this is one of.
    #[serde(skip_serializing_if = "is_default")]
    pub tolerated_from: Option<String>,
    /// Another instance that explains this finding, or that it explains.
    #[serde(skip_serializing_if = "is_default")]
    pub related: Option<Shared>,
}

/// The operations of one apply, in the order they began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    pub name: String,
    pub seconds: f64,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Complete,
    Failed,
    /// Begun, with no end in the log.
    #[default]
    Unfinished,
    NeverStarted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub address: String,
    pub action: String,
    pub status: Status,
    /// Seconds after the first operation began.
    pub start: f64,
    pub seconds: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub waits: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub retries: u32,
}

impl Operation {
    /// "failed after 5 s of 20 min, 2 retries"
    pub fn outcome(&self) -> String {
        use crate::text::{count, duration};
        let mut text = match self.status {
            Status::NeverStarted => return "never started".into(),
            Status::Complete => duration(self.seconds),
            Status::Failed => format!("failed after {}", duration(self.seconds)),
            Status::Unfinished => format!("no end logged after {}", duration(self.seconds)),
        };
        text.extend(self.timeout.map(|timeout| format!(", timeout {}", duration(timeout))));
        text.extend((self.waits > 0).then(|| format!(", {}", count(self.waits as usize, "wait"))));
        text.extend((self.retries > 0).then(|| format!(", retried {}", count(self.retries as usize, "time"))));
        text
    }
}

/// Findings that are read together: those of one code and severity, or the routine warnings of one provider.
pub(crate) struct FindingGroup<'r> {
    pub severity: Severity,
    pub title: String,
    /// The codes in it; more than one only for routine warnings.
    pub codes: Vec<&'r str>,
    pub findings: Vec<&'r Finding>,
}

impl super::Report {
    pub(crate) fn finding_groups(&self) -> Vec<FindingGroup<'_>> {
        let explanations = crate::checks::explanations();
        let (mut groups, mut position) = (Vec::new(), rustc_hash::FxHashMap::default());
        for finding in &self.findings {
            let (provider, code) = (finding.tolerated_from.as_deref(), &*finding.code);
            let at = *position
                .entry((finding.severity, provider.ok_or(code)))
                .or_insert_with(|| {
                    let title = match (provider, explanations.iter().find(|each| each.code == code)) {
                        (Some(provider), _) => {
                            format!("Routine warnings from {provider}, tolerated because it uses the legacy SDK")
                        }
                        (None, known) => known.map_or(code, |known| &known.title).into(),
                    };
                    groups.push(FindingGroup {
                        severity: finding.severity,
                        title,
                        codes: Vec::new(),
                        findings: Vec::new(),
                    });
                    groups.len() - 1
                });
            let group = &mut groups[at];
            group.findings.push(finding);
            if group.codes.len() < 4 && !group.codes.contains(&code) {
                group.codes.push(code);
            }
        }
        groups
    }
}
