//! Builds the report of one plan.

use tfcause_analysis::attribution::CauseId;
use tfcause_analysis::lifecycle::{self, Removals};
use tfcause_analysis::plan::PlanAnalysis;
use tfcause_analysis::state_match::StateMatch;
use tfcause_model::action::{Action, DeferralReason};
use tfcause_model::order::distinct;
use tfcause_model::parallel;
use tfcause_model::plan::{Invocation, Output, ResourceChange};
use tfcause_report::{self as report, Change, Move, say};

use crate::causes::CausePresenter;
use crate::files::FileNames;
use crate::ids::Ids;
use crate::{Secrets, details, drift, edits, notices, vocabulary, why};

pub(crate) fn present<'e>(analysis: &PlanAnalysis<'e>, secrets: &Secrets, ids: &mut Ids<'e>) -> report::Plan {
    let plan = analysis.plan;
    let mut changes = changes(analysis, secrets, ids);
    let mut presenter = CausePresenter::new(analysis, secrets, &changes);
    for (change, listed) in changes.iter_mut().zip(&analysis.changes) {
        presenter.add_dependency_path(change, listed);
    }
    let moves = analysis.renames.iter().map(|rename| Move {
        from: presenter.address(rename.from),
        to: presenter.address(rename.to),
    });
    let invocations = plan.invocations.iter().zip(&analysis.invocation_causes);
    report::Plan {
        name: secrets.name(&plan.name),
        stands_for: 0,
        changing_among: 0,
        failed_among: 0,
        applied: analysis.applied.map(|result| report::ApplyResult {
            done: result.done,
            failed: result.failed,
            never_started: result.never_started,
            unknown: result.unknown,
        }),
        terraform_version: plan.tool_version.as_deref().map(|version| secrets.name(version)),
        errored: plan.errored,
        from_text: !plan.capabilities.has_dependencies,
        notices: all_notices(analysis, secrets),
        has_base: analysis.pull_request.is_some(),
        has_history: analysis.target.is_some(),
        repository_folder: analysis.repository_folder.map(|folder| secrets.name(folder)),
        workspace: analysis.workspace.map(|name| secrets.name(name)),
        edit_count: analysis
            .causes
            .iter()
            .filter(|cause| !cause.source.edits().is_empty())
            .count(),
        idle_edits: edits::idle(analysis, secrets),
        unevaluated_files: analysis
            .unevaluated_files
            .iter()
            .map(|file| FileNames::of(analysis, secrets).shown(file))
            .collect(),
        unchecked_types: Vec::from_iter(analysis.unchecked_types().iter().map(|name| secrets.name(name))),
        counts: vocabulary::counts(&analysis.counts),
        unchanged: plan.changes.len() - changes.len(),
        moves: moves.collect(),
        cause_count: analysis.causes.len(),
        causes: analysis
            .ranked_causes()
            .into_iter()
            .map(|(_, cause)| presenter.cause(cause))
            .collect(),
        changes,
        outputs: outputs(analysis, secrets),
        follows_upstream: false,
        is_state_current: analysis
            .state_matches
            .iter()
            .any(|(_, found)| matches!(found, StateMatch::Matches | StateMatch::HoldsTheSameObjects)),
        deferred: plan
            .deferred
            .iter()
            .map(|(reason, resource_change)| deferred(*reason, resource_change, secrets))
            .collect(),
        invocations: invocations
            .map(|(each, cause)| invocation(each, cause.map(|id| analysis.ranks[id]), secrets))
            .collect(),
        drift: analysis
            .drift
            .listed
            .iter()
            .map(|outside| drift::present(outside, secrets))
            .collect(),
        drift_own: analysis.drift.own.len(),
        drift_noise: analysis.drift.noise,
    }
}

/// Presents the listed changes. Their causes are added later.
fn changes<'e>(analysis: &PlanAnalysis<'e>, secrets: &Secrets, ids: &mut Ids<'e>) -> Vec<Change> {
    let removals = Removals::in_plan(analysis.plan);
    let mut changes = parallel::map(&analysis.changes, |listed| {
        let resource_change = analysis.resource_change(listed.resource_change);
        let why = lifecycle::why(resource_change, analysis.plan, &removals);
        Change {
            why: why::change(resource_change, why, secrets),
            data_loss: listed.loses_data,
            ..change(resource_change, secrets)
        }
    });
    for (change, (_, resource_change)) in changes.iter_mut().zip(analysis.resource_changes()) {
        change.id = Some(ids.assign(analysis.root_module, resource_change.key(), &change.address));
    }
    changes
}

fn all_notices(analysis: &PlanAnalysis<'_>, secrets: &Secrets) -> Vec<report::Notice> {
    let names = FileNames::of(analysis, secrets);
    let plan_notices = analysis.notices.iter().map(|notice| notices::present(*notice, names));
    let bad_base_file = analysis.pull_request.iter().flat_map(|it| &it.bad_base_file);
    let bad_base_file = bad_base_file.map(|bad| notices::bad_base_file(bad, names));
    let state_matches = analysis.state_matches.iter();
    let state_matches = state_matches.map(|(state, state_match)| notices::state_match(state, *state_match, secrets));
    plan_notices.chain(bad_base_file).chain(state_matches).collect()
}

fn change(resource_change: &ResourceChange<'_>, secrets: &Secrets) -> Change {
    Change {
        address: secrets.address(resource_change.address()),
        deposed: resource_change.deposed.as_deref().map(|key| secrets.name(key)),
        action: vocabulary::action(resource_change.action()),
        previous_address: resource_change
            .previous_address
            .as_deref()
            .map(|address| secrets.address(address)),
        imported: resource_change.is_imported(),
        forgets: resource_change.action() == Action::Replace && resource_change.forgets(),
        ..Change::default()
    }
}

fn deferred(reason: DeferralReason, resource_change: &ResourceChange<'_>, secrets: &Secrets) -> Change {
    Change {
        why: why::deferred(reason).into(),
        detail: Some(details::of_resource_change(resource_change, &[], secrets, false).into()),
        ..change(resource_change, secrets)
    }
}

fn outputs(analysis: &PlanAnalysis<'_>, secrets: &Secrets) -> Vec<Change> {
    let all = analysis.plan.outputs.iter().zip(&analysis.output_causes);
    let changed = all.filter(|(output, _)| output.change.action() != Action::NoOp);
    let present = |(output, causes): (&Output<'_>, &Vec<CauseId>)| Change {
        address: say!("output.{name}", name = secrets.name(&output.name)),
        action: vocabulary::action(output.change.action()),
        why: why::output(&output.change).into(),
        causes: distinct(causes.iter().map(|&id| analysis.ranks[id])),
        detail: Some(details::of_output(output, secrets).into()),
        ..Change::default()
    };
    changed.map(present).collect()
}

fn invocation(invocation: &Invocation<'_>, cause: Option<usize>, secrets: &Secrets) -> Change {
    Change {
        address: secrets.address(&invocation.address),
        action: report::Action::Other,
        invoked: !invocation.deferred,
        causes: Vec::from_iter(cause),
        why: why::invocation(invocation, secrets),
        detail: Some(details::of_invocation(invocation, secrets).into()),
        ..Change::default()
    }
}
