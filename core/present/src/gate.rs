//! What a gate says, and the ledger of a report that came without its files.

use tfcause_analysis::checks::CheckId;
use tfcause_analysis::gate::{ACTION_NAMES, ChangeRecord, FindingRecord, Hit, Ledger, PlanRecord, Trip};
use tfcause_report::{Error, ErrorKind, Finding, Plan, Report, Shown, say};

use crate::vocabulary;

/// Changes and findings named for one condition.
const MOST_NAMED: usize = 5;

pub fn unknown_condition(name: &str) -> Error {
    let actions = ACTION_NAMES.map(|(name, _)| name).join(", ");
    let next =
        format!("Use an action ({actions}), a severity (error, warning, note), or a code from `tfcause explain`.");
    Error::new(
        ErrorKind::Usage,
        "--fail-on",
        format!("`{name}` is not a condition"),
        next,
    )
}

/// `trip` must come from this report's ledger.
pub fn trip(trip: &Trip, report: &Report) -> Shown {
    match trip {
        Trip::PlanningFailed { plan } => say!("planning failed: {plan}", plan = &report.plans[*plan].name),
        Trip::Unattributed { plan } => match &report.plans[*plan] {
            plan if plan.has_base => say!(
                "a doubt: some changes in {plan} could not be traced to an edit or to none",
                plan = &plan.name
            ),
            plan => say!(
                "a missing base: unexplained-change needs one for {plan}, so give --base",
                plan = &plan.name
            ),
        },
        Trip::MissingPlan => say!("a missing plan: give the file that `terraform plan -out tfplan` writes"),
        Trip::Abridged => say!("a link that leaves out part of the review: give the plan, or a report file"),
        Trip::Doubt(at) => say!("a doubt: {text}", text = &report.doubts[*at].text),
        Trip::Met(condition, hits) => {
            let hits: Vec<_> = hits.iter().map(|each| hit(each, report)).collect();
            say!(
                "{condition}: {hits}",
                condition = condition.name(),
                hits = Shown::some_of(&hits, MOST_NAMED)
            )
        }
    }
}

fn hit(hit: &Hit, report: &Report) -> Shown {
    let (what, plan) = match *hit {
        Hit::Change { plan, change } => (
            report.plans[plan].changes[change].title(),
            Some(&report.plans[plan].name),
        ),
        Hit::Invocation { plan, invocation } => (
            report.plans[plan].invocations[invocation].title(),
            Some(&report.plans[plan].name),
        ),
        Hit::Finding(at) => {
            let Finding {
                code, address, plan, ..
            } = &report.findings[at];
            (Shown::join([code].into_iter().chain(address), " on "), plan.as_ref())
        }
    };
    match plan.filter(|_| report.plans.len() > 1) {
        Some(plan) => say!("{what} in {plan}", what, plan),
        None => what,
    }
}

/// Its addresses are masked, so an allowance for a masked key exempts nothing.
pub fn ledger(report: &Report) -> Ledger {
    let findings = report.findings.iter().map(|finding| FindingRecord {
        check: CheckId::with_code(&finding.code),
        severity: vocabulary::severity_in_report(finding.severity),
        address: finding.address.as_deref().map(Box::from),
    });
    Ledger {
        plans: report.plans.iter().map(plan_record).collect(),
        findings: findings.collect(),
        doubts: report
            .doubts
            .iter()
            .map(|doubt| vocabulary::hides_in_report(doubt.hides))
            .collect(),
        is_abridged: report.is_abridged(),
    }
}

fn plan_record(plan: &Plan) -> PlanRecord {
    let changes = plan.changes.iter().map(|change| ChangeRecord {
        address: Box::from(&*change.address),
        action: vocabulary::action_in_report(change.action),
        forgets: change.forgets,
        moved: change.previous_address.is_some(),
        imported: change.imported,
    });
    PlanRecord {
        errored: plan.errored,
        is_attributed: plan.has_base && plan.causes.iter().all(|cause| !cause.undecided),
        changes: changes.collect(),
        // Format 1 does not say which are deferred, so in a report they all count.
        invocations: plan
            .invocations
            .iter()
            .map(|each| Some(Box::from(&*each.address)))
            .collect(),
    }
}
