//! Decides the parts that files play where only their values can show it, and supplies the marks that a plan lacks.

use rustc_hash::FxHashSet;
use tfcause_model::action::Verb;
use tfcause_model::estate::{Estate, Workspace};
use tfcause_model::log::{Operation, Status};
use tfcause_model::plan::Plan;
use tfcause_model::state::{ObjectKey, State};

use crate::marks;
use crate::state_match::{Expectation, lineages_differ};

pub fn settle(estate: &mut Estate<'_>) {
    for workspace in estate.workspaces.iter_mut().chain(&mut estate.baseline) {
        find_applied(workspace);
        choose_state(workspace);
    }
    marks::supply(estate);
}

/// A state that comes with the log of the apply that wrote it is the state after that apply.
fn find_applied(workspace: &mut Workspace<'_>) {
    let logs = workspace.logs.iter().filter(|log| log.shows_apply());
    let operations: Vec<_> = logs.flat_map(|log| &log.operations).collect();
    let is_open = workspace.applied.is_none() && !workspace.has_given_roles && !operations.is_empty();
    let Some(plan) = workspace.plan.as_deref().filter(|_| is_open) else {
        return;
    };
    let expectation = Expectation::of(plan);
    let touched = touched_addresses(plan, &operations);
    let is_result = |state: &State<'_>| {
        let differences = expectation.disagreements(state);
        let only_where_touched = differences.iter().all(|each| touched.contains(each.address()));
        let is_own = lineages_differ(workspace.saved_state.as_ref(), state) != Some(true);
        is_own && !differences.is_empty() && only_where_touched && bears_out(state, &operations)
    };
    let [chosen, found] =
        [&workspace.states, &workspace.found_states].map(|list| list.iter().position(|state| is_result(state)));
    drop((expectation, touched));
    workspace.applied = match (chosen, found) {
        (Some(at), _) => Some(workspace.states.remove(at)),
        (None, Some(at)) => Some(workspace.found_states.remove(at)),
        (None, None) => None,
    };
}

/// Moves, imports and forgetting change the state with no operation in the log.
fn touched_addresses<'t>(plan: &'t Plan<'_>, operations: &[&'t Operation]) -> FxHashSet<&'t str> {
    let mut touched: FxHashSet<_> = operations.iter().map(|operation| operation.address.as_str()).collect();
    for (_, entry) in plan.listed() {
        if entry.is_moved() || entry.is_imported() || entry.forgets() {
            touched.insert(entry.address());
            touched.extend(entry.previous_address.as_deref());
        }
    }
    touched
}

/// Whether each object that the log saw written is there, under the id that it gave.
fn bears_out(state: &State<'_>, operations: &[&Operation]) -> bool {
    let objects = state.by_key();
    let mut written = operations
        .iter()
        .filter(|each| each.status == Status::Complete && matches!(each.verb, Verb::Create | Verb::Update));
    written.all(|operation| {
        let Some(object) = objects.get(&ObjectKey::current(&operation.address)) else {
            return false;
        };
        let ids = operation.id.as_deref().zip(object.attributes.get("id").scalar());
        ids.is_none_or(|(logged, held)| logged == held)
    })
}

/// Of the states in a plan's folder, only the closest to what the plan started from is taken for its own.
fn choose_state(workspace: &mut Workspace<'_>) {
    let found = &workspace.found_states;
    let closest = match (&workspace.plan, found.len()) {
        (None, _) | (_, 0) => return,
        _ if !workspace.states.is_empty() => return,
        (_, 1) => 0,
        (Some(plan), _) => {
            let expectation = Expectation::of(plan);
            let distance = |at: &usize| {
                (
                    expectation.disagreements(&found[*at]).len(),
                    found[*at].lineage.is_none(),
                )
            };
            (0..found.len()).min_by_key(distance).unwrap_or_default()
        }
    };
    workspace.states.push(workspace.found_states.remove(closest));
}
