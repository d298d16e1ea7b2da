//! What a gate says, and the ledger of a report that came without its files.

use tfcause_analysis::checks::CheckId;
use tfcause_analysis::gate::{
    ACTION_NAMES, ChangeRecord, Excuse, FindingRecord, Hit, Ledger, PlanRecord, Ruling, Trip,
};
use tfcause_model::order::distinct;
use tfcause_model::policy::Allowance;
use tfcause_report::{self as report, Allowed, Error, ErrorKind, Finding, Plan, Report, Shown, say};

use crate::policy::{self, Footing};
use crate::{Secrets, vocabulary};

/// Changes and findings named for one condition.
const MOST_NAMED: usize = 5;
/// In characters.
const LONGEST_REASON: usize = 300;

pub fn unknown_condition(name: &str) -> Error {
    let cause = format!("`{name}` is not a condition");
    Error::new(ErrorKind::Usage, "--fail-on", cause, what_conditions_are())
}

pub(crate) fn what_conditions_are() -> String {
    let actions = ACTION_NAMES.map(|(name, _)| name).join(", ");
    format!("Use an action ({actions}), a severity (error, warning, note), or a code from `tfcause explain`.")
}

/// `ruling` must come from this report's ledger. Nothing if there is no gate.
pub fn ruling(ruling: &Ruling<'_>, footing: Footing, report: &Report, secrets: &Secrets) -> Option<report::Ruling> {
    let trips = ruling.trips.iter().map(|each| trip(each, report));
    let trips: Vec<_> = trips.chain(policy::trip(footing)).collect();
    let excused = ruling.excused.iter();
    let lapsed = ruling.lapsed.iter().map(|allowance| lapse(allowance, secrets));
    let notes = policy::note(footing).into_iter().chain(lapsed);
    let notes = notes.chain(overrides(&ruling.overridden, report, secrets));
    (ruling.has_conditions || !trips.is_empty() || !ruling.unfitted.is_empty()).then(|| report::Ruling {
        passed: trips.is_empty() && report.problems.is_empty(),
        trips,
        allowed: excused
            .map(|(excuse, hits)| allowed(*excuse, hits, report, secrets))
            .collect(),
        notes: notes.chain(unfitted(&ruling.unfitted, report)).collect(),
    })
}

fn allowed(excuse: Excuse<'_>, hits: &[Hit], report: &Report, secrets: &Secrets) -> Allowed {
    let (address, allowance) = match excuse {
        Excuse::Flag(pattern) => (pattern, None),
        Excuse::Policy(allowance) => (&*allowance.address, Some(allowance)),
    };
    let hits: Vec<_> = distinct(hits).into_iter().map(|each| hit(each, report)).collect();
    Allowed {
        address: secrets.address(address),
        what: Shown::some_of(&hits, MOST_NAMED),
        reason: allowance.map(|allowance| secrets.text(&allowance.reason).clip(LONGEST_REASON)),
        expires: allowance.and_then(|allowance| last_day(allowance, secrets)),
    }
}

fn last_day(allowance: &Allowance, secrets: &Secrets) -> Option<Shown> {
    allowance.expires.map(|day| secrets.name(&day.to_string()))
}

fn lapse(allowance: &Allowance, secrets: &Secrets) -> Shown {
    say!(
        "The allowance for {address} is not used: its last day is {day}.",
        address = secrets.address(&allowance.address),
        day = last_day(allowance, secrets).unwrap_or_default(),
    )
}

fn overrides(overridden: &[(usize, &str)], report: &Report, secrets: &Secrets) -> Vec<Shown> {
    let sentence = |pattern: &str| {
        let fitted = overridden.iter().filter(|(_, own)| *own == pattern);
        let plans: Vec<_> = fitted.map(|(plan, _)| report.plans[*plan].name.clone()).collect();
        say!(
            "The policy's section for {pattern} was applied to {plans}.",
            pattern = secrets.name(pattern),
            plans = Shown::some_of(&plans, MOST_NAMED),
        )
    };
    distinct(overridden.iter().map(|(_, pattern)| *pattern))
        .into_iter()
        .map(sentence)
        .collect()
}

fn unfitted(plans: &[usize], report: &Report) -> Option<Shown> {
    let names: Vec<_> = plans.iter().map(|plan| report.plans[*plan].name.clone()).collect();
    (!names.is_empty()).then(|| {
        say!(
            "None of the policy's sections for plans by name fits {plans}, so only its general rules were applied.",
            plans = Shown::some_of(&names, MOST_NAMED),
        )
    })
}

fn trip(trip: &Trip, report: &Report) -> Shown {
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
        plan: report.plan_of(finding),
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
        moved_from: change.previous_address.as_deref().map(Box::from),
        imported: change.imported,
    });
    PlanRecord {
        names: plan.repository_folder.iter().map(String::from).collect(),
        origin: plan.name.to_string(),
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
