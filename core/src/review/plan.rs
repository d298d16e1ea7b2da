//! Builds the report of one plan.

use super::{detail, drift};
use crate::causes::renames::{self, Rename};
use crate::causes::{self, Deferral};
use crate::json::Raw;
use crate::model::plan::{Entry, Plan};
use crate::model::{Named, Workspace};
use crate::report::{self, Action, Change, Move, Notice, Severity};
use crate::secrets::Secrets;
use crate::text::count;
use crate::{checks, lifecycle};

/// What the checks need from the work done here.
pub(crate) struct Analysis {
    /// The place in the plan of each listed change.
    pub positions: Vec<usize>,
    pub renames: Vec<Rename>,
    pub deferrals: Vec<Deferral>,
}

pub(super) fn review(plan: &Named<Plan<'_>>, workspace: &Workspace<'_>, secrets: &Secrets) -> (report::Plan, Analysis) {
    let positions: Vec<_> = plan.listed().map(|(at, _)| at).collect();
    let changes: Vec<_> = positions
        .iter()
        .map(|&at| change(&plan.changes[at], plan, secrets))
        .collect();
    let renames = renames::find(plan, &positions);
    let (drift, drift_noise) = drift::list(plan, secrets);
    let deferred = plan.deferred.iter().map(|(reason, entry)| Change {
        why: lifecycle::why_deferred(reason).into(),
        detail: Some(detail::of_entry(entry, None, secrets, false).into()),
        data_loss: false,
        ..change(entry, plan, secrets)
    });
    let mut report = report::Plan {
        name: plan.name.clone(),
        terraform_version: plan.tool_version.clone(),
        errored: plan.errored,
        notices: notices(plan, workspace),
        unchanged: plan.changes.len() - changes.len(),
        outputs: outputs(plan, secrets),
        deferred: deferred.collect(),
        invocations: invocations(plan, secrets),
        moves: renames
            .iter()
            .map(|it| Move {
                from: changes[it.from].address.clone(),
                to: changes[it.to].address.clone(),
            })
            .collect(),
        drift,
        drift_noise,
        changes,
        ..report::Plan::default()
    };
    report.changes.iter().for_each(|change| report.counts.add(change));
    let deferrals = causes::trace(plan, workspace, &renames, secrets, &positions, &mut report);
    (
        report,
        Analysis {
            positions,
            renames,
            deferrals,
        },
    )
}

fn change(entry: &Entry<'_>, plan: &Plan<'_>, secrets: &Secrets) -> Change {
    Change {
        address: secrets.address(&entry.address),
        deposed: entry.deposed.as_deref().map(Into::into),
        action: entry.action(),
        previous_address: entry
            .previous_address
            .as_deref()
            .map(|address| secrets.address(address)),
        imported: entry.is_imported(),
        data_loss: checks::loses_data(entry).is_some(),
        why: lifecycle::why(entry, plan),
        ..Change::default()
    }
}

fn notices(plan: &Plan<'_>, workspace: &Workspace<'_>) -> Vec<Notice> {
    let mut notices = Vec::new();
    let mut say = |severity, text: &str| {
        notices.push(Notice {
            severity,
            text: text.into(),
        })
    };
    if plan.errored {
        say(
            Severity::Error,
            "Planning failed. This plan is partial and cannot be applied; what depends on the failure is missing from it.",
        );
    } else if !plan.deferred.is_empty() {
        let deferred = count(plan.deferred.len(), "change");
        say(
            Severity::Warning,
            &format!("This plan is incomplete: it defers {deferred} to a later plan."),
        );
    } else if plan.complete == Some(false) || is_targeted(plan) {
        say(
            Severity::Warning,
            "This plan is incomplete, as a plan made with -target is. Other resources may have changes that it leaves out.",
        );
    } else if plan.is_refresh_only() {
        say(
            Severity::Warning,
            "This is a refresh-only plan. It records outside changes in the state, and changes no real object.",
        );
    }
    workspace
        .source_warning
        .iter()
        .for_each(|warning| say(Severity::Warning, warning));
    if plan.is_first_format() && plan.changes.iter().all(|entry| entry.change.after_sensitive.is_null()) {
        say(
            Severity::Note,
            "This old plan marks no sensitive attributes. Only what looks secret is masked, unless provider schemas are added.",
        );
    }
    notices
}

/// OpenTofu and older Terraform do not flag `-target`. A full plan lists every object of its prior state.
fn is_targeted(plan: &Plan<'_>) -> bool {
    let planned = || {
        plan.changes
            .iter()
            .filter(|entry| entry.parts().is_managed() && !entry.change.before.is_null())
            .count()
    };
    let held = || plan.prior.as_ref().map_or(0, |state| state.managed().count());
    plan.complete.is_none() && !plan.changes.is_empty() && held() > planned()
}

fn outputs(plan: &Plan<'_>, secrets: &Secrets) -> Vec<Change> {
    let changed = plan
        .outputs
        .iter()
        .filter(|(_, values)| values.action() != Action::NoOp);
    let output = |(name, values): &(String, crate::model::plan::Values<'_>)| Change {
        address: format!("output.{name}").into(),
        action: values.action(),
        why: match values.action() {
            Action::Create => "This output is new.",
            Action::Delete => "This output is removed. No real object is destroyed.",
            _ if values.before == values.after => "This output keeps its value; only whether it is sensitive changes.",
            _ => "The value of this output changes.",
        }
        .into(),
        detail: Some(detail::of_output(name, values, secrets).into()),
        ..Change::default()
    };
    changed.map(output).collect()
}

fn invocations(plan: &Plan<'_>, secrets: &Secrets) -> Vec<Change> {
    let invocation = |raw: Raw<'_>, deferred: bool| {
        let trigger = raw.get("lifecycle_action_trigger");
        let event = trigger
            .get("action_trigger_event")
            .scalar()
            .map(|event| format!(" ({event})"))
            .unwrap_or_default();
        let why = match trigger.get("triggering_resource_address").scalar() {
            _ if deferred => "This provider action is deferred to a later plan.".into(),
            Some(resource) => format!(
                "This provider action is invoked by {}{event}.",
                secrets.address(&resource)
            ),
            None => "This provider action is invoked with -invoke.".into(),
        };
        let address = secrets.address(&raw.get("address").scalar().unwrap_or("action".into()));
        Change {
            address,
            action: Action::Other,
            why: why.into(),
            detail: Some(detail::of_invocation(raw, secrets).into()),
            ..Change::default()
        }
    };
    let deferred = plan
        .deferred_invocations
        .elements()
        .map(|each| invocation(each.get("action_invocation"), true));
    plan.invocations
        .elements()
        .map(|each| invocation(each, false))
        .chain(deferred)
        .collect()
}
