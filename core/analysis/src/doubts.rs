//! Signs that the inputs do not show all that will be, or was, applied. A gate does not pass while one stands.

use tfcause_model::estate::{Estate, Named, Workspace};
use tfcause_model::log::Log;
use tfcause_model::plan::Flaw;
use tfcause_model::state::State;

use crate::state_match::Expectation;

pub enum Doubt<'e> {
    /// A state from `show -json` that belongs to none of the plans. That command prints one when it is given no plan.
    StrayState(&'e str),
    /// A saved plan whose JSON is not the one that came with it.
    OtherRun {
        saved: &'e str,
        plan: &'e str,
    },
    DamagedLog(&'e Named<Log>),
    /// The text of the plan with this name was not read whole.
    Flawed(&'e str, Flaw),
}

/// What a doubt could hide.
#[derive(Clone, Copy, PartialEq)]
pub enum Hides {
    Changes,
    Findings,
    Anything,
}

impl Doubt<'_> {
    pub fn hides(&self) -> Hides {
        match self {
            Doubt::StrayState(_) | Doubt::Flawed(..) => Hides::Anything,
            Doubt::OtherRun { .. } => Hides::Changes,
            Doubt::DamagedLog(_) => Hides::Findings,
        }
    }
}

pub(crate) fn find<'e>(estate: &'e Estate<'e>) -> Vec<Doubt<'e>> {
    let mut doubts = Vec::new();
    for side in [&estate.workspaces, &estate.baseline] {
        let has_plans = side.iter().any(|workspace| workspace.plan.is_some());
        for workspace in side {
            if has_plans {
                doubts.extend(strays(workspace).map(|state| Doubt::StrayState(&state.name)));
            }
            if let Some(plan) = &workspace.plan {
                doubts.extend(workspace.other_runs.iter().map(|saved| Doubt::OtherRun {
                    saved,
                    plan: &plan.name,
                }));
                doubts.extend(plan.flaws.iter().map(|flaw| Doubt::Flawed(&plan.name, *flaw)));
            }
            let damaged = workspace.logs.iter().filter(|log| !log.damaged_lines.is_empty());
            doubts.extend(damaged.map(Doubt::DamagedLog));
        }
    }
    doubts
}

fn strays<'e>(workspace: &'e Workspace<'e>) -> impl Iterator<Item = &'e Named<State<'e>>> {
    let all = workspace.states.iter().chain(&workspace.found_states);
    let shown: Vec<_> = all
        .filter(|state| state.is_shown && !workspace.has_given_roles)
        .collect();
    let expectation = workspace
        .plan
        .as_deref()
        .filter(|_| !shown.is_empty())
        .map(Expectation::of);
    shown.into_iter().filter(move |state| {
        !expectation
            .as_ref()
            .is_some_and(|expected| expected.is_related_to(state))
    })
}
