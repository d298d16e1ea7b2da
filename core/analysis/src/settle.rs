//! Decides the parts that files play where only their values can show it.

use tfcause_model::estate::{Estate, Workspace};

use crate::state_match::Expectation;

pub fn settle(estate: &mut Estate<'_>) {
    for workspace in estate.workspaces.iter_mut().chain(&mut estate.baseline) {
        choose_state(workspace);
    }
}

/// Of the states in a plan's folder, only the closest to what the plan started from is taken for its own.
fn choose_state(workspace: &mut Workspace<'_>) {
    let mut found = std::mem::take(&mut workspace.found_states);
    let closest = match (&workspace.plan, found.len()) {
        (None, _) | (_, 0) => return,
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
    workspace.states.push(found.swap_remove(closest));
}
