//! The files that would let a review check more.

use tfcause_model::estate::Estate;

#[derive(Clone, Copy)]
pub enum MissingInput {
    Plan,
    Sources,
    State,
    AppliedState,
    NextPlan,
    Schemas,
    Log,
}

/// Nothing for many workspaces, where each would lack something else.
pub(crate) fn inputs(estate: &Estate<'_>) -> Vec<MissingInput> {
    let [workspace] = estate.workspaces.as_raw_slice() else {
        return Vec::new();
    };
    let has_plan = workspace.plan.is_some();
    let all = [
        (MissingInput::Plan, !has_plan),
        (MissingInput::Sources, has_plan && workspace.sources.is_none()),
        (MissingInput::State, has_plan && workspace.states.is_empty()),
        (MissingInput::AppliedState, has_plan && workspace.applied.is_none()),
        (MissingInput::NextPlan, has_plan && workspace.replan.is_none()),
        (MissingInput::Schemas, estate.schemas.is_empty()),
        (MissingInput::Log, workspace.logs.is_empty()),
    ];
    all.into_iter()
        .filter(|(_, is_missing)| *is_missing)
        .map(|(input, _)| input)
        .collect()
}
