//! All that a gate tests. It is in the order of the report, and can be made from a shared report too.

use rustc_hash::FxHashMap;
use tfcause_model::action::Action;
use tfcause_model::estate::Estate;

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
    /// Its name in the review, and its workspace and its folder in the repository where those are known.
    pub names: Vec<String>,
    /// The path of its file, as that was given.
    pub origin: String,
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
    pub moved_from: Option<Box<str>>,
    pub imported: bool,
}

pub struct FindingRecord {
    /// The position of the plan that it is about.
    pub plan: Option<usize>,
    /// Nothing for a code from a later release.
    pub check: Option<CheckId>,
    pub severity: Severity,
    pub address: Option<Box<str>>,
}

impl Ledger {
    pub fn of(analysis: &Analysis<'_>, estate: &Estate<'_>) -> Self {
        let plans = || analysis.plans.iter();
        let positions: FxHashMap<_, _> = plans().map(|plan| plan.workspace).zip(0..).collect();
        let finding = |listed: &ListedFinding<'_>| finding_record(listed, positions.get(&listed.workspace).copied());
        Self {
            plans: plans()
                .map(|plan| plan_record(plan, &estate.workspaces[plan.workspace].origin))
                .collect(),
            findings: analysis.findings.iter().map(finding).collect(),
            doubts: analysis.doubts.iter().map(Doubt::hides).collect(),
            is_abridged: false,
        }
    }
}

fn plan_record(analysis: &PlanAnalysis<'_>, origin: &str) -> PlanRecord {
    let changes = analysis.entries().map(|(_, entry)| ChangeRecord {
        address: entry.address().into(),
        action: entry.action(),
        forgets: entry.forgets(),
        moved_from: entry.previous_address.clone(),
        imported: entry.is_imported(),
    });
    let invocations = analysis.plan.invocations.iter();
    let workspace = analysis
        .plan
        .options
        .as_ref()
        .and_then(|options| options.workspace.as_deref());
    let names = [Some(&*analysis.plan.name), workspace, analysis.repository_folder];
    PlanRecord {
        names: names.into_iter().flatten().map(String::from).collect(),
        origin: origin.into(),
        errored: analysis.plan.errored,
        is_attributed: analysis.pull_request.is_some()
            && analysis.causes.iter().all(|cause| cause.blame != Blame::Undecided),
        changes: changes.collect(),
        invocations: invocations
            .map(|each| (!each.deferred).then(|| each.address.as_str().into()))
            .collect(),
    }
}

fn finding_record(listed: &ListedFinding<'_>, plan: Option<usize>) -> FindingRecord {
    FindingRecord {
        plan,
        check: Some(listed.check),
        severity: listed.finding.severity,
        address: listed.finding.subject.map(|subject| subject.address.into()),
    }
}
