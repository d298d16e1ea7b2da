//! All that a gate tests. It is in the order of the report, and can be made from a shared report too.

use tfcause_model::action::Action;

use crate::Analysis;
use crate::causes::Blame;
use crate::checks::{CheckId, ListedFinding, Severity};
use crate::doubts::{Doubt, Hides};
use crate::plan::PlanAnalysis;

#[derive(Default)]
pub struct Ledger {
    pub plans: Vec<PlanRecord>,
    pub findings: Vec<FindingRecord>,
    pub doubts: Vec<Hides>,
    /// Whether it comes from a link that left changes or findings out.
    pub is_abridged: bool,
}

pub struct PlanRecord {
    pub errored: bool,
    /// Whether it has a base, and every cause is known to come from an edit or from none.
    pub is_attributed: bool,
    pub changes: Vec<ChangeRecord>,
    /// The address of each provider action; nothing for one that is deferred.
    pub invocations: Vec<Option<Box<str>>>,
}

pub struct ChangeRecord {
    pub address: Box<str>,
    pub action: Action,
    pub forgets: bool,
    pub moved: bool,
    pub imported: bool,
}

pub struct FindingRecord {
    /// Nothing for a code from a later release.
    pub check: Option<CheckId>,
    pub severity: Severity,
    pub address: Option<Box<str>>,
}

impl Ledger {
    pub fn of(analysis: &Analysis<'_>) -> Self {
        Self {
            plans: analysis.plans.iter().map(plan_record).collect(),
            findings: analysis.findings.iter().map(finding_record).collect(),
            doubts: analysis.doubts.iter().map(Doubt::hides).collect(),
            is_abridged: false,
        }
    }
}

fn plan_record(analysis: &PlanAnalysis<'_>) -> PlanRecord {
    let changes = analysis.entries().map(|(_, entry)| ChangeRecord {
        address: entry.address().into(),
        action: entry.action(),
        forgets: entry.forgets(),
        moved: entry.is_moved(),
        imported: entry.is_imported(),
    });
    let invocations = analysis.plan.invocations.iter();
    PlanRecord {
        errored: analysis.plan.errored,
        is_attributed: analysis.pull_request.is_some()
            && analysis.causes.iter().all(|cause| cause.blame != Blame::Undecided),
        changes: changes.collect(),
        invocations: invocations
            .map(|each| (!each.deferred).then(|| each.address.as_str().into()))
            .collect(),
    }
}

fn finding_record(listed: &ListedFinding<'_>) -> FindingRecord {
    FindingRecord {
        check: Some(listed.check),
        severity: listed.finding.severity,
        address: listed.finding.subject.map(|subject| subject.address.into()),
    }
}
